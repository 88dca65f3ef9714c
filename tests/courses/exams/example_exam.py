"""The example course with a midterm that holds code."""

from tests.courses.example import FILES
from tests.courses.gradebook.pages import course_with

STARTER = "def gini(counts):\n    return 0.0\n"
# Right for two classes only, which is three of the four cases.
TWO_CLASSES = "def gini(counts):\n    share = counts[0] / sum(counts)\n    return 2 * share * (1 - share)\n"
FUNCTION = "exercises/exam-function/exercise.yaml"
MODEL = FILES["exercises/irises/solution.py"]
_PAPER = "- exam-count\n      - exam-first\n      - {pool: [exam-gini, exam-entropy], draw: 1}\n"


def with_code(*swaps, paper="exam-first, exam-function", more=""):
    """Return the changed files. `exam-first` is worth 1 point, `exam-function` 8 and `exam-model` 5."""
    files = course_with(f"exercises:\n      {_PAPER}", f"exercises: [{paper}]\n", *swaps, more=more)
    copies = {"gini-function": "exam-function"} | ({"irises": "exam-model"} if "exam-model" in paper else {})
    for old, new in copies.items():
        files |= {path.replace(old, new): text for path, text in FILES.items() if f"/{old}/" in path}
    if model := files.get("exercises/exam-model/exercise.yaml"):
        files["exercises/exam-model/exercise.yaml"] = model.replace("sklearn: iris", "sklearn: wine")
    return files | {"exercises/exam-function/starter.py": STARTER}


def work_of(person, slug="exam-function"):
    return person.member.works.get(exercise__slug=slug, item__isnull=False)


def type_code(person, source, slug="exam-function", typed_at=0, **request):
    work = work_of(person, slug)
    change = {work.pk: {"source": [source, typed_at]}}
    return person.client.post("/drafts/", change, "application/json", **request).json()["works"][str(work.pk)]
