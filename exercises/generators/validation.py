"""Estimating how a model will do on new rows: validation curves, stratified splits and cross-validation."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from exercises.generators.support.counts import count
from exercises.generators.support.settings import CONDITIONS, GRADES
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
from grader.questions import Blanks, Choice, Grid, GridResponse, Option, Parts, Table

_DEPTHS = np.arange(1, 11)


@generator
def pick_depth(rng: np.random.Generator) -> Parts:
    """Choose a tree's depth from training and validation accuracy, and say what ails another depth."""
    condition = pick(rng, CONDITIONS)
    best = int(rng.integers(3, 8))
    too_deep = bool(rng.integers(2))
    other = int(rng.integers(best + 2, 11) if too_deep else rng.integers(1, best - 1))
    # In whole percentages. The peak stands two points clear, so that the eye can find it.
    peak = int(rng.integers(78, 88))
    climb, fall = np.cumsum(rng.integers(2, 5, best - 1))[::-1], 1 + np.cumsum(rng.integers(1, 3, 10 - best))
    validation = peak - np.concatenate([climb, [0], fall])
    early = validation[:best] + np.sort([0, *rng.integers(1, 5, best - 1)])
    late = np.minimum(early[-1] + np.cumsum(rng.integers(2, 5, 10 - best)), 100)
    training = np.concatenate([early, late])

    def draw(ax: Axes) -> None:
        ax.plot(_DEPTHS, training, "^-", label="training")
        ax.plot(_DEPTHS, validation, "o--", label="validation")
        ax.set_xticks(_DEPTHS)
        ax.grid()

    figure = plots.plot(
        draw,
        alt="Training and validation accuracy for trees of depth 1 to 10.",
        x_label="Depth",
        y_label="Accuracy (%)",
        table=Table(
            header=["Depth", "Training (%)", "Validation (%)"],
            rows=np.column_stack([_DEPTHS, training, validation]).astype(str).tolist(),
        ),
    )
    ailments = {
        "It overfits": "An overfitted tree beats the best one on the training rows and loses on new rows.",
        "It underfits": "An underfitted tree loses to the best one even on the training rows.",
    }
    ailment = "It overfits" if too_deep else "It underfits"
    return Parts(
        prompt=f"Trees of ten depths are fitted to look for {condition.name}. The plot shows their made-up "
        "accuracy on the training rows, and on validation rows that they were not fitted to.",
        figures=[figure],
        parts=[
            count(
                best,
                Mistake(
                    "chose by training accuracy",
                    int(_DEPTHS[training.argmax()]),
                    "That tree is best on rows that it has seen. New patients are like the validation rows.",
                ),
                Mistake("chose the smallest gap", 1, "A small gap is no use if both accuracies are low."),
                prompt="Which **depth** should you choose, to be the most accurate on new patients?",
                points=2,
                solution=f"Validation accuracy peaks at depth **{best}**, at {peak}%.",
            ),
            Choice(
                prompt=f"What is wrong with the tree of depth {other}?",
                options=[
                    Option(text=text, correct=True)
                    if text == ailment
                    else Option(text=text, mistake="swapped overfitting and underfitting", feedback=sign)
                    for text, sign in ailments.items()
                ],
                shuffle=False,
                solution=f"**{ailment}.** It scores {training[other - 1]}% in training and "
                f"{validation[other - 1]}% in validation, against {training[best - 1]}% and {peak}% at depth "
                f"{best}. {ailments[ailment]}",
            ),
        ],
    )


