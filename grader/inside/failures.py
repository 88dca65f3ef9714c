"""Describes an exception by the frames of the code that was sent, and none of ours."""

import traceback

from grader.results import Unreadable

# The names of the files and cells whose frames are shown.
shown: set[str] = set()
# The names that have no value because a line failed, each with a description of that line and its error.
lost: dict[str, str] = {}


def why_lost(name: str) -> str:
    return f"`{name}` has no value, because of {lost[name]}"


def summary(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"SystemExit: the code called exit({'' if error.code is None else repr(error.code)})"
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "EOFError: there is nobody here to answer input()"
    if type(error).__name__ == "NotFittedError":
        return "NotFittedError: the model was used before it was fitted. Call model.fit(X, y) first."
    if isinstance(error, NameError) and error.name in lost:
        return f"NameError: {why_lost(error.name)}"
    if "sklearn.datasets.data" in str(getattr(error, "name", "")):
        return (
            "The data sets that come with scikit-learn are closed here, since an exercise's hidden rows may "
            'be among them. Use the X and y that train is given, or pd.read_csv("train.csv").'
        )
    return "".join(traceback.format_exception_only(error)).strip()[:2000]


def report(error: BaseException) -> str:
    """Return the payload of a FAILED frame."""
    if isinstance(error, Unreadable):
        return f"invalid\n\n{error}"
    verdict = "out_of_memory" if isinstance(error, MemoryError) else "error"
    exception = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__
    try:
        # Frees whatever filled the memory, if the failed frames held it.
        traceback.clear_frames(error.__traceback__)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in shown]
        lines = (
            ["Traceback (most recent call last):\n", *traceback.format_list(frames[-8:])] if frames else []
        )
        return f"{verdict}\n{exception}\n{''.join(lines)}{summary(error)}"
    except Exception:
        return f"{verdict}\n{exception}\n{exception}"
