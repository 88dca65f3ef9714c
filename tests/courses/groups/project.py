"""A course with group homework, and what its users do about groups."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from courses.publishing.commit import publish
from tests.cast import preview_key
from tests.courses.competitions.example_competition import LOGISTIC, answers, folder, table
from tests.courses.gradebook.pages import BOOK, post, row_of, text

ROWS = table(60, 60, seed=1)
PROJECT = "/courses/example/assignments/project/"
COURSE = """slug: example
title: Groups
timezone: America/New_York
late_days: 2
assignments:
  - {slug: project, title: Project, team_size: 2, due: 2099-02-01, attempts: 3,
     late: [{days: 3, penalty: 0.5}], exercises: [sum, why, fit]}
  - {slug: solo, title: Solo, due: 2099-01-20, late: [{days: 30, penalty: 0.5}], exercises: [again]}
"""
NUMBER = "kind: number\ntitle: {title}\nprompt: One and one?\npoints: 4\nanswer: {answer}\nsolution: Count."
MODEL = (
    "kind: model\ntitle: Fit\nprompt: Predict.\naccepts: [code, predictions]\n"
    "data: {file: rows.csv, id: id, target: ill, positive: 1}\nsplit: {column: part}\n"
    "criteria: [{metric: accuracy, at_least: 0.68, points: 10}]"
)


def files(*swaps, answer=2):
    """Return the course's files, with pairs of old and new text swapped in course.yaml."""
    course = COURSE
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in course
        course = course.replace(old, new)
    model = {"exercise.yaml": MODEL, "solution.py": LOGISTIC, "starter.py": "def train(X, y): ..."}
    return {
        "course.yaml": course,
        "rows.csv": ROWS.to_csv(index=False),
        "exercises/sum/exercise.yaml": NUMBER.format(title="Sum", answer=answer),
        "exercises/again/exercise.yaml": NUMBER.format(title="Again", answer=2),
        "exercises/why/exercise.yaml": "kind: essay\ntitle: Why\nprompt: Say why.\npoints: 6",
        **{
            f"exercises/{slug}/{name}": content
            for slug in ("fit", "refit")
            for name, content in model.items()
        },
    }


def publish_project(sandbox, *swaps, **settings):
    return publish(folder(files(*swaps, **settings)), sandbox)


def invitation(person):
    if "?invitation=" not in person.page(f"{PROJECT}group/"):
        post(person, f"{PROJECT}group/", action="invite")
    return re.search(r"\?invitation=(\w+)", person.page(f"{PROJECT}group/"))[1]


def join(person, host):
    return post(person, f"{PROJECT}group/", action="join", invitation=invitation(host))


def leave(person):
    return post(person, f"{PROJECT}group/", action="leave")


def move(instructor, person, group):
    """Return the words of a refusal, or "" once the move is made."""
    response = instructor.client.post(f"{PROJECT}groups/{person.member.pk}/", {"group": group})
    return "" if response.status_code == 302 else text(response.text)


def upload(instructor, content, name="groups.csv"):
    """Return the page that follows a sheet, and a function that confirms it."""
    instructor.client.confirms = False
    response = instructor.client.post(
        f"{PROJECT}groups/sheet/", {"file": SimpleUploadedFile(name, content.encode())}
    )
    instructor.client.confirms = True

    def confirm():
        sheet = re.search(r'name="sheet" value="([^"]+)"', response.text)[1]
        post(instructor, f"{PROJECT}groups/sheet/", sheet=sheet, _confirmed=preview_key(response))

    return text(response.text), confirm


def groups(staff):
    """Return the groups in the staff's download, each as its members' usernames."""
    found = {}
    for line in staff.client.get(f"{PROJECT}groups/sheet/").text.splitlines()[1:]:
        username, *_, group = line.split(",")
        if group:
            found.setdefault(group, []).append(username)
    return found


def predictions(test, holdout):
    return answers(test, holdout, rows=ROWS).to_csv(index=False)


def marks(instructor, *people, title="Project"):
    return [float(cell) if (cell := row_of(person, instructor)[title]) else None for person in people]


def extend(staff, person, day, **fields):
    post(staff, f"{BOOK}time/project/", students=person.user.username, day=day, **fields)
