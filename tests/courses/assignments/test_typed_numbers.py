"""What students really type, on the page and on the command line."""

import json

import pytest
from click.testing import CliRunner

from courses.publishing.commit import publish
from foldwise.cli import main
from tests.cast import Person
from tests.courses.example import FILES as EXAMPLE_FILES
from tests.courses.example import example

KEYS = {
    "gini": "answer: 0.444444444\ndecimals: 3",
    "negative": "answer: -0.42\ndecimals: 2",
    "eighths": "answer: 0.875\ndecimals: 3",
    "quarters": "answer: 0.75\ndecimals: 2",
    "large": "answer: 1234.5\ndecimals: 1",
    "fraction": "answer: 2.5\ndecimals: 1",
    "whole": "answer: 1024",
    "gain": "answer: 0.16853\ndecimals: 3\nsteps: 3",
    "share": "answer: 0.85\ndecimals: 2",
    "halfway": "answer: 0.625\ndecimals: 2",
}
RIGHT = {
    "gini": ["0.444", ".444", "4/9", "44.4%", "4.44e-1", "1 - (2/6)^2 - (4/6)^2", "0,444"],
    "negative": ["\u22120.42"],
    "eighths": ["0.875\u202c"],
    "quarters": ["0,75"],
    "large": ["1,234.5"],
    "whole": ["1,024"],
    "gain": ["0.168"],
    "halfway": ["0.62", "0.63"],
}
ROWS = [
    *((key, typed, "graded", 1, "Read as") for key, answers in RIGHT.items() for typed in answers),
    ("fraction", "2,500", "invalid", 0, "2.500 or 2500"),
    ("share", "85", "graded", 0, "scale"),
    ("gini", "44", "graded", 0, "scale"),
    ("halfway", "0.64", "graded", 0, "Read as 0.64"),
    *(("gini", typed, "invalid", 0, "") for typed in ("1/0", "nan", "", "about a half")),
]
FILES = {
    f"exercises/{slug}/exercise.yaml": f"kind: number\ntitle: T\nprompt: P\n{key}"
    for slug, key in KEYS.items()
}
FILES["course.yaml"] = f"slug: typed\ntitle: T\nassignments: [{{slug: a, title: A, exercises: {list(KEYS)}}}]"


@pytest.mark.parametrize(("key", "typed", "verdict", "score", "says"), ROWS)
def test_through_the_command(tmp_path, key, typed, verdict, score, says):
    for path in ("course.yaml", f"exercises/{key}/exercise.yaml"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(FILES[path])
    done = CliRunner().invoke(main, ["grade", str(tmp_path / "exercises" / key), "--answer", typed, "--json"])
    result = json.loads(done.output)
    assert (done.exit_code, result["verdict"], result["score"]) == (0, verdict, score)
    assert says in result["message"]


@pytest.mark.thorough
def test_on_the_page(db, sandbox):
    course = publish(example(dict.fromkeys(EXAMPLE_FILES) | FILES), sandbox)
    for number, (key, typed, verdict, score, says) in enumerate(ROWS):
        person = Person(f"typist-{number}", course)
        work = person.work(f"a/{key}")
        card = person.press(f"/work/{work.pk}/answer/", answer=typed).content.decode()
        work.refresh_from_db()
        assert (work.used, work.share or 0) == (verdict == "graded", score), typed
        assert says in card
