"""Lessons and the staff's routine tasks, by command and by page, at a usual size and ten times that."""

from benchmarks.banks import gift
from benchmarks.measuring import (
    Pages,
    against_bare_view,
    growth,
    new_site,
    seconds,
    sessions,
    typical,
    write_course,
)
from tests.sites import PASSWORD, Site, eventually

SECTION = """## Part {n}

A node with shares $p_j$ has impurity $1 - \\sum_j p_j^2$. {prose}

```python run
print({n})
```

::: exercise q{n}
:::
"""
QUESTION = "kind: number\ntitle: Question {n}\nprompt: What is {n} and a half?\nanswer: {n}.5"


def course(scale):
    numbers, prose = range(4 * scale), "Trees split their rows by one feature at a time. " * 50
    return {
        "course.yaml": "slug: c\ntitle: C\nlessons: [long]",
        "lessons/long.md": "# A lesson\n\n" + "\n".join(SECTION.format(n=n, prose=prose) for n in numbers),
        **{f"exercises/q{n}/exercise.yaml": QUESTION.format(n=n) for n in numbers},
    }


def roster(prefix, scale):
    return "username,name\n" + "".join(f"{prefix}{n},Test {prefix} {n}\n" for n in range(100 * scale))


def by_command(site, scale):
    folder, backup = write_course(site.folder / "course", course(scale)), site.folder / "backup"
    write_course(site.folder, {"class.csv": roster("student", scale), "bank.gift": gift(50 * scale)})
    commands = {
        "check": ["check", folder],
        "grade --answer": ["grade", folder / "exercises/q1", "--answer", "1.5"],
        "load": ["load", folder],
        "import": ["import", "bank.gift", "--into", folder],
        "roster": ["roster", "c", "class.csv"],
        "grades": ["grades", "c", "--format", "csv"],
        "export": ["export", "c", "exported"],
        "backup": ["backup", backup],
    }
    site.script("")
    for name, words in commands.items():
        yield f"`foldwise {name}`", seconds(lambda words=words: site.run(*words))
    (empty := site.folder / "empty").mkdir()
    yield "`foldwise restore`", seconds(lambda: Site(empty).run("restore", backup))


def by_page(site, scale):
    pages, home = Pages(site.port, *sessions(site, "teacher")), "/courses/c/"
    lesson = {"text:lessons/long.md": course(scale)["lessons/long.md"] + "\nOne more line.\n"}
    paths = {
        "A lesson": "lessons/long/",
        "Search": "search/?q=split",
        "Practice": "practice/",
        "People": "people/",
        "The editor's overview": "edit/",
        "A lesson in the editor": "edit/lessons/long/",
        "Exporting a course": "edit/zip/",
        "Exporting grades": "gradebook/export.csv",
    }
    for name, path in paths.items():
        yield name, typical(lambda path=path: pages.get(home + path))
    yield (
        "A lesson's live preview",
        typical(lambda: pages.post(f"{home}edit/lessons/long/as-typed/", **lesson), 5),
    )

    def enrol():
        sheet = ("class.csv", roster("pupil", scale))
        preview = pages.send_form(f"{home}people/import/", "file", file=sheet)
        pages.send_form(home, "sheet", preview)

    def publish():
        pages.send_form(f"{home}edit/publish/", "unit")
        progress = pages.went_to
        assert "<h1>Published" in eventually(
            lambda: "<h1>Checking" not in (page := pages.get(progress)) and page
        )

    def sign_in():
        visitor = Pages(site.port)
        visitor.post("/accounts/login/", login="teacher", password=PASSWORD)
        assert visitor.went_to == "/"

    tasks = {
        "Saving a lesson": lambda: pages.send_form(f"{home}edit/lessons/long/", *lesson, **lesson),
        "Importing a bank": lambda: pages.send_form(
            f"{home}edit/import/", "bank", bank=("bank.gift", gift(50 * scale))
        ),
        "Publishing both": publish,
        "Importing a roster": enrol,
        "Signing in": sign_in,
    }
    for name, task in tasks.items():
        yield name, seconds(task)
    assert "pupil7," in pages.get(f"{home}gradebook/export.csv")
    assert "One more line." in pages.get(f"{home}lessons/long/")


def times(scale):
    with new_site() as site:
        found = dict(by_command(site, scale))
        site.enrol("c", "teacher", role="instructor")
        with site.serving():
            return found | {f"{name} (page)": taken for name, taken in by_page(site, scale)}


def run():
    usual, large = times(1), times(10)
    yield against_bare_view("A lesson of 2,000 words with four questions", usual["A lesson (page)"])
    yield from growth(usual, large)