@generator
def stratified_counts(rng: np.random.Generator) -> Grid:
    """How many patients of each class a stratified split puts in training and in test."""
    percent = pick(rng, (20, 25, 30, 40))
    # Multiples of 20, so that every share is a whole number of patients.
    totals = 20 * rng.integers((15, 5, 1), (45, 15, 5))
    test = totals * percent // 100
    names = list(GRADES[:3])
    return Grid(
        prompt=paragraphs(
            f"A study grades the illness of {totals.sum()} patients.",
            markdown_table([name.capitalize() for name in names], [totals.tolist()]),
            f"They are split {100 - percent}% for training and {percent}% for testing, **stratified** by "
            "grade. How many patients of each grade are in each part?",
        ),
        row_axis="Grade",
        column_axis="Part",
        rows=names,
        columns=["training", "test"],
        cells=np.column_stack([totals - test, test]).tolist(),
        responses=[
            GridResponse(
                cells=np.column_stack([test, totals - test]).tolist(),
                mistake="swapped training and test",
                feedback="The larger share is for training.",
            ),
            GridResponse(
                cells=np.column_stack([totals // 2, totals // 2]).tolist(),
                mistake="equal counts for equal shares",
                feedback="Stratifying gives both parts the same *mix* of grades, not the same counts.",
            ),
        ],
        solution=paragraphs(
            f"Split each grade by itself: {percent}% of it goes to the test part and the rest to training.",
            "\n".join(
                rf"- {name}: ${total} \times {percent / 100:g} = {held}$ for testing, leaving {total - held}"
                for name, total, held in zip(names, totals, test, strict=True)
            ),
        ),
    )


@generator
def fold_sizes(rng: np.random.Generator) -> Blanks:
    """The rows in each fold, the rows in each fit and the number of fits, in k-fold cross-validation."""
    folds, settings = pick(rng, (4, 5, 8, 10)), pick(rng, (3, 6, 7, 9))
    size, aside = 5 * int(rng.integers(6, 40)), 10 * folds * int(rng.integers(2, 6))
    rows = folds * size
    require(rows > 2 * aside)
    locked = "The test rows were set aside first, and are in no fold."
    return Blanks(
        prompt=f"You have {rows + aside} patients, and set {aside} of them aside as test rows. On the rest "
        f"you compare {settings} tree depths by {folds}-fold cross-validation.",
        text="Each fold holds [[fold]] patients, and each tree is fitted to [[fitted]] patients. "
        "Not counting any final refit, the comparison fits [[fits]] trees.",
        blanks={
            "fold": count(
                size, Mistake("test rows in the folds", size + aside // folds, locked), name="fold"
            ),
            "fitted": count(
                rows - size,
                Mistake(
                    "fold for training rows", size, "One fold is held out. The tree gets all the others."
                ),
                Mistake(
                    "no fold held out",
                    rows,
                    f"You counted all {rows} rows. One fold is kept back to score the tree.",
                ),
                follows=f"fold * {folds - 1}",
            ),
            "fits": count(
                folds * settings,
                Mistake(
                    "one fit for each depth",
                    settings,
                    f"You counted only the {settings} depths. Each depth is fitted afresh for every fold.",
                ),
                Mistake(
                    "one fit for each fold",
                    folds,
                    f"You counted only the {folds} folds. Every depth needs a cross-validation of its own.",
                ),
            ),
        },
        solution=f"That leaves ${rows + aside} - {aside} = {rows}$ patients, so a fold holds "
        f"${rows} / {folds} = {size}$. Each tree is fitted to all the folds but one, "
        rf"${folds - 1} \times {size} = {rows - size}$ patients. Every depth is fitted once for each fold: "
        rf"${settings} \times {folds} = {settings * folds}$ trees.",
    )


@generator
def fold_means(rng: np.random.Generator) -> Parts:
    """Choose among three settings from their accuracy on each fold, and give the winner's mean."""
    names = [f"Depth {depth}" for depth in sorted(sample(rng, range(2, 11), 3))]
    best, lucky, third = sample(rng, range(3), 3)

    def draw() -> NDArray:
        scores = int(rng.integers(72, 86)) + rng.integers(-7, 8, (3, 5))
        sums = scores.sum(axis=1)
        require(sums[best] >= max(sums[lucky], sums[third]) + 4)
        require(scores[lucky].max() > scores[[best, third]].max())
        return scores / 100

    scores = redraw(draw)
    means = scores.mean(axis=1)
    options = {
        best: Option(text=names[best], correct=True),
        lucky: Option(
            text=names[lucky],
            mistake="chose by the best fold",
            feedback="One high fold may be luck. Compare the means over all the folds.",
        ),
        third: Option(text=names[third], feedback="Work out each depth's mean over all the folds."),
    }
    total = " + ".join(f"{score:.2f}" for score in scores[best])
    rows = [[fold, *(f"{score:.2f}" for score in row)] for fold, row in enumerate(scores.T, 1)]
    return Parts(
        prompt=paragraphs(
            "Three tree depths are compared by 5-fold cross-validation, with folds of equal size. "
            "The table gives the accuracy on each held-out fold.",
            markdown_table(["Fold", *names], rows),
        ),
        parts=[
            Choice(
                prompt="Which depth does cross-validation choose?",
                options=[options[index] for index in range(3)],
                shuffle=False,
                solution="The means are "
                + ", ".join(
                    f"{fixed(mean)} at {name.lower()}" for name, mean in zip(names, means, strict=True)
                )
                + f". **{names[best]}** has the highest.",
            ),
            number(
                means[best],
                [
                    Mistake(
                        "best fold for mean", scores[best].max(), "Use all five folds, not the best one."
                    ),
                    Mistake("median for mean", np.median(scores[best]), "That is the median of the folds."),
                ],
                prompt="What is that depth's **cross-validated accuracy**, on a scale from 0 to 1?",
                solution=f"$({total}) / 5 = {fixed(means[best])}$",
            ),
        ],
    )
