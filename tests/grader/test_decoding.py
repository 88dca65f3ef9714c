import pytest

from grader.decoding import decode
from grader.results import Unreadable


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë,Béta", "é", "name\nJosé Müller", "a\nŠ€", "“½” °C", "x = '±0.5 µg'"])
def test_short_western_files_read_right(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf"])
def test_an_empty_file_is_empty_text(content):
    assert decode(content) == ""


def test_what_is_not_text_is_refused():
    with pytest.raises(Unreadable, match="not text"):
        decode(bytes(range(256)) * 4)
