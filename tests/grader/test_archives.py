import zipfile

import pytest

from grader.archives import read_zip
from grader.results import Unreadable
from tests.zips import zipped


def test_folders_and_litter_are_left_out():
    files = {"a/": "", "a/b.csv": "x", "__MACOSX/a/._b.csv": "y", ".DS_Store": "z"}
    assert read_zip(zipped(files)) == {"a/b.csv": b"x"}


@pytest.mark.parametrize("name", ["../a", "/a", "a/../../b", "C:\\a", "..\\a"])
def test_a_path_that_leaves_the_zip_is_refused(name):
    with pytest.raises(Unreadable, match="outside"):
        read_zip(zipped({name: "x"}))


def test_limits_are_stated():
    content = zipped({"a": "0" * 1_500_000, "b": "0" * 1_500_000})
    with pytest.raises(Unreadable, match="limit of 2 MB"):
        read_zip(content, max_bytes=2_000_000)
    with pytest.raises(Unreadable, match="limit is 1"):
        read_zip(content, max_entries=1)


def test_an_understated_size_does_not_get_past_the_limit():
    content = zipped({"a": "0" * 100_000}).replace((100_000).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    with pytest.raises(Unreadable, match="damaged"):
        read_zip(content, max_bytes=1000)


def test_a_cut_off_or_unusual_zip_is_explained():
    with pytest.raises(Unreadable, match="damaged"):
        read_zip(zipped({"a": "x"})[:-10])
    with pytest.raises(Unreadable, match="compression"):
        read_zip(zipped({"a": "x"}, zipfile.ZIP_BZIP2))
