"""Lessons and the commands of a term, at a usual size and ten times that."""

from benchmarks.measuring import (
    Pages,
    Row,
    against_bare_view,
    new_site,
    seconds,
    sessions,
    typical,
    write_course,
)
from tests.sites import Site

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
        "class.csv": "username,name\n" + "".join(f"s{n},Test Student {n}\n" for n in range(100 * scale)),
    }


def times(scale):
    with new_site() as site:
        folder, backup = write_course(site.folder / "course", course(scale)), site.folder / "backup"
        commands = {
            "check": ["check", folder],
            "grade --answer": ["grade", folder / "exercises/q1", "--answer", "1.5"],
            "load": ["load", folder],
            "roster": ["roster", "c", folder / "class.csv"],
            "grades": ["grades", "c", "--format", "csv"],
            "export": ["export", "c", site.folder / "exported"],
            "backup": ["backup", backup],
        }
        site.script("")
        found = {
            f"`foldwise {name}`": seconds(lambda each=each: site.run(*each))
            for name, each in commands.items()
        }
        (empty := site.folder / "empty").mkdir()
        found["`foldwise restore`"] = seconds(lambda: Site(empty).run("restore", backup))
        site.enrol("c", "teacher", role="instructor")
        with site.serving("--workers", 0):
            pages = Pages(site.port, *sessions(site, "teacher"))
            paths = {
                "lesson": "lessons/long/",
                "search": "search/?q=split",
                "practice": "practice/",
                "People": "people/",
            }
            for name, path in paths.items():
                found[f"The {name} page"] = typical(lambda path=path: pages.get(f"/courses/c/{path}"))
        return found


def run():
    usual, large = times(1), times(10)
    yield against_bare_view("A lesson of 2,000 words with four questions", usual["The lesson page"])
    for name, taken in large.items():
        yield Row(
            f"{name}, ten times the size", taken, floor=usual[name], floor_name="usual size", at_most=10
        )
