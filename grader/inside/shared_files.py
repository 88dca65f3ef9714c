"""Lets a job write to one of its exercise's files, by first swapping the link to it for a private copy."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any


def copy_on_write(scratch: str) -> None:
    def before_opening(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        link = Path(os.fsdecode(arguments[0]))
        if link.is_symlink() and link.parent.resolve().is_relative_to(scratch):
            original = link.resolve()
            link.unlink()
            if not arguments[2] & os.O_TRUNC:
                shutil.copyfile(original, link)

    sys.addaudithook(before_opening)
