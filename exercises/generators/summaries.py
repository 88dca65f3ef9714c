"""Summarising one column: its centre, its spread, its gaps and its histogram."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes
from pydantic import Field

from exercises.generators.support.settings import MEASUREMENTS, Measurement
from grader import plots
from grader.generating import Mistake, fixed, generator, number, paragraphs, pick, redraw, require, sample
from grader.questions import Click, Number, Parts, Region, RegionResponse, Table


@generator
def centre(rng: np.random.Generator, *, patients: Annotated[int, Field(ge=6, le=14)] = 8) -> Parts:
    """The mean, median and mode of a short column."""
    measurement = pick(rng, MEASUREMENTS)
    distinct = sample(rng, range(measurement.low, measurement.high), patients - 1)
    mode = distinct[0]
    values = sample(rng, [*distinct, mode], patients)
    ordered = sorted(values)
    mean, median = float(np.mean(values)), float(np.median(values))
    middle = slice((patients - 1) // 2, patients // 2 + 1)
    slips = [
        Mistake(
            "unsorted median", float(np.mean(values[middle])), "Sort the values before finding the middle."
        ),
        Mistake("mean for median", mean, "That is the mean. The median goes by position."),
    ]
    if patients % 2:
        working = f"The middle one is {median:g}."
    else:
        low, high = ordered[middle]
        working = (
            f"The count is even, so take the mean of the middle two: $({low} + {high}) / 2 = {median:g}$"
        )
        feedback = "An even count has two middle values, and the median uses both."
        slips += [Mistake("one middle value", value, feedback) for value in (low, high)]
    return Parts(
        prompt=_column(measurement, values),
        parts=[
            number(
                mean,
                [
                    Mistake("median for mean", median, "That is the median. The mean shares out the total."),
                    Mistake(
                        "repeat left out",
                        float(np.mean(distinct)),
                        f"You averaged only {len(distinct)} values. A repeated value counts each time.",
                    ),
                ],
                decimals=1,
                unit=measurement.unit,
                prompt="What is the **mean**?",
                solution=f"The {patients} values add up to {sum(values)}: "
                f"${sum(values)} / {patients} = {fixed(mean, 1)}$",
            ),
            number(
                median,
                slips,
                decimals=1,
                unit=measurement.unit,
                prompt="What is the **median**?",
                solution=f"In order: {_listed(ordered)}. {working}",
            ),
            number(
                mode,
                [Mistake("count for mode", 2, "The mode is the commonest value, not how often it occurs.")],
                decimals=0,
                unit=measurement.unit,
                prompt="What is the **mode**?",
                solution=f"{mode} occurs twice, and every other value once.",
            ),
        ],
    )


@generator
def spread(rng: np.random.Generator) -> Parts:
    """The quartiles of a short column, its interquartile range and the upper fence for outliers."""
    measurement = pick(rng, MEASUREMENTS)
    # With nine values the medians of the halves are also NumPy's and pandas' quartiles.
    values = sample(rng, range(measurement.low, measurement.high), 9)
    ordered = sorted(values)
    lowest, _, first, _, median, _, third, _, highest = ordered
    width = third - first

    def quartile(name: str, half: str, rows: slice) -> Number:
        held = ordered[rows]
        return number(
            held[2],
            [
                Mistake(
                    "median left out of the halves",
                    float(np.median([value for value in held if value != median])),
                    "Here the median belongs to both halves.",
                )
            ],
            decimals=1,
            unit=measurement.unit,
            name=name.lower(),
            prompt=f"What is the {half} quartile, **{name}**?",
            solution=f"The {half} half is {_listed(held)}, and its median is {held[2]}.",
        )

    return Parts(
        prompt=paragraphs(
            _column(measurement, values),
            "Take the quartiles as the medians of the lower and upper halves of the sorted values, counting "
            "the overall median in both halves.",
        ),
        parts=[
            quartile("Q1", "lower", slice(5)),
            quartile("Q3", "upper", slice(4, 9)),
            number(
                width,
                [
                    Mistake(
                        "range for IQR",
                        highest - lowest,
                        f"You worked out {highest:g} − {lowest:g}. "
                        "That spans all the values, not the middle half.",
                    )
                ],
                decimals=1,
                unit=measurement.unit,
                name="iqr",
                follows="q3 - q1",
                prompt="What is the **interquartile range** (IQR)?",
                solution=f"${third} - {first} = {width}$",
            ),
            number(
                third + 1.5 * width,
                [
                    Mistake(
                        "fence from the median",
                        median + 1.5 * width,
                        f"You started from the median, {median:g}. Measure from the edge of the box.",
                    ),
                    Mistake(
                        "distance for fence", 1.5 * width, "That is how far the fence is beyond the box."
                    ),
                ],
                decimals=1,
                unit=measurement.unit,
                follows="q3 + 1.5 * iqr",
                prompt="By the 1.5 × IQR rule, where is the **upper fence**, above which a value is "
                "an outlier?",
                solution=rf"${third} + 1.5 \times {width} = {third + 1.5 * width:g}$",
            ),
        ],
        solution=f"In order: {_listed(ordered)}. The median is {median}.",
    )


@generator
def mean_with_gaps(rng: np.random.Generator) -> Number:
    """The mean of a column in which some cells hold a code for "not measured"."""
    measurement = pick(rng, MEASUREMENTS)
    known = rng.integers(measurement.low, measurement.high, rng.integers(5, 8)).tolist()
    code, gaps = pick(rng, (0, -1, 999)), int(rng.integers(2, 4))
    values = sample(rng, known + [code] * gaps, len(known) + gaps)
    total = sum(known)
    slips = [
        Mistake(
            "gaps counted as rows",
            total / len(values),
            f"You worked out {total:g} / {len(values)}. Divide by the number of real measurements.",
        )
    ]
    if code:
        slips.append(
            Mistake(
                "code taken as a value",
                sum(values) / len(values),
                f"You worked out {sum(values):g} / {len(values)}. The code is no measurement.",
            )
        )
    return number(
        total / len(known),
        slips,
        decimals=1,
        unit=measurement.unit,
        prompt=paragraphs(
            _column(measurement, values),
            f"The clinic's software writes {code} where nothing was recorded. "
            "What is the **mean** of the values that were recorded?",
        ),
        solution=f"Leave out the {gaps} coded cells. The other {len(known)} are {_listed(known)}, so "
        f"the mean is ${total} / {len(known)} = {fixed(total / len(known), 1)}$",
    )


@generator
def median_bar(rng: np.random.Generator) -> Click:
    """Click the bar of a histogram that holds the median."""
    measurement = pick(rng, MEASUREMENTS)
    bars = 8
    step = round((measurement.high - measurement.low) / bars)
    edges = (measurement.low + step * np.arange(bars + 1)).tolist()
    right = int(rng.integers(1, bars - 1))

    def draw_counts() -> np.ndarray:
        peak = right + pick(rng, (-1, 1))
        # The tail lies on the median's side of the peak, as in any skewed column.
        offsets = (np.arange(bars) - peak) * (right - peak)
        counts = 1 + rng.poisson(14 * np.exp(-abs(offsets) / np.where(offsets > 0, rng.uniform(1, 4), 1)))
        require(counts.sum() % 2 and np.repeat(range(bars), counts)[counts.sum() // 2] == right)
        require(np.delete(counts, peak).max() < counts[peak])
        return counts

    counts = redraw(draw_counts)
    total, running = int(counts.sum()), counts.cumsum().tolist()
    axes = Region(x=(edges[0], edges[-1]), y=(0, int(counts.max()) + 2))
    label = f"{measurement.name} ({measurement.unit})"

    def bar(index: int) -> Region:
        return Region(x=(edges[index], edges[index + 1]), y=axes.y)

    def draw(ax: Axes) -> None:
        ax.bar_label(ax.bar(edges[:-1], counts, step, align="edge", color=plots.COLOURS[1], ec="white"))
        ax.set_xticks(edges)
        ax.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]

    return plots.click(
        draw,
        alt=f"Histogram of {total} patients in {bars} bars.",
        x_label=label,
        y_label="Patients",
        x_only=True,
        axes=axes,
        table=Table(
            header=["From", "To below", "Patients"],
            rows=[[str(edges[i]), str(edges[i + 1]), str(count)] for i, count in enumerate(counts)],
        ),
        prompt=f"The histogram shows {total} patients, with each bar's count above it. "
        "Pick the bar that holds the **median** patient.",
        targets=[bar(right)],
        responses=[
            RegionResponse(
                region=bar(int(counts.argmax())),
                mistake="mode for median",
                feedback="The tallest bar holds the commonest values. Count patients from the left instead.",
            )
        ],
        solution=f"In order, the middle one of {total} patients is number {total // 2 + 1}. From the "
        f"left, the running totals are {_listed(running[: right + 1])}, so that patient is in the bar "
        f"**from {edges[right]} to {edges[right + 1]}**.",
    )


def _listed(values: Iterable[int]) -> str:
    return ", ".join(map(str, values))


def _column(measurement: Measurement, values: list[int]) -> str:
    return paragraphs(
        f"The column *{measurement.name}* ({measurement.unit}) holds these values for {len(values)} "
        "patients.",
        f"> {_listed(values)}",
    )
