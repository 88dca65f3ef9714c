from pathlib import Path

import pytest

from tests.sites import Site

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    "race",
    [
        "extra_time_during_a_publication",
        "a_page_view_and_a_close_during_a_publication",
        "a_publication_during_rescoring",
        "a_hand_in_while_staff_split_the_group",
    ],
)
def test_both_succeed_however_they_interleave(postgres, tmp_path, race):
    site = Site(tmp_path, database_url=postgres.new_database())
    interleavings = site.script(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from django.test.utils import setup_test_environment; setup_test_environment()\n"
        f"from tests.courses.marks import races; races.main({race!r})"
    )
    assert int(interleavings) > 8
