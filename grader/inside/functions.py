"""Calls a function on one case, and turns what it returns into plain JSON."""

import json
from typing import Any

import numpy as np
import pandas as pd

from grader.inside import figures, loading, seeding
from grader.results import Unreadable
from grader.runs import encoding, values
from grader.sandbox import caps


def call(args: list[Any], kwargs: dict[str, Any], visible: bool) -> bytes:
    if not visible:
        figures.stop_showing()
    args, kwargs = _build(args), {name: _build(value) for name, value in kwargs.items()}
    # A case's result must not depend on which cases ran before it in this process.
    seeding.reseed()
    try:
        reply = json.dumps(encoding.encode(loading.function(*args, **kwargs))).encode()
    except encoding.Incomparable as error:
        raise Unreadable(str(error)) from None
    finally:
        figures.show()
    if len(reply) > encoding.MOST_MB * caps.MB:
        raise Unreadable(encoding.TOO_LARGE)
    return reply


def _build(argument: Any) -> Any:
    match values.tag_of(argument):
        case "$array", items:
            array = np.array(_build(items))
            if array.dtype == object and all(
                item is None or isinstance(item, int | float) for item in array.flat
            ):
                return array.astype(float)
            return array
        case "$series", items:
            return pd.Series(_build(items))
        case "$frame", columns:
            return pd.DataFrame(_build(columns))
        case "$tuple", items:
            return tuple(_build(items))
        case "$set", items:
            return set(_build(items))
        case "$dict", pairs:
            return dict(_build(pairs))
        case "$float", text:
            return float(text)
    if isinstance(argument, dict):
        return {key: _build(item) for key, item in argument.items()}
    return [_build(item) for item in argument] if isinstance(argument, list) else argument
