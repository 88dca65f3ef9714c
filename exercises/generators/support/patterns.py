"""Simulated two-class scatter plots, each with a pattern that one kind of model suits.

A pattern maps points of the square from -1 to 1 to class 0 or 1, or to -1 where it leaves the plot empty.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from grader.generating import require
from grader.questions import Region

AXES = Region(x=(0, 10), y=(0, 10))

Pattern = Callable[[np.random.Generator, NDArray, NDArray], NDArray]


def slant(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return two long, thin clouds on either side of a diagonal."""
    _, across = _turned(x, y, rng.uniform(38, 52))
    return _classes(abs(across + 0.115) < 0.075, abs(across - 0.115) < 0.075)


def boxes(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return four rectangles, alike across the corners."""
    x, y = x - rng.uniform(-0.1, 0.1), y - rng.uniform(0.38, 0.48)
    clear = (abs(x) > 0.13) & (abs(y) > 0.13)
    return _classes(clear & (x * y > 0), clear & (x * y < 0))


def core(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return a compact cloud within a wide ring."""
    radius = np.hypot(x / rng.uniform(0.85, 1), y / rng.uniform(0.85, 1))
    return _classes(radius < 0.45, (radius > 0.75) & (radius < 1.05))


def tilted_oval(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return a long oval on a diagonal, with the other class around it."""
    along, across = _turned(x, y, rng.uniform(38, 52))
    return _classes(
        np.hypot(along / 1.1, across / 0.2) < 1,
        (np.hypot(along / 1.35, across / 0.38) > 1) & (np.hypot(along / 1.6, across / 0.58) < 1),
    )


def spiral(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return two arms wound round each other."""
    radius = np.hypot(x, y)
    wave = np.cos(np.arctan2(y, x) - rng.uniform(8.5, 10) * radius + rng.uniform(0, 2 * np.pi))
    within = (radius > 0.12) & (radius < 1.02)
    return _classes(within & (wave > 0.9), within & (wave < -0.9))


def chequers(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return nine rectangles of alternating class."""
    cuts = rng.uniform(0.28, 0.4, (2, 2)) * (-1, 1)
    signs = np.prod([np.sign(v - cut) for v, pair in zip((x, y), cuts, strict=True) for cut in pair], axis=0)
    clear = np.all([abs(v - cut) > 0.1 for v, pair in zip((x, y), cuts, strict=True) for cut in pair], axis=0)
    return _classes(clear & (signs > 0), clear & (signs < 0))


def bay(rng: np.random.Generator, x: NDArray, y: NDArray) -> NDArray:
    """Return one class reaching into the other from a corner, which every model fits in its own way."""
    along, across = _turned(x, y, rng.uniform(25, 65))
    inside = (
        np.hypot((along - rng.uniform(0.3, 0.5)) / rng.uniform(0.8, 1), across / rng.uniform(0.6, 0.75)) < 1
    )
    return _classes(inside, ~inside)


def draw(rng: np.random.Generator, pattern: Pattern, patients: int, strays: int) -> tuple[NDArray, NDArray]:
    """Return points in `AXES` and their two equally common classes, with `strays` given the wrong one."""
    square = rng.uniform(-1, 1, (12000, 2))
    truth = pattern(rng, *square.T)
    # Mirrored and relabelled at random, so that one student's picture is of little use to the next.
    points = np.round(5 + 4.7 * square[:, rng.permutation(2)] * rng.choice((-1, 1), 2), 1)
    chosen, wrong = [], []
    for label in (0, 1):
        # Spread out, so that no point hides another and strays form no cluster of their own.
        members = _spread(points[truth == label], patients // 2, tries=8)
        chosen.append(members)
        astray = _spread(rng.permutation(members), strays // 2, tries=3)
        wrong.append((members[:, None] == astray).all(2).any(1))
    classes = np.repeat(rng.permutation(2), patients // 2) ^ np.concatenate(wrong)
    points = np.concatenate(chosen)
    # In the order of the plot's data table, so that anyone can fit the very same models from it.
    order = np.lexsort((classes, points[:, 1], points[:, 0]))
    return points[order], classes[order]


def _spread(points: NDArray, count: int, tries: int) -> NDArray:
    """Return `count` of these shuffled points, each the most isolated of `tries`, to avoid clumps."""
    require(len(points) >= tries * count)
    chosen = np.empty((0, 2))
    for batch in points[: tries * count].reshape(count, tries, 2):
        room = np.linalg.norm(batch[:, None] - chosen, axis=2).min(axis=1, initial=np.inf)
        chosen = np.vstack([chosen, batch[room.argmax()]])
    return chosen


def _turned(x: NDArray, y: NDArray, degrees: float) -> tuple[NDArray, NDArray]:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return x * cos + y * sin, y * cos - x * sin


def _classes(first: NDArray, second: NDArray) -> NDArray:
    return np.select([first, second], [0, 1], -1)
