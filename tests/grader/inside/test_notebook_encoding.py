"""A student's plain data reaches the checker unchanged, and other bytes give only plain data or an error."""

import datetime
import json
from collections import Counter, OrderedDict, defaultdict, deque
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from grader.inside.notebook.decoding import Garbled, decode
from grader.inside.notebook.encoding import HEADER, TYPES, TooLarge, encode
from tests.mutations import damaged

DAYS = pd.date_range("2024-03-30", periods=3, tz="Europe/London", name="day")
FRAME = pd.DataFrame(
    {
        "whole": [1, 2, 3],
        "text": ["a", None, "c"],
        "objects": pd.Series(["a", "b", "c"], dtype=object),
        "nullable": pd.array([1, None, 3], "Int64"),
        "grade": pd.Categorical(["b", "a", None], ["b", "a"], ordered=True),
        "when": DAYS,
        "month": pd.period_range("2024-01", periods=3, freq="M"),
        "band": pd.cut([1, 5, 9], 3),
        "mixed": [1, "x", [2]],
    }
)
VALUES = [
    *(..., pd.NA, pd.NaT, int, 2**200, -(2**63), 1j, b"\0", bytearray(b"a"), range(1, 9, 2), "\ud800"),
    *(Decimal("1.10"), Fraction(-1, 3), datetime.date(2024, 1, 2), datetime.timedelta(1, 2, 3)),
    *(Counter("aab"), OrderedDict(b=1, a=2), defaultdict(list, a=[1]), deque([1]), {"a": 1}.items()),
    *(np.float32(0.1), np.True_, np.str_("a"), np.dtype("int8"), np.datetime64("2024-01-02")),
    *(np.array([(1, "a")], "i4,U2"), np.array([[1], None], object), np.ma.array([1, 2], mask=[0, 1])),
    *(DAYS, DAYS[0], pd.Timedelta(5), pd.Interval(1, 2), pd.Period("2024Q1"), FRAME["grade"].dtype),
    *(FRAME["when"], FRAME["text"].unique(), pd.Series([], dtype=object), pd.DataFrame(index=[1])),
]


def copied(value):
    return decode(encode(value, lambda _: []), lambda _, data: ("proxy", data), lambda: True)


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_copy_has_the_type_and_text_of_its_original(value):
    assert (type(copied(value)), repr(copied(value))) == (type(value), repr(value))


def test_frames_keep_their_labels_and_dtypes():
    grouped = FRAME.groupby(["whole", "text"]).agg({"nullable": ["min", "max"]})
    for frame in (
        FRAME,
        FRAME.set_index("when"),
        FRAME[["whole", "whole"]],
        FRAME[["objects"]],
        FRAME[:0],
        grouped,
    ):
        pd.testing.assert_frame_equal(copied(frame), frame, check_index_type=True, check_column_type=True)


def test_sparse_matrices_keep_their_format():
    for matrix in (sparse.csr_matrix(np.eye(3)), sparse.csc_array(np.eye(2, dtype=int))):
        assert type(copied(matrix)) is type(matrix) and (copied(matrix) != matrix).nnz == 0


def test_a_value_that_holds_itself_is_refused():
    (loop := []).append(loop)
    with pytest.raises(TooLarge):
        copied(loop)


KEYS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
PLAIN = st.recursive(
    KEYS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)


@given(PLAIN)
def test_nested_python_values_are_copied_exactly(value):
    assert repr(copied(value)) == repr(value)


@given(
    arrays.arrays(
        arrays.scalar_dtypes() | arrays.unicode_string_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)
    )
)
def test_arrays_are_copied_bit_for_bit_in_their_own_order(array):
    for each in (array, array.T):
        copy = copied(each)
        assert (copy.dtype, copy.shape, copy.tobytes("A")) == (each.dtype, each.shape, each.tobytes("A"))


