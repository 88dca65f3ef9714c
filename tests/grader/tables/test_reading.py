import contextlib
import csv
import io
from datetime import date

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.results import Unreadable
from grader.tables import reading as tables
from grader.tables import workbooks
from grader.tables.reading import read_table
from tests.zips import zipped

CLEAN = "ward,dose,seen\nnorth,1.5,2024-01-31\nsouth,-2000.25,2024-02-01\nnorth,,2024-03-05\n"
MEANT = {
    "ward": ["north", "south", "north"],
    "dose": [1.5, -2000.25, None],
    "seen": ["2024-01-31", "2024-02-01", "2024-03-05"],
}


def read(content, **options):
    table = read_table(content.encode() if isinstance(content, str) else content, "table.csv", **options)
    return {name: [None if pd.isna(cell) else cell for cell in table[name].tolist()] for name in table}


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def dated(*days):
    return CLEAN.replace("2024-01-31", days[0]).replace("2024-02-01", days[1]).replace("2024-03-05", days[2])


SAVED = {
    "clean": CLEAN,
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "bars": CLEAN.replace(",", " | "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace(",", ";").replace(".", ",").replace("-2000", "-2.000"),
    "accountant's": CLEAN.replace("-2000.25", '"(2,000.25)"'),
    "units": CLEAN.replace("1.5", "1.5 mg").replace("-2000.25", "−2000.25 mg"),
    "titles": "Doses, by ward\nRows,3\n\n" + CLEAN,
    "padded title": "Doses,,\n,,\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows and columns": "".join(f",{line},\r\n,,,,\r\n\r\n" for line in CLEAN.splitlines()),
    "pandas index": pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    "total": CLEAN + "Total,-1998.75,\n",
    "question mark": CLEAN.replace(",,", ",?,"),
    "dash": CLEAN.replace(",,", ", - ,"),
    "day first": dated("31/01/2024", "01/02/2024", "05/03/2024"),
    "month first": dated("1/31/2024", "2/1/2024", "3/5/2024"),
    "month names": dated("31 Jan 2024", "1 Feb 2024", "5 Mar 2024"),
    "zip": zipped({"t.csv": CLEAN, "__MACOSX/._t.csv": "x", "README.txt": "x"}),
    "workbook": workbook(
        [["Notes"]],
        [
            ["Doses"],
            [],
            ["ward", "dose", "seen"],
            ["north", 1.5, date(2024, 1, 31)],
            ["south", -2000.25, date(2024, 2, 1)],
            ["north", None, date(2024, 3, 5)],
        ],
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert read(SAVED[way]) == MEANT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1,2.5,x\n3,4.5,y\n", "no header"),
        ("red,big\nred,small\nblue,big\n", "no header"),
        ("a,a\n1,2\n", "Two columns"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        ("a,b\n" + "1,2\n" * 300 + "3,4,5\n", "Row 302 has 3 cells"),
        ("a,b,c\n1,2,3\n4,5", "Row 3 has 2 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Row 3 opens a quote"),
        ("a,b\n01/02/2024,1\n03/04/2024,2\n", "day first or month first"),
        ('a,b\n"1,234",1\n"2,500",2\n', "decimal mark or a thousands mark"),
        ('a,b\n1.234,"1,5"\n2.500,"2,5"\n', "decimal mark or a thousands mark"),
        ("a,b\n" + "1.5,x\n" * 9 + "about 2,y\n", "`a`, row 11: 'about 2' is not a number"),
        ("a,b,c\nkg,cm,\n" + "1.5,2,x\n" * 9, "row 2: 'kg' is not a number"),
        ("a,b\n1,inf\n2,3\n", "infinite"),
        ('[{"a": 1}]', "JSON"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected Excel"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "a.csv, b.csv"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (workbook([["a", "b"], [1, 2]], [["c", "d"], [3, 4]]), "several tables"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_for_sure_is_refused_with_the_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(content)


def test_limits_are_stated(monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(workbooks, "MAX_CELLS", 1000)
    large = b"a,b\n" + b"1,2\n" * 300_000
    for content in (large, zipped({"a.csv": large})):
        with pytest.raises(Unreadable, match="limit of 1 MB"):
            read(content)
    with pytest.raises(Unreadable, match="1,000 cells"):
        read(workbook([{"A": 1, "XFD": 2}]))


def test_codes_and_categories_are_not_taken_for_damaged_numbers():
    table = read("zip,children,disorder\n" + "00123,1,None\n04567,2,Apnoea\n12345,3+,None\n" * 10)
    assert [cells[:3] for cells in table.values()] == [
        ["00123", "04567", "12345"],
        ["1", "2", "3+"],
        ["None", "Apnoea", "None"],
    ]


def test_a_category_has_one_spelling_unless_case_is_all_that_tells_codes_apart():
    table = read("sex,genes\n" + "male,AA\nmale,Aa\n" * 3 + "Male.,aa\n")
    assert (set(table["sex"]), set(table["genes"])) == ({"male"}, {"AA", "Aa", "aa"})


@pytest.mark.parametrize("top", ["", "A title\n\n", "old,names\n"])
def test_given_names_serve_with_or_without_a_header(top):
    assert read(top + "1,x\n2,y\n", columns=["a", "b"]) == {"a": [1, 2], "b": ["x", "y"]}


def test_given_names_must_match_the_table():
    with pytest.raises(Unreadable, match="names 3 columns, but the table has 2"):
        read("1,2\n3,4\n", columns=["a", "b", "c"])


def test_text_stays_as_typed():
    assert read("id,name,section\n000123, NA ,\n", as_text=True) == {
        "id": ["000123"],
        "name": ["NA"],
        "section": [""],
    }
    assert read("username\nann\n\nbob\n", as_text=True) == {"username": ["ann", "bob"]}
    assert read("Class list\n\nEmail\na@b.c\n", as_text=True, expect=["email"]) == {"Email": ["a@b.c"]}


@given(
    st.lists(
        st.tuples(st.integers(-(10**6), 10**6), st.text('ab ,;\t"\né', max_size=8), st.floats(-1e6, 1e6)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_wrote_comes_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("count", "note", "dose"), *rows])
    table = read(text.getvalue(), as_text=True)
    assert list(zip(*table.values(), strict=True)) == [
        tuple(str(cell).strip() for cell in row) for row in rows
    ]


@given(st.text('a1.,;" \n-/', max_size=40), st.booleans())
def test_any_text_gives_rows_or_a_message(text, as_text):
    with contextlib.suppress(Unreadable):
        assert len(read_table(text.encode(), "table.csv", as_text=as_text))


def test_public_data_sets_read_as_their_authors_meant(samples):
    def sample(name, **options):
        return read_table((samples / "datasets" / name).read_bytes(), name, **options)

    tumours = sample("wdbc_kaggle_data.csv")
    assert (tumours.shape, (tumours["diagnosis"] == "M").sum()) == ((569, 32), 212)
    heart = sample("processed.cleveland.data", columns=list("abcdefghijklmn"))
    assert (heart.select_dtypes("number").shape, heart.isna().sum().sum()) == ((303, 14), 6)
    with pytest.raises(Unreadable, match=r"data\.columns"):
        sample("processed.cleveland.data")
    assert sample("winequality-red.csv").select_dtypes("number").shape == (1599, 12)
    penguins = sample("penguins.csv")
    assert (len(penguins), penguins["species"].nunique(), penguins["sex"].isna().sum()) == (344, 3, 11)


def test_rosters_keep_their_own_header(samples):
    for path in (samples / "rosters").glob("*.csv"):
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        table = read_table(path.read_bytes(), path.name, as_text=True)
        assert (list(table), len(table)) == (header, len(rows))
