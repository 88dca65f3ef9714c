"""What is wrong in a course's files, and where."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Fault:
    file: str
    # 0 in a notebook, whose faults name a cell instead.
    line: int
    message: str

    @classmethod
    def traced(cls, file: str, message: str) -> "Fault":
        """Return a fault in a Python file, placed at the last line that its traceback names."""
        return cls(file, int([1, *re.findall(r"\bline (\d+)", message)][-1]), message)

    def __str__(self) -> str:
        where = f", line {self.line}" if self.line else ""
        return f"{self.file}{where}: {self.message}"


class InvalidCourse(Exception):
    def __init__(self, *faults: Fault) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


class Unusable(Exception):
    """A text that is too large or too deep to use, or holds an impossible value."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Faults(list[Fault]):
    """A list that collects faults, so that an author is told of all of them at once."""

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InvalidCourse as error:
            self.extend(fault for fault in error.faults if fault not in self)

    def raise_any(self) -> None:
        if self:
            raise InvalidCourse(*self)
