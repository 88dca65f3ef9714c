from pathlib import Path

# The course that ships with Foldwise.
BUNDLED = Path(__file__).resolve().parent.parent / "bundled"
