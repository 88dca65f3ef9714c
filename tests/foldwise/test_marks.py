"""`foldwise marks`, on a site of its own."""

import pytest

from tests.sites import Site

COURSE = "slug: ml\ntitle: ML\nassignments: [{slug: viva, kind: external, title: Viva, points: 10}]"


@pytest.mark.thorough
def test_a_sheet_is_imported_whole_or_not_at_all(tmp_path):
    site, sheet = Site(tmp_path), tmp_path / "viva.csv"
    (tmp_path / "ml").mkdir()
    (tmp_path / "ml/course.yaml").write_text(COURSE)
    site.run("load", "ml")
    site.enrol("ml", "one", "two", "three")

    sheet.write_text("username,mark\none,9\nfour,7\n")
    refused = site.run("marks", "ml", "viva", sheet, check=False)
    assert (refused.returncode, "Nobody here is “four”" in refused.stderr) == (1, True)
    sheet.write_text("username,mark\nthree,1\n")
    assert "three: Viva" in site.run("marks", "ml", "viva", sheet, "--dry-run").stdout
    sheet.write_text("username,mark\ntwo,7.5\n")
    assert "no mark, whose totals leave it out: 2" in site.run("marks", "ml", "viva", sheet).stdout
    rows = [line.split(",") for line in site.run("grades", "ml").stdout.splitlines()[1:]]
    assert {row[0]: row[5:7] for row in rows} == {"one": ["", ""], "two": ["7.5", "75.0"], "three": ["", ""]}