ZONES = st.sampled_from([None, datetime.UTC, datetime.timezone(datetime.timedelta(hours=-5, minutes=-30))])
ZONES |= st.just(ZoneInfo("Europe/London"))
SCALARS = st.one_of(
    *(st.decimals(), st.fractions(), st.complex_numbers(), st.dates(), st.timedeltas()),
    *(st.builds(range, st.integers(), st.integers()), st.frozensets(st.integers(), max_size=1)),
)
DATES = st.datetimes(*map(datetime.datetime.fromisoformat, ("1900-01-01", "2100-01-01")))
CELLS = {
    **dict.fromkeys(["int8", "uint64"], st.integers(0, 100)),
    **dict.fromkeys(["float32", "Float64", "Sparse[float]"], st.none() | st.floats(width=32)),
    **dict.fromkeys(["str", "string", "category"], st.none() | st.text(max_size=3)),
    **dict.fromkeys(["datetime64[us]", "datetime64[ns]", "period[D]", "period[Q-MAR]"], st.none() | DATES),
    "Int64": st.none() | st.integers(-(2**63), 2**63 - 1),
    "bool": st.booleans(),
    "boolean": st.none() | st.booleans(),
    "object": KEYS,
    "timedelta64[s]": st.integers(-99, 99),
}


@st.composite
def frames(draw):
    size, columns = draw(st.integers(0, 4)), {}
    for name in draw(st.lists(st.integers(0, 9) | st.text(max_size=2), min_size=1, max_size=4, unique=True)):
        dtype = draw(st.sampled_from(sorted(CELLS)))
        column = pd.Series(draw(st.lists(CELLS[dtype], min_size=size, max_size=size)), dtype=dtype)
        if dtype.startswith("datetime") and (zone := draw(ZONES)):
            column = column.dt.tz_localize("UTC").dt.tz_convert(zone)
        columns[name] = column
    labels = [name for name in columns if not isinstance(columns[name].dtype, pd.SparseDtype)]
    frame, index = pd.DataFrame(columns), labels[: draw(st.integers(0, 2))]
    return (frame.set_index(index, drop=False) if index else frame).iloc[:: draw(st.sampled_from([1, -1, 2]))]


@given(frames())
def test_any_frame_and_its_parts_are_copied_exactly(frame):
    pd.testing.assert_frame_equal(copied(frame), frame, check_exact=True, check_index_type=True)
    for _, column in frame.items():
        pd.testing.assert_series_equal(copied(column), column, check_exact=True)
        assert copied(column.dtype) == column.dtype
        assert [*map(str, copied(list(column)))] == [*map(str, column)]


@given(SCALARS | st.datetimes(timezones=ZONES))
def test_a_scalar_keeps_its_type_and_text(value):
    assert (type(copied(value)), str(copied(value))) == (type(value), str(value))


@given(
    damaged([encode([each], lambda _: []) for each in (FRAME, sparse.eye(3).tocsr(), *VALUES)]), st.booleans()
)
def test_damaged_bytes_give_plain_data_or_a_refusal(content, with_right_length):
    if with_right_length:
        content = HEADER.pack(max(content.rfind(b"]]") - 2, 0)) + content[HEADER.size :]
    with suppress(Garbled):
        assert not callable(decode(content, lambda *_: None, lambda: True))


def places(tree):
    for index, item in enumerate(tree):
        yield tree, index
        yield from places(item) if isinstance(item, list) else ()


@given(st.sampled_from([FRAME, sparse.eye(3).tocsr(), *VALUES]), st.data())
def test_a_changed_encoding_gives_plain_data_or_a_refusal(value, data):
    content = encode([value], lambda _: [])
    end = HEADER.size + HEADER.unpack_from(content)[0]
    tree = json.loads(content[HEADER.size : end])
    spots = list(places(tree))
    hostile = st.sampled_from(
        ["|O8", "O", "V8", "eval", "each", "object", "__class__", -1, 10**6, None, {}, []]
    )
    holder, index = data.draw(st.sampled_from(spots))
    holder[index] = data.draw(hostile | st.sampled_from([json.loads(json.dumps(at[i])) for at, i in spots]))
    text = json.dumps(tree).encode()
    try:
        made = decode(HEADER.pack(len(text)) + text + content[end:], lambda *_: None, lambda: True)
    except Garbled:
        return
    for item in made if isinstance(made, list) else ():
        assert not callable(item) or item in TYPES.values()


def test_an_array_of_pointers_is_refused():
    text = json.dumps(["array", [1], "|O8", "C", [0, 8]]).encode()
    with pytest.raises(Garbled):
        decode(HEADER.pack(len(text)) + text + b"A" * 8, lambda *_: None, lambda: True)
