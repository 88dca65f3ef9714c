from tests.cast import Person
from tests.courses.example import GINI, TREE
from tests.courses.gradebook.pages import MARKS, answer, said
from tests.courses.insight.pages import INSIGHT, about, rows

# The training rows are more than half of all, so this fails only on the hidden ones and spends an attempt.
CRASHES_ON_HIDDEN_ROWS = """from sklearn.dummy import DummyClassifier
class Fragile(DummyClassifier):
    def predict(self, X):
        assert len(X) == self.rows
        return super().predict(X)
def train(X, y):
    model = Fragile().fit(X, y)
    model.rows = len(X)
    return model
"""


def test_a_crash_is_a_failed_first_try(student, instructor, graded):
    assert graded(student, "trees/gini-function", "1 / 0\ndef gini(counts): 1 / 0")["verdict"] != "invalid"
    assert graded(student, "trees/tumours", "def train(X, y): 1 / 0")["verdict"] == "error"
    graded(student, "trees/gini-function", GINI)
    assert "First try 0% In the end 100%" in said(instructor, about("trees/gini-function"))
    assert "First try 0% In the end 0%" in said(instructor, about("trees/tumours"))


def test_a_student_whose_code_never_runs_is_listed_as_stuck(student, instructor, graded):
    for number in range(6):
        assert graded(student, "own-pace/irises", f"def train(X, y) {number}")["verdict"] != "graded"
    assert "6 times, and has under half its marks" in said(instructor, INSIGHT)


def test_an_attempt_spent_on_a_crash_counts_in_the_running_total(student, graded):
    answer(student, "trees/gini-by-hand", answer="0.444")
    assert "Total so far 100%" in said(student, MARKS)
    assert graded(student, "trees/tumours", CRASHES_ON_HIDDEN_ROWS)["verdict"] == "error"
    assert "Total so far 9.09%" in said(student, MARKS)


def test_a_mark_is_the_same_figure_on_every_page(student):
    answer(student, "trees/gini-by-hand", answer="0.444")
    for page in MARKS, f"{MARKS}trees/", "trees", "/courses/example/":
        assert "1 / 19" in said(student, page)
    assert "1 of its 19 points count so far" in said(student, MARKS)


def test_a_submissions_row_shows_its_holdout_mark_once_that_is_open(student, graded, at):
    result = graded(student, "trees/tumours", TREE.format(depth=1))
    at("2099-02-02 10:00")
    listed = said(student, "trees/tumours").partition("Your submissions")[2]
    assert f"{round(student.result(result['id'])['score'], 2):g} / 10 on the holdout" in listed
    assert "provisional" not in listed


def test_the_exercises_sort_by_a_column(student, instructor, graded):
    answer(student, "trees/gini-by-hand", answer="0.444")
    graded(student, "trees/gini-function", "def gini(counts): return 9")
    order = list(rows(instructor.page(f"{about('trees')}?sort=first")))
    assert order[:2] == ["Gini as a function", "Gini by hand"]


def test_a_student_who_has_just_joined_has_not_stalled(student, classmate, instructor, course, at):
    at("2099-02-01 12:00")
    student.work("trees/gini-by-hand"), classmate.work("trees/gini-by-hand")
    Person("newcomer", course)
    assert "newcomer" not in said(instructor, INSIGHT)
    at("2099-02-09 12:00")
    answer(student, "later/node-gini", answer="0"), answer(classmate, "later/node-gini", answer="0")
    assert "Test newcomer Has never opened" in said(instructor, INSIGHT)
