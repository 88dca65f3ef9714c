from playwright.sync_api import expect

STUDENTS_OWN = """from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

def train(X, y):
    return LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(X, y)
"""


def test_from_a_table_of_wines_to_an_exercise_that_a_student_passes(site, visit, samples, tmp_path):
    (tmp_path / "course.yaml").write_text("slug: cellar\ntitle: Cellar\n")
    site.run("load", tmp_path)
    site.enrol("cellar", "cellar-instructor", role="instructor")
    [token] = site.enrol("cellar", "cellar-student")

    page = visit(site, "cellar-instructor")
    page.goto("/courses/cellar/edit/wizard/")
    page.get_by_label("Table", exact=True).set_input_files(samples / "datasets/winequality-red.csv")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("1,599 rows and 12 columns. 240 rows repeat another")).to_be_visible()
    page.get_by_label("At least some value").check()
    page.get_by_label("Positive from").fill("7")
    expect(page.get_by_role("row", name="7 or more")).to_contain_text("217")
    page.get_by_role("button", name="Try models").click()

    expect(page.get_by_role("heading", name="Set the goals")).to_be_visible(timeout=180_000)
    expect(page.locator("#spread-auc circle")).to_have_count(7 * 20)
    # Every run has a split of its own, so the goals are eased until luck cannot matter.
    page.get_by_role("group", name="Balanced accuracy").get_by_label("At least").fill("0.6")
    page.get_by_label("Threshold for AUC").fill("0.7")
    expect(page.locator("#spread-auc tr", has_text="Nearest neighbours")).to_contain_text("20/20")
    expect(page.locator("#passes tr", has_text="Linear model")).to_contain_text("20/20")
    page.get_by_label("Title").fill("Good wine")
    page.get_by_role("button", name="Save and go to publishing").click()
    page.get_by_role("button", name="Check and publish").click()
    expect(page.get_by_role("heading", name="Published", exact=True)).to_be_visible()

    result = site.client(token).graded("cellar/good-wine/good-wine", STUDENTS_OWN)
    assert result["provisional_score"] == result["max_score"] == 10
