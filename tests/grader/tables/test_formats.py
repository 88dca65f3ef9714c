"""Other formats, unusual quoting, and columns whose type the author must be able to settle."""

import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from hypothesis import given
from hypothesis import strategies as st

from grader.data.spec import DataSpec
from grader.results import Unreadable
from grader.tables.reading import read_data, read_table
from tests.grader.cohorts import build, cohort, spec

ROWS = {"size": [1.5, 2.0, 3.25], "note": ["a, b", "it's", "c"], "y": ["yes", "no", "yes"]}
CSV = pd.DataFrame(ROWS).to_csv(index=False).encode()
ARFF = b"""% Made up
@RELATION 'some rows'
@attribute size NUMERIC
@attribute 'note' string
@attribute y {yes,no}
@data
1.5,'a, b',yes
% a comment
2, 'it\\'s', 'no'
3.25,c,yes
"""


def parquet():
    columns = {
        name: Array(cells, DataType.float64() if name == "size" else DataType.string())
        for name, cells in ROWS.items()
    }
    write_parquet(Table.from_pydict(columns), content := io.BytesIO())
    return content.getvalue()


def read(content, **keys):
    content = content.to_csv(index=False).encode() if isinstance(content, pd.DataFrame) else content
    return read_data(content, "rows", DataSpec(file="rows", target="y", **keys))


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CSV),
        ARFF,
        parquet(),
        b"'size','note','y'\n'1.5','a, b','yes'\n'2','it''s','no'\n'3.25','c','yes'\n",
    ],
    ids=["gzip", "ARFF", "Parquet", "single quotes"],
)
def test_each_format_gives_the_same_table(content):
    assert read(content).to_dict("list") == ROWS


@pytest.mark.parametrize("content", [gzip.compress(CSV)[:-9], parquet()[:-20], ARFF.split(b"@data")[0]])
def test_a_file_that_was_cut_short_is_refused(content):
    with pytest.raises(Unreadable, match=r"damaged|@data"):
        read(content)


def test_a_sheet_is_named_where_a_workbook_has_two():
    workbook = openpyxl.Workbook()
    for name, value in (("First", 1), ("Second visit", 2)):
        sheet = workbook.create_sheet(name)
        sheet.append(["a", "y"])
        sheet.append([value, "yes"])
    workbook.save(content := io.BytesIO())
    assert read(content.getvalue(), sheet="second visit").a.tolist() == [2]
    for keys, message in (({}, r"data\.sheet"), ({"sheet": "Third"}, "such as .*First")):
        with pytest.raises(Unreadable, match=message):
            read(content.getvalue(), **keys)


@given(st.lists(st.sampled_from(['"see you soon', 'she said bye"', '"Hi" he said', "note 11"]), min_size=3))
def test_a_stray_quote_in_tab_separated_text_loses_no_row(messages):
    text = "y\tmessage\n" + "".join(f"junk\t{message}\n" for message in messages)
    assert read_table(text.encode(), "rows.tsv").message.tolist() == messages


def test_a_quoted_cell_of_two_lines_in_tab_separated_text_stays_one():
    text = 'y\tmessage\nok\t"first\nsecond"\nok\tthird\njunk\tfourth\n'
    assert read_table(text.encode(), "rows.tsv").message.tolist() == ["first\nsecond", "third", "fourth"]


@pytest.mark.parametrize("first", [0, 150], ids=["at the top", "far down"])
def test_codes_that_differ_in_their_zeros_reach_the_student_apart(first):
    codes = [*["420", "42"] * (first // 2), *np.resize(["042", "0042", "420"], 200 - first)]
    problem = build(read(cohort().assign(code=codes))).problem(spec())
    assert sorted(pd.concat(problem.features.values()).code) == sorted(codes)


def test_a_column_that_is_said_to_be_text_reaches_the_student_as_text():
    keys = {"types": {"Age": "text"}}
    problem = build(read(cohort(), **keys), spec(**keys)).problem(spec(**keys))
    assert {type(cell) for rows in problem.features.values() for cell in rows.age} == {str}


def test_an_odd_cell_is_refused_only_in_a_column_that_is_used():
    table = cohort().assign(ends=["open-ended", *(f"2024-01-{10 + n % 20}" for n in range(199))])
    assert read(table, drop=["ends"]).ends[0] == read(table, types={"ends": "text"}).ends[0] == "open-ended"
    with pytest.raises(Unreadable, match=r"not a date.*data\.types"):
        read(table)


@pytest.mark.parametrize(
    "cells",
    [["12A", *map(str, range(199))], [*["V57"] * 20, *map(str, np.arange(180) % 40 + 400)]],
    ids=["ids", "codes"],
)
def test_codes_with_letters_among_numbers_are_text(cells):
    assert read(cohort().assign(code=cells)).code.tolist() == cells
    with pytest.raises(Unreadable, match="not a number"):
        read(cohort().assign(code=cells), types={"code": "number"})


def test_types_settle_codes_as_numbers_and_numbers_as_no_dates():
    assert read(b"a,y\n007,1\n08,0\n", types={"a": "number"}).a.tolist() == [7, 8]
    with pytest.raises(Unreadable, match="not a date"):
        read(b"a,y\n7,1\n8,0\n", types={"a": "date"})
