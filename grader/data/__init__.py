"""Data sets: how they are described, split, mended and compared."""
