"""What every job may use, beside its exercise's CPU and memory limits."""

MB = 1 << 20

OUTPUT_BYTES = 64 * 1024
MESSAGE_CHARACTERS = 4000
NOTES = 20
NOTE_CHARACTERS = 400
FIGURES = 8
FIGURE_BYTES = MB
FIGURE_PIXELS = 2000
VALUE_BYTES = 4 * MB
THREADS = 64
OPEN_FILES = 128
SCRATCH_BYTES = 64 * MB
SCRATCH_ENTRIES = 1000
SCRATCH_DEPTH = 12
# How many of those entries may be links to an exercise's files.
LINKS = 300
