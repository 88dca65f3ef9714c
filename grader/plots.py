"""One look for every plot in questions and lessons, legible on a phone.

Pages invert a plot in dark mode, so text should name a class by its shape, never by its colour.
"""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from grader.questions import Click, Figure, Region, Table
from grader.svg import compact

Draw = Callable[[Axes], object]
Predict = Callable[[NDArray], NDArray]

INK = "#222222"
MUTED = "#777777"
FAINT = "#e4e4e4"
# Okabe and Ito's palette, which survives the common kinds of colour blindness.
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00")
MARKERS = ("^", "o", "s", "D", "v")

# In points. A phone shows one point as about one pixel.
SIZE = (360, 340)
# Fixed, so that a click maps to the plot's units and no time goes on layout.
FRAME = Region(x=(0.16, 0.96), y=(0.14, 0.9))

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "foldwise",
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.titlesize": 12,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": FAINT,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "legend.borderaxespad": 0.1,
}


def render(draw: Callable[[Canvas], object], size: tuple[float, float] = SIZE) -> str:
    """Return the SVG of whatever `draw` puts on a blank canvas. All drawing happens inside this call."""
    with matplotlib.rc_context(_STYLE):
        canvas = Canvas(figsize=(size[0] / 72, size[1] / 72), dpi=72)
        draw(canvas)
        output = io.StringIO()
        canvas.savefig(output, format="svg", metadata={"Date": None})
    return compact(output.getvalue())


def plot(
    draw: Draw,
    *,
    alt: str,
    x_label: str = "",
    y_label: str = "",
    axes: Region | None = None,
    table: Table | None = None,
    caption: str = "",
) -> Figure:
    """Return a figure with one pair of axes, filled in by `draw`.

    Anything with a `label` goes in a legend.
    """

    def on(canvas: Canvas) -> None:
        (left, right), (bottom, top) = FRAME.x, FRAME.y
        ax = canvas.add_axes((left, bottom, right - left, top - bottom), xlabel=x_label, ylabel=y_label)
        ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
        draw(ax)
        if axes:
            ax.set(xlim=axes.x, ylim=axes.y)
        # Placed by hand, which spares matplotlib measuring every tick label.
        ax.xaxis.set_label_coords(0.5, -0.11)
        ax.yaxis.set_label_coords(-0.135, 0.5)
        if labels := ax.get_legend_handles_labels()[1]:
            ax.legend(loc="lower center", bbox_to_anchor=(0.46, 1), ncols=len(labels))

    return Figure(svg=render(on), alt=alt, table=table, caption=caption)


