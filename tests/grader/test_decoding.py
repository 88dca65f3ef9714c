import pytest

from grader.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë,Béta", "é", "name\nJosé Müller", "a\nŠ€", "“½” °C", ""])
def test_short_western_files_read_right(text, encoding):
    assert decode(text.encode(encoding)) == text
