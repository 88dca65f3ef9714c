"""Decision trees: impurity, splits, and following a tree to its leaf."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from matplotlib.axes import Axes
from pydantic import Field

from exercises.generators.support import impurities, paths
from exercises.generators.support.impurities import FORMULAS, NAMES, Counts, Measure, by_hand
from exercises.generators.support.settings import CATEGORIES, CONDITIONS, GRADES, MARKER_LABELS, YES_OR_NO
from grader import plots
from grader.generating import (
    Mistake,
    fixed,
    generator,
    markdown_table,
    number,
    paragraphs,
    pick,
    redraw,
    require,
    sample,
)
from grader.questions import Choice, Click, Number, Option, Region, RegionResponse

TwoToFour = Annotated[int, Field(ge=2, le=4)]
# Classification error ties too often to rank splits.
Criterion = Literal["gini", "entropy"]

_UNWEIGHTED = "unweighted children"
_WEIGH = "Weight each child by its share of the patients, so that a small child counts for little."
# The best split leads by this much, so rounding by hand cannot change the order.
_LEAD = 0.02


@generator
def impurity(rng: np.random.Generator, *, measure: Measure = "gini", classes: TwoToFour = 2) -> Number:
    """The Gini impurity, entropy or classification error of one node."""
    names = pick(rng, CONDITIONS).classes if classes == 2 else GRADES[:classes]
    counts = rng.integers(1, 50, classes).tolist()
    # A nearly even mix has the measure's peak for its answer, which needs no working.
    require(max(counts) >= 1.25 * min(counts))
    answer = impurities.node(counts, measure)
    mistakes = impurities.measure_mistakes(measure, lambda other: impurities.node(counts, other))
    if measure == "entropy":
        mistakes.append(
            Mistake("lost minus sign", -answer, "Entropy is never negative: mind the minus sign.")
        )
    else:
        feedback = "That measures how pure the node is. One step is left to turn it into an impurity."
        mistakes.append(Mistake("purity for impurity", 1 - answer, feedback))
    return number(
        answer,
        mistakes,
        steps=1 if measure == "error" else 3,
        by_hand=impurities.node(counts, measure, by_hand),
        prompt=paragraphs(
            "A node of a decision tree holds these patients.",
            markdown_table([name.capitalize() for name in names], [counts]),
            f"What is its **{NAMES[measure]}**?{_convention(measure)}",
        ),
        solution=paragraphs(
            f"The node holds {sum(counts)} patients. With $p_i$ as the share of them in class $i$, "
            f"the {NAMES[measure]} is ${FORMULAS[measure]}$:",
            impurities.node_working(counts, measure, 3),
        ),
    )


@generator
def split_impurity(rng: np.random.Generator, *, measure: Measure = "gini", branches: TwoToFour = 2) -> Number:
    """The weighted impurity of a split's children."""
    children, setting, working = _split(rng, measure, branches)
    mean = impurities.unweighted(children, measure)
    parent = impurities.node(impurities.merged(children), measure)
    return number(
        impurities.weighted(children, measure),
        [
            Mistake(_UNWEIGHTED, mean, f"You took a plain average. {_WEIGH}"),
            Mistake(_UNWEIGHTED, mean * branches, f"You added the children's impurities. {_WEIGH}"),
            Mistake("parent for children", parent, "That is the impurity before the split, not after it."),
            Mistake(
                "gain for impurity",
                impurities.gain(children, measure),
                "That is how much the split removes. The question asks how much impurity is left.",
            ),
            *impurities.measure_mistakes(measure, lambda other: impurities.weighted(children, other)),
        ],
        steps=4,
        by_hand=impurities.weighted(children, measure, by_hand),
        prompt=paragraphs(
            setting, f"What is the **weighted {NAMES[measure]}** of the split?{_convention(measure)}"
        ),
        solution=paragraphs(working, impurities.weighted_working(children, measure, 3)),
    )


