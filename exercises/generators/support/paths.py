"""Random trees, and questions about a patient's path through one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np

from exercises.generators.support.settings import CATEGORIES, MEASUREMENTS
from grader import plots
from grader.generating import markdown_table, paragraphs, pick, redraw, require, sample
from grader.questions import Choice, Option

_ADVICE = ("home", "review", "refer")


@dataclass(frozen=True)
class Split:
    """A test of one feature: against a threshold, or else by its category. A leaf is None."""

    feature: str
    threshold: int | None = None
    branches: Mapping[str, "Split | None"] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.feature if self.threshold is None else f"{self.feature}\n≤ {self.threshold}?"


Path = tuple[str, ...]
Turn = Callable[[Split], str]


def numeric_tree(rng: np.random.Generator, leaves: int) -> Split:
    """Return a tree of at most three levels, with no feature twice on a path, so each leaf can be reached."""

    def grow(leaves: int, depth: int, used: frozenset[str]) -> Split:
        name, _, low, high = pick(rng, [m for m in MEASUREMENTS if m.name not in used])
        room = 2 ** (depth - 1)
        left = int(rng.integers(max(1, leaves - room), min(room, leaves - 1) + 1))
        branches = {
            label: grow(count, depth - 1, used | {name}) if count > 1 else None
            for label, count in (("yes", left), ("no", leaves - left))
        }
        margin = (high - low) // 4
        return Split(name, int(rng.integers(low + margin, high - margin)), branches)

    return grow(leaves, 3, frozenset())


def drawn(split: Split | None, leaf_texts: Iterator[str]) -> plots.Node:
    if split is None:
        return plots.Node(next(leaf_texts))
    return plots.Node(
        split.text, {label: drawn(child, leaf_texts) for label, child in split.branches.items()}
    )


def numeric_question(rng: np.random.Generator, leaves: int) -> Choice:
    goal = int(rng.integers(leaves))

    def draw() -> Choice:
        root = numeric_tree(rng, leaves)
        target = _leaves(root)[goal]
        patient = {m.name: int(rng.integers(m.low, m.high + 1)) for m in MEASUREMENTS}
        steps = _follow(root, _along(target))
        for split, label in steps:
            assert split.threshold is not None
            offset = int(rng.integers(1, 6))
            on_the_line = label == "yes" and rng.random() < 0.3
            patient[split.feature] = split.threshold + (
                offset if label == "no" else 0 if on_the_line else -offset
            )

        def path(yes: Callable[[int, int], bool]) -> Path:
            turns = _follow(root, lambda s: "yes" if yes(patient[s.feature], s.threshold or 0) else "no")
            return tuple(label for _, label in turns)

        mistakes = {
            path(int.__gt__): ("swapped branches", "Take *yes* when the value is at most the threshold.")
        }
        if (strict := path(int.__lt__)) != target:
            require(strict not in mistakes)
            mistakes[strict] = ("tie sent the wrong way", "A value equal to the threshold passes a ≤ test.")
        record = {f"{m.name} ({m.unit})": str(patient[m.name]) for m in MEASUREMENTS}
        working = [
            f"{s.feature} is {patient[s.feature]}, which is {'at most' if label == 'yes' else 'above'} "
            f"{s.threshold}: take *{label}*."
            for s, label in steps
        ]
        convention = "A value equal to a threshold takes the *yes* branch."
        return _question(rng, root, target, record, working, mistakes, convention)

    return redraw(draw)


def categorical_question(rng: np.random.Generator) -> Choice:
    wide, middle, *narrow = (
        sample(rng, [name for name, values in CATEGORIES.items() if len(values) == size], count)
        for size, count in ((4, 1), (3, 2), (2, 2))
    )
    # Either shape has six leaves.
    top, below = pick(rng, [(wide[0], [*narrow[0], "", ""]), (middle[0], [middle[1], narrow[0][0], ""])])
    children = [
        Split(f, None, dict.fromkeys(CATEGORIES[f])) if f else None for f in sample(rng, below, len(below))
    ]
    root = Split(top, None, dict(zip(CATEGORIES[top], children, strict=True)))
    target = pick(rng, _leaves(root))
    steps = _follow(root, _along(target))
    features = sample(rng, list(CATEGORIES), len(CATEGORIES))
    shown = [f for f in features if f in (top, *below)] + [f for f in features if f not in (top, *below)][:2]
    record = {f: pick(rng, CATEGORIES[f]) for f in sorted(shown)} | {s.feature: label for s, label in steps}
    # Where a student ends who starts from a test that the patient never reaches.
    mistakes: dict[Path, tuple[str, str]] = {
        (label, record[child.feature]): (
            "skipped the root",
            f"This patient is never asked about *{child.feature}*. Start from the top of the tree.",
        )
        for label, child in root.branches.items()
        if child and label != target[0]
    }
    working = [f"{split.feature} is *{label}*: take that branch." for split, label in steps]
    return _question(
        rng, root, target, record, working, mistakes, "Each branch is labelled with its category."
    )


def _question(
    rng: np.random.Generator,
    root: Split,
    target: Path,
    record: Mapping[str, str],
    working: list[str],
    mistakes: Mapping[Path, tuple[str, str]],
    convention: str,
) -> Choice:
    letters = dict(zip(_leaves(root), ascii_uppercase, strict=False))
    # Taken in turn, so that two leaves of one test never give the same advice.
    order = sample(rng, _ADVICE, len(_ADVICE))
    advice = {path: order[index % len(order)] for index, path in enumerate(letters)}
    options = []
    for path, letter in letters.items():
        name, feedback = mistakes.get(path, ("", ""))
        options.append(Option(text=f"Leaf {letter}", correct=path == target, mistake=name, feedback=feedback))
    figure = plots.tree(
        drawn(root, (f"{letter}\n{advice[path]}" for path, letter in letters.items())),
        alt=f"A decision tree with {len(letters)} leaves, lettered from left to right.",
    )
    return Choice(
        prompt=paragraphs(
            "The tree is a made-up rule that sends a patient home, books a review or refers them.",
            markdown_table(["Feature", "This patient"], record.items()),
            f"Which leaf does this patient reach? {convention}",
        ),
        figures=[figure],
        options=options,
        shuffle=False,
        solution=paragraphs(
            "Start from the top.",
            "\n".join(f"1. {step}" for step in working),
            f"That is **leaf {letters[target]}**, *{advice[target]}*. The other features play no part.",
        ),
    )


def _leaves(split: Split | None) -> list[Path]:
    if split is None:
        return [()]
    return [(label, *rest) for label, child in split.branches.items() for rest in _leaves(child)]


def _along(path: Path) -> Turn:
    labels = iter(path)
    return lambda _: next(labels)


def _follow(split: Split | None, turn: Turn) -> list[tuple[Split, str]]:
    if split is None:
        return []
    label = turn(split)
    return [(split, label), *_follow(split.branches[label], turn)]
