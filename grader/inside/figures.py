"""The matplotlib backend: showing a figure sends it to the supervisor, and never waits."""

import io
import sys

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from grader.inside import channel, failures
from grader.sandbox import caps
from grader.sandbox.wire import Kind

_count = 0


def render(figure: Figure) -> bytes:
    # Labels may reach past the figure's edge, hence the margin below the cap.
    dpi = min(100, 0.75 * caps.FIGURE_PIXELS / max(figure.get_size_inches()))
    figure.savefig(image := io.BytesIO(), format="png", dpi=dpi, bbox_inches="tight")
    return image.getvalue()


def _send(figure: Figure) -> None:
    global _count
    _count += 1
    if _count == caps.FIGURES + 1:
        channel.send(Kind.NOTE, f"Only the first {caps.FIGURES} figures are shown.")
    if _count > caps.FIGURES:
        return
    try:
        image = render(figure)
    except Exception as error:
        channel.send(Kind.NOTE, f"Figure {_count} could not be drawn. {failures.summary(error)}")
        return
    if len(image) > caps.FIGURE_BYTES:
        channel.send(
            Kind.NOTE, f"Figure {_count} is over {caps.FIGURE_BYTES // caps.MB} MB, and is not shown."
        )
    else:
        channel.send(Kind.FIGURE, image)


def show(*_: object, **__: object) -> None:
    """Send and close every open figure, as a notebook does at the end of a cell."""
    pyplot = sys.modules["matplotlib.pyplot"]
    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        if figure.axes or figure.images or figure.texts:
            _send(figure)
        pyplot.close(figure)


def stop_showing() -> None:
    """Nobody is listening any more, so drawing would only use up the student's time."""
    global _count
    _count = caps.FIGURES + 1


class _Manager(FigureManagerBase):
    def show(self) -> None:
        """Do nothing, so that the figure stays open and is sent with the others."""


class FigureCanvas(FigureCanvasAgg):
    manager_class = _Manager