@generator
def information_gain(
    rng: np.random.Generator, *, measure: Criterion = "entropy", branches: TwoToFour = 2
) -> Number:
    """How much a split lowers entropy, or Gini impurity."""
    children, setting, working = _split(rng, measure, branches)
    counts = impurities.merged(children)
    before, after = impurities.node(counts, measure), impurities.weighted(children, measure)
    asked = "**information gain**" if measure == "entropy" else "**gain**, measured by Gini impurity"
    return number(
        before - after,
        [
            Mistake(
                _UNWEIGHTED,
                before - impurities.unweighted(children, measure),
                f"You took a plain average of the children. {_WEIGH}",
            ),
            Mistake(
                "impurity for gain", after, "That is the impurity left. The gain is how much was removed."
            ),
            Mistake(
                "reversed subtraction",
                after - before,
                f"You took {before:.3f} from {after:.3f}. A gain is never negative: start from the parent.",
            ),
            *impurities.measure_mistakes(measure, lambda other: impurities.gain(children, other)),
        ],
        steps=5,
        by_hand=impurities.gain(children, measure, by_hand),
        prompt=paragraphs(setting, f"What is the split's {asked}?{_convention(measure)}"),
        solution=paragraphs(
            f"The parent holds all {sum(counts)} patients: {impurities.node_working(counts, measure)}",
            working,
            impurities.weighted_working(children, measure),
            f"The gain is the difference: ${fixed(before, 4)} - {fixed(after, 4)} = {fixed(before - after)}$",
        ),
    )


@generator
def best_split(rng: np.random.Generator, *, measure: Criterion = "gini", splits: TwoToFour = 3) -> Choice:
    """Which of several yes-or-no features splits a node best."""
    positive, negative = pick(rng, CONDITIONS).classes
    totals = rng.integers(12, 31, 2)
    candidates = [[yes.tolist(), (totals - yes).tolist()] for yes in rng.integers(0, totals + 1, (splits, 2))]
    require(all(sum(child) for children in candidates for child in children))
    best, tempting = _rank(candidates, measure)
    features = sample(rng, YES_OR_NO, splits)
    cells = [[f"{ill} {positive}, {well} {negative}" for ill, well in children] for children in candidates]
    options = [Option(text=feature, correct=index == best) for index, feature in enumerate(features)]
    options[tempting] = Option(text=features[tempting], mistake=_UNWEIGHTED, feedback=_WEIGH)
    return Choice(
        prompt=paragraphs(
            f"A node holds {totals[0]} {positive} and {totals[1]} {negative} patients. "
            "Each of these features would split them in two.",
            markdown_table(
                ["Feature", "Yes", "No"], [[f, *row] for f, row in zip(features, cells, strict=True)]
            ),
            f"Which split does a tree choose if it goes by **{NAMES[measure]}**?{_convention(measure)}",
        ),
        options=options,
        shuffle=False,
        solution=paragraphs(
            f"Work out each child's {NAMES[measure]}, and weight it by the child's share of the patients.",
            _ranking(features, candidates, measure),
            f"**{features[best]}** leaves the least impurity.",
        ),
    )


