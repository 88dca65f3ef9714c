"""Files that are not plain separated text, rewritten as that: gzip, Parquet, ARFF and unusual quoting."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter

from grader.results import Unreadable

SAMPLE_LINES = 120
_SINGLE_QUOTED = re.compile(r"(?:^|(?<=[,;\t|])) *'((?:[^'\\\n]|\\.|'')*+)' *(?=[,;\t|]|$)", re.MULTILINE)
_DOUBLE_QUOTED = re.compile(r'(?:^|[,;\t|]) *"', re.MULTILINE)
_WELL_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_ARFF_START = re.compile(r"(?:[ \t]*(?:%.*)?\n)*+[ \t]*@relation\b", re.IGNORECASE)
_ARFF_NAME = re.compile(
    r"""^[ \t]*@attribute[ \t]+(?:'(.+?)'|"(.+?)"|([^\s{]+))""", re.IGNORECASE | re.MULTILINE
)


def gunzip(content: bytes, most: int) -> bytes:
    """Return at most `most` bytes and one more, by which the caller knows that there were too many."""
    try:
        with gzip.open(io.BytesIO(content)) as file:
            return file.read(most + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable("The gzip file is damaged or incomplete. Make it again.") from error


def parquet_text(content: bytes, most: int) -> str:
    """Return the table as CSV, of at most `most` characters."""
    from arro3.io import read_parquet, write_csv  # Large, and most tables are not Parquet.

    text = io.BytesIO()
    try:
        for batch in read_parquet(io.BytesIO(content), batch_size=1024):
            names = [name for name in batch.column_names if not name.startswith("__index_level_")]
            write_csv(batch.select(names), text, header=not text.tell())
            if text.tell() > most:
                break
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the Rust parser is no Exception.
        raise Unreadable(
            "The Parquet file is damaged, or has nested columns. Save the table as CSV."
        ) from error
    if text.tell() > most:
        raise Unreadable(f"The file expands to more than the limit of {most / 1e6:g} MB.")
    return text.getvalue().decode()


def with_standard_quotes(text: str) -> str:
    """Return text whose cells a CSV parser reads as they were meant. Its lines must end in a line feed."""
    if _ARFF_START.match(text):
        return _arff_text(text)
    head = text[:1_000_000].split("\n")[:SAMPLE_LINES]
    quoted = sum(bool(_SINGLE_QUOTED.search(line)) for line in head)
    if quoted * 2 > sum(map(bool, head)) and not any(map(_DOUBLE_QUOTED.search, head)):
        return _without_single_quotes(text)
    counts = [line.count("\t") for line in head if line]
    tabs, lines = Counter(counts).most_common(1)[0] if counts else (0, 0)
    is_tabbed = tabs and (counts[0] == tabs or lines > max(10, len(counts) / 2))
    return _with_literal_quotes(text, tabs) if is_tabbed and '"' in text else text


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _without_single_quotes(text: str) -> str:
    return _SINGLE_QUOTED.sub(lambda found: _quoted(re.sub(r"\\(.)|'(')", r"\1\2", found[1])), text)


def _with_literal_quotes(text: str, tabs: int) -> str:
    """Keep a quote in tab-separated text from swallowing the next line, where both are whole rows."""
    lines = text.rstrip("\n").split("\n")
    for index, line in enumerate(lines):
        if '"' in line and all(each.count("\t") == tabs for each in lines[index : index + 2]):
            lines[index] = "\t".join(
                _quoted(cell)
                if cell.lstrip()[:1] == '"' and not _WELL_QUOTED.fullmatch(cell.strip())
                else cell
                for cell in line.split("\t")
            )
    return "\n".join(lines) + "\n"


def _arff_text(text: str) -> str:
    header, *body = re.split(r"(?im)^[ \t]*@data\b.*\n?", text, maxsplit=1)
    names = ["".join(spellings) for spellings in _ARFF_NAME.findall(header)]
    if not (names and body):
        raise Unreadable("The ARFF file needs its @attribute lines and then @data.")
    rows = re.sub(r"(?m)^[ \t]*%.*", "", body[0])
    if rows.lstrip().startswith("{"):
        raise Unreadable("The ARFF file is in the sparse form. Save it in the dense form, or as CSV.")
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(names)
    # Empty lines keep each row's number as it is in the file.
    return "\n" * header.count("\n") + line.getvalue() + _without_single_quotes(rows)
