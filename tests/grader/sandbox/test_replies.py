"""A child can write anything to its supervisor. That ends in a result which can be stored and shown."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.runs.functions import Case, mark_function
from grader.runs.values import Comparison
from grader.sandbox.wire import FRAME, Kind
from grader.schema import Limits
from tests.grader.running import SIZES, model, program
from tests.mutations import damaged

PAYLOADS = [
    b'{"$frame": [["a"], [0], [[{"$float": "nan"}]]]}',
    b'[{"$dict": [[1], [{"$set": [{"$int": "0xff"}]}]]}, {"$complex": [1, 2]}, {"$text": "6100"}]',
    b"error\nValueError\nTraceback: \x1b[31mred",
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1",
    np.full((SIZES["train"], 3), [0, 0.5, 0.5]).tobytes(),
]


def frame(kind, payload):
    return FRAME.pack(kind, len(payload)) + payload


FRAMES = st.builds(frame, st.sampled_from(Kind), st.sampled_from(PAYLOADS) | damaged(PAYLOADS))
STREAMS = (
    st.lists(FRAMES, min_size=1, max_size=4).map(b"".join)
    | damaged([frame(kind, payload) for kind in Kind for payload in PAYLOADS])
    | st.binary()
)


def writing(function, stream):
    return f"import os\ndef {function}(*_):\n    os.write(3, {stream[:100_000]!r})\n    os._exit(0)"


def can_be_stored(result):
    return "\\u0000" not in json.dumps(json.loads(result.model_dump_json())).replace("\\\\", "")


@pytest.mark.thorough
@given(STREAMS)
def test_in_place_of_a_functions_value(sandbox, stream):
    cases, settings = (
        [Case(visible=True)],
        {"points": 1, "comparison": Comparison(), "limits": Limits(), "hidden": True},
    )
    result = mark_function(sandbox, program(writing("f", stream)), "f", cases, ["unguessed"], **settings)
    assert result.score == 0
    assert can_be_stored(result)


@pytest.mark.thorough
@given(STREAMS)
def test_in_place_of_a_models_predictions(sandbox, stream):
    result, predictions = model(sandbox, writing("train", stream), scores="probabilities")
    assert (result.score, predictions) == (0, {})
    assert can_be_stored(result)