@generator
def best_split_on_plot(rng: np.random.Generator, *, measure: Criterion = "gini") -> Click:
    """Click where a vertical line best splits a scatter plot."""
    names = pick(rng, CONDITIONS).classes
    # A cut at x + 0.5 for each x here. The outermost two are where unweighted children lead.
    cuts = range(1, 8)
    best = int(rng.integers(1, len(cuts) - 1))
    x = np.repeat(np.arange(1, 9), 2)

    def draw_classes() -> tuple[np.ndarray, list[list[list[int]]], int]:
        classes = ((x > cuts[best]) ^ (rng.random(len(x)) < 0.25) ^ (rng.random() < 0.5)).astype(int)
        sides = [[classes[x <= cut], classes[x > cut]] for cut in cuts]
        candidates = [[np.bincount(side, minlength=2).tolist() for side in pair] for pair in sides]
        lowest, tempting = _rank(candidates, measure)
        require(lowest == best)
        return classes, candidates, tempting

    classes, candidates, tempting = redraw(draw_classes)
    points = np.column_stack([x, np.concatenate([sample(rng, range(1, 9), 2) for _ in range(8)])])
    axes = Region(x=(0.5, 8.5), y=(0, 9))

    def gap(index: int) -> Region:
        return Region(x=(cuts[index], cuts[index] + 1), y=axes.y)

    def draw(ax: Axes) -> None:
        ax.set_xticks(range(1, 9))
        ax.grid(axis="x")
        plots.scatter(ax, points, classes, names, size=9)

    return plots.click(
        draw,
        alt=f"Scatter plot of {len(x)} patients, two at each whole value of {MARKER_LABELS[0]} from 1 to 8.",
        x_label=MARKER_LABELS[0],
        y_label=MARKER_LABELS[1],
        x_only=True,
        axes=axes,
        table=plots.point_table(points, classes, names, MARKER_LABELS),
        prompt=f"A tree splits these patients on {MARKER_LABELS[0]}, with one vertical line. "
        f"Where does the line leave the lowest **weighted {NAMES[measure]}**?{_convention(measure)} "
        "Click between two neighbouring columns of points, at any height.",
        targets=[gap(best)],
        responses=[RegionResponse(region=gap(tempting), mistake=_UNWEIGHTED, feedback=_WEIGH)],
        solution=paragraphs(
            f"Try every gap. The counts are ({', '.join(names)}), to the left and to the right of the line.",
            _ranking([f"At {cut + 0.5}" for cut in cuts], candidates, measure),
            f"The lowest is **between {cuts[best]} and {cuts[best] + 1}**.",
        ),
    )


@generator
def follow_tree(rng: np.random.Generator, *, leaves: Annotated[int, Field(ge=4, le=6)] = 6) -> Choice:
    """Follow a patient's measurements down a drawn tree of thresholds."""
    return paths.numeric_question(rng, leaves)


@generator
def follow_categorical_tree(rng: np.random.Generator) -> Choice:
    """Follow a patient's answers down a drawn tree with a branch for each category."""
    return paths.categorical_question(rng)


def _convention(measure: Measure) -> str:
    return r" Use base-2 logarithms, with $0 \log_2 0 = 0$." if measure == "entropy" else ""


def _split(rng: np.random.Generator, measure: Measure, branches: int) -> tuple[list[list[int]], str, str]:
    """Return a split's class counts, how the prompt shows them, and the working up to the weighted sum."""
    names = pick(rng, CONDITIONS).classes
    feature = pick(rng, [name for name, values in CATEGORIES.items() if len(values) == branches])
    children = rng.integers(0, 60 // branches, (branches, 2)).tolist()
    require(all(sum(child) >= 3 for child in children) and impurities.gain(children, measure) > 0.03)
    labelled = list(zip(CATEGORIES[feature], children, strict=True))
    setting = paragraphs(
        f"A decision tree splits a node on *{feature}*. Its children hold these patients.",
        markdown_table(
            [feature, *map(str.capitalize, names)], [[value, *child] for value, child in labelled]
        ),
    )
    working = paragraphs(
        f"The {NAMES[measure]} of each child is ${FORMULAS[measure]}$:",
        "\n".join(f"- *{value}*: {impurities.node_working(child, measure)}" for value, child in labelled),
        "Weight each child by its share of the patients:",
    )
    return children, setting, working


def _rank(candidates: Sequence[Sequence[Counts]], measure: Measure) -> tuple[int, int]:
    """Return the best split, and the different one that unweighted children would favour."""
    right = np.array([impurities.weighted(children, measure) for children in candidates])
    wrong = np.array([impurities.unweighted(children, measure) for children in candidates])
    require(np.diff(np.sort(right))[0] >= _LEAD and np.diff(np.sort(wrong))[0] >= _LEAD / 4)
    require(right.argmin() != wrong.argmin())
    return int(right.argmin()), int(wrong.argmin())


def _ranking(names: Sequence[str], candidates: Sequence[Sequence[Counts]], measure: Measure) -> str:
    return "\n".join(
        f"- {name}, {tuple(children[0])} and {tuple(children[1])}: "
        + impurities.weighted_working(children, measure, 3)
        for name, children in zip(names, candidates, strict=True)
    )
