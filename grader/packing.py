"""Packing arrays and JSON values as bytes, in a format for long-term storage.

A line with the kind and the format's version, a line of JSON, then each array's little-endian bytes.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from grader.results import Unreadable

VERSION = 1


def pack(kind: str, facts: Any, arrays: Mapping[str, np.ndarray]) -> bytes:
    stored = {name: _narrow(array) for name, array in arrays.items()}
    index = [[name, array.dtype.str, array.shape] for name, array in stored.items()]
    header = f"foldwise {kind} {VERSION}\n{json.dumps([facts, index], sort_keys=True)}\n"
    return b"".join([header.encode(), *(array.tobytes() for array in stored.values())])


def unpack(kind: str, content: bytes) -> tuple[Any, dict[str, np.ndarray]]:
    content = bytes(content)  # PostgreSQL gives a memoryview.
    signature = f"foldwise {kind} {VERSION}\n".encode()
    if not content.startswith(signature):
        raise Unreadable(f"The stored {kind} cannot be read by this release of Foldwise.")
    try:
        offset = content.index(b"\n", len(signature)) + 1
        facts, index = json.loads(content[len(signature) : offset])
        arrays = {}
        for name, dtype, shape in index:
            array = np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape)
            offset += array.nbytes
            arrays[name] = array.astype(np.int64 if array.dtype.kind == "i" else array.dtype.type)
    except ValueError as error:
        raise Unreadable(f"The stored {kind} is damaged.") from error
    return facts, arrays


def _narrow(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind == "i":
        reach = min(int(array.min(initial=0)), -int(array.max(initial=0)) - 1)
        array = array.astype(np.min_scalar_type(reach))
    return array.astype(array.dtype.newbyteorder("<"), copy=False)