def panels(draws: Mapping[str, Draw], *, axes: Region, alt: str, caption: str = "") -> Figure:
    """Return a figure of small plots with the same ranges, two to a row, each under a title of up to two
    lines.
    """
    width, height = SIZE[0], 200 * ((len(draws) + 1) // 2)

    def on(canvas: Canvas) -> None:
        for index, (title, draw) in enumerate(draws.items()):
            left, top = 8 + 180 * (index % 2), height - 38 - 200 * (index // 2)
            ax = canvas.add_axes((left / width, (top - 156) / height, 164 / width, 156 / height))
            ax.set_axis_off()
            draw(ax)
            ax.set(xlim=axes.x, ylim=axes.y)
            ax.add_patch(PathPatch(Path.unit_rectangle(), transform=ax.transAxes, fill=False, color=MUTED))
            canvas.text((left + 82) / width, (top + 5) / height, title, ha="center", va="bottom")

    return Figure(svg=render(on, (width, height)), alt=alt, caption=caption)


def click(
    draw: Draw, *, alt: str, x_label: str, y_label: str, axes: Region, table: Table | None = None, **rest: Any
) -> Click:
    """Return a question answered by a click on a plot. `rest` holds its prompt, targets and solution."""
    figure = plot(draw, alt=alt, x_label=x_label, y_label=y_label, axes=axes, table=table)
    return Click(plot=figure, axes=axes, frame=FRAME, x_label=x_label, y_label=y_label, **rest)


def scatter(ax: Axes, points: ArrayLike, classes: ArrayLike, names: Sequence[str], size: float = 7) -> None:
    """Draw points with a colour and a shape for each class. `classes` holds indexes into `names`."""
    if len(names) > len(MARKERS):
        raise ValueError(f"A plot tells at most {len(MARKERS)} classes apart, got {len(names)}")
    for index, name in enumerate(names):
        x, y = np.asarray(points)[np.asarray(classes) == index].T
        # Circles are hollow, as small shapes alone are hard to tell apart.
        fill = "white" if MARKERS[index] == "o" else COLOURS[index]
        ax.plot(x, y, MARKERS[index], color=COLOURS[index], mfc=fill, ms=size, mew=size / 6, label=name)


def point_table(points: ArrayLike, classes: ArrayLike, names: Sequence[str], labels: Sequence[str]) -> Table:
    """Return a scatter plot's data as a table, sorted so that the order gives nothing away."""
    rows = sorted(zip(np.asarray(points).tolist(), np.asarray(classes).tolist(), strict=True))
    return Table(header=[*labels, "Class"], rows=[[f"{x:g}", f"{y:g}", names[int(c)]] for (x, y), c in rows])


def class_map(predict: Predict, axes: Region, detail: int = 3) -> NDArray:
    """Return the class index predicted all over `axes`, with row 0 at the bottom.

    It starts from 48 cells a side and halves them `detail` times, asking again only near a boundary.
    """
    side = 49
    found, unsure = np.zeros((side, side), np.int8), np.ones((side, side), bool)
    for level in range(detail + 1):
        if level:
            side = 2 * side - 1
            edge = ndimage.maximum_filter(found, 3) != ndimage.minimum_filter(found, 3)
            found, unsure = (grid.repeat(2, 0).repeat(2, 1)[:side, :side] for grid in (found, edge))
            unsure[::2, ::2] = False
        rows, columns = np.nonzero(unsure)
        if len(rows):
            x, y = np.linspace(*axes.x, side)[columns], np.linspace(*axes.y, side)[rows]
            found[rows, columns] = predict(np.column_stack([x, y]))
    return found


def regions(ax: Axes, found: NDArray, axes: Region, label: str = "") -> None:
    """Shade a `class_map`. Of two classes only the first is shaded, and `label` names it in the legend."""
    ax.set(xlim=axes.x, ylim=axes.y)
    # A margin keeps each region's outline off the edge of the plot.
    padded = np.pad(found, 4, mode="edge")
    steps = np.arange(-4, len(found) + 4) / (len(found) - 1)
    x, y = (low + (high - low) * steps for low, high in (axes.x, axes.y))
    for index in range(found.max() + 1 if found.max() > 1 else 1):
        # Without a slight blur, a slanting boundary would look like a tree's staircase.
        inside = np.pad(ndimage.uniform_filter((padded == index).astype(float), 3)[1:-1, 1:-1], 1)
        contour = ax.contour(x, y, inside, [0.5]) if inside.max() > 0.5 else None
        if contour:
            outline = contour.get_paths()[0].cleaned(ax.transData, simplify=True)
            contour.remove()
            path = Path(np.asarray(outline.vertices)[:-1], np.asarray(outline.codes)[:-1])
            patch = PathPatch(path.transformed(ax.transData.inverted()), fc=(COLOURS[index], 0.18), ec=INK)
            patch.set(label="" if index else label, snap=False)
            ax.add_artist(patch)


@dataclass(frozen=True)
class Node:
    """A box of a drawn tree, with its children under their branches' labels, from left to right."""

    text: str
    branches: Mapping[str, "Node"] = field(default_factory=dict)

    def walk(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Node"]]:
        """Yield every node, parents first, with the labels of the branches that lead to it."""
        yield path, self
        for label, child in self.branches.items():
            yield from child.walk((*path, label))


def tree(root: Node, *, alt: str, caption: str = "") -> Figure:
    """Return a figure of a tree, drawn from the top down.

    Six leaves with lines of eight letters fit a phone.
    """
    nodes = dict(root.walk())
    leaves = [path for path, node in nodes.items() if not node.branches]
    letters = max(len(line) for path in leaves for line in [*nodes[path].text.splitlines(), *path[-1:]])
    box = 14 * max(node.text.count("\n") + 1 for node in nodes.values()) + 12
    width = max(SIZE[0], len(leaves) * (6 * letters + 12))
    height = max(map(len, leaves)) * (box + 44) + box + 12

    def place(path: tuple[str, ...]) -> tuple[float, float]:
        below = [place((*path, label))[0] for label in nodes[path].branches]
        x = (below[0] + below[-1]) / 2 if below else width * (leaves.index(path) + 0.5) / len(leaves)
        return x, height - 6 - box / 2 - len(path) * (box + 44)

    def on(canvas: Canvas) -> None:
        ax = canvas.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
        ax.set_axis_off()
        centred: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": 11}
        for path, node in nodes.items():
            x, y = place(path)
            lines = node.text.splitlines()
            across, down = 6 * max(map(len, lines)) + 4, 14 * len(lines)
            corner, fill = (x - across / 2, y - down / 2), "white" if node.branches else "#e3eff7"
            ax.add_artist(FancyBboxPatch(corner, across, down, "round,pad=3", fc=fill, ec=MUTED, zorder=2))
            # Line by line, as matplotlib centres a block only in the font that it measured.
            for row, line in enumerate(lines):
                ax.text(x, y + down / 2 - 14 * row - 6, line, **centred)
            if path:
                above = place(path[:-1])
                fork = above[1] - box / 2 - 8
                branch = Path([above, (above[0], fork), (x, fork), (x, y)])
                ax.add_artist(PathPatch(branch, fill=False, color=MUTED))
                backing = {"fc": "white", "ec": "none", "pad": 1}
                ax.text(x, fork - 18, path[-1], bbox=backing, style="italic", **centred)

    numbers = {path: str(number) for number, path in enumerate(nodes, 1)}
    rows = [
        [numbers[path], numbers[path[:-1]] if path else "", "".join(path[-1:]), node.text.replace("\n", " ")]
        for path, node in nodes.items()
    ]
    table = Table(header=["Node", "Below node", "On the branch", "Says"], rows=rows)
    return Figure(svg=render(on, (width, height)), alt=alt, table=table, caption=caption)
