"""The gradebook at the end of a simulated term of 1,000 students, and a regrade of 400 models."""

import json
import random
import re
import time
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.measuring import (
    Pages,
    Row,
    against_bare_view,
    new_site,
    seconds,
    sessions,
    typical,
    wait_until_idle,
    write_course,
)
from tests.courses.example import FILES, TREE, edited

STUDENTS, ASSIGNMENTS, MODELS = 1000, 50, 400
# Every assignment has three exercises, and each student tries the first twice: 200,000 submissions.
ATTEMPTS = (2, 1, 1)
FIRST_DUE = datetime(2025, 1, 10, 23, 59, tzinfo=UTC)
BOOK = "/courses/term/gradebook/"
PAGES = {
    "The gradebook": BOOK,
    "The gradebook, sorted by total": f"{BOOK}?sort=_total",
    "Its export, plain": f"{BOOK}export.csv",
    "Its export, for Canvas": f"{BOOK}export.csv?format=canvas",
}
STUDENTS_PAGES = {
    "A student's marks": "/courses/term/marks/",
    "A student's course page": "/courses/term/",
    "A student's assignment page": "/courses/term/assignments/a1/",
}
ROOT = Path(__file__).parent.parent


def term_files():
    """Return a course's files. Of every ten assignments, one is an exam and two end in a model."""
    files, lines = {}, []
    for number in range(ASSIGNMENTS):
        slugs = [f"q{number}-{place}" for place in range(len(ATTEMPTS))]
        slugs[-1] = f"model{number}" if number % 5 == 3 else slugs[-1]
        for slug in slugs:
            question = f"kind: number\ntitle: {slug}\nprompt: One?\nanswer: 1\npoints: {2 + number % 4}"
            files[f"exercises/{slug}/exercise.yaml"] = question
        if number % 5 == 3:
            rng = random.Random(number)
            rows = [f"{rng.gauss(3 * (row % 2), 1)},{'ab'[row % 2]}" for row in range(200)]
            files[f"datasets/{number}.csv"] = "\n".join(["x,y", *rows])
            files[f"exercises/{slugs[-1]}/solution.py"] = TREE.format(depth=1)
            files[f"exercises/{slugs[-1]}/exercise.yaml"] = (
                f"kind: model\ntitle: Model\nprompt: Fit.\n"
                f"data: {{file: datasets/{number}.csv, target: y, positive: a}}\n"
                "criteria: [{metric: accuracy, at_least: 0.7, points: 5}]"
            )
        rules = "kind: exam, minutes: 30" if number % 10 == 9 else "late: [{days: 2, penalty: 0.2}]"
        due = f"{FIRST_DUE + timedelta(days=2 * number):%F}"
        lines.append(f"- {{slug: a{number}, title: Week {number}, due: {due}, {rules}, exercises: {slugs}}}")
    grading = (
        "{categories: {homework: {weight: 60, drop_lowest: 3}, exam: {weight: 40}}, letters: {A: 90, B: 0}}"
    )
    head = ["slug: term", "title: Term", "late_days: 5", f"grading: {grading}", "assignments:"]
    return files | {"course.yaml": "\n".join(head + lines)}


def fill(first, last):
    """Enrol these students with a term's work. It runs in the site's own process."""
    from django.db import transaction

    from courses.models import Attempt, Course, Extension, Member, Override, Sitting, User, Work
    from courses.policy.outline import outline_of
    from exercises.models import Submission

    course = Course.objects.get(slug="term")
    outline = outline_of(course)
    assignments = list(outline.assignments.values())
    for number in range(first, last):
        rng = random.Random(number)
        with transaction.atomic():
            user = User.objects.create(username=f"student-{number}", name=f"Simulated student {number}")
            member = Member.objects.create(
                course=course, user=user, section=f"Section {number % 8}", identity={"canvas_id": str(number)}
            )
            works = Work.objects.bulk_create(
                Work(
                    member=member,
                    exercise=item.exercise,
                    item=item,
                    used=ATTEMPTS[item.position],
                    late_days=rng.random() < 0.02,
                    provisional=rng.random(),
                    share=rng.random(),
                    holdout_opened_at=item.assignment.due if item.exercise.data_id else None,
                )
                for item in outline.items.values()
            )
            tries = [work for work in works for _ in range(work.used)]
            sent = Submission.objects.bulk_create(
                Submission(
                    owner=user.owner,
                    version_id=work.exercise.version_id,
                    received_at=FIRST_DUE,
                    verdict="graded",
                )
                for work in tries
            )
            Attempt.objects.bulk_create(
                Attempt(submission=each, work=work, received_at=FIRST_DUE, counts=True, verdict="graded")
                for each, work in zip(sent, tries, strict=True)
            )
            Sitting.objects.bulk_create(
                Sitting(
                    member=member,
                    assignment=exam,
                    started_at=exam.due,
                    ends_at=exam.due,
                    handed_in_at=exam.due,
                    marks_released_at=exam.due,
                )
                for exam in assignments
                if exam.kind == "exam"
            )
            extended, excused = rng.sample(assignments, 2)
            due = extended.due + timedelta(days=3)
            Extension.objects.create(member=member, assignment=extended, due=due, after_opening=False)
            Override.objects.create(member=member, assignment=excused, excused=True, reason="Simulated")


def print_query_counts():
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from courses.models import User

    counts = {}
    for username, pages in (("teacher", PAGES), ("student-0", STUDENTS_PAGES)):
        client = Client(headers={"Host": "127.0.0.1"})
        client.force_login(User.objects.get(username=username))
        for what, url in pages.items():
            client.get(url)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
                counts[what] = len(queries)
    print(json.dumps(counts))


def print_previews():
    """Print the seconds that a publication's preview takes once its files are checked, and whom it lists."""
    from courses.marks.previews import dry_run
    from courses.publishing.commit import check_for_site, commit
    from exercises.context import new_sandbox
    from tests.courses.competitions.example_competition import folder

    files = term_files()
    files["course.yaml"] = re.sub(r"- \{slug: a1,.*\n", "", files["course.yaml"])
    with new_sandbox() as sandbox:
        checked = check_for_site(folder(files), sandbox)
    preview = partial(dry_run, partial(commit, checked.course, checked.built))
    print(json.dumps([preview().people, typical(preview, 3)]))


def inside(site, call):
    return site.script(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\nfrom benchmarks import gradebook\ngradebook.{call}"
    )


def term(students):
    with new_site() as site:
        site.run("load", write_course(site.folder / "course", term_files()))
        site.enrol("term", "teacher", role="instructor")
        few = json.loads(inside(site, "fill(0, 10); gradebook.print_query_counts()"))
        many = json.loads(inside(site, f"fill(10, {students}); gradebook.print_query_counts()"))
        for what, count in many.items():
            yield Row(f"{what}, {students:,} students", count, "queries", few[what], "10 students", at_most=1)
        teacher, student = sessions(site, "teacher", "student-0")

        def cost(session, url, times):
            # A connection of its own, as the server closes one that has been idle.
            return typical(partial(Pages(site.port, session).get, url), times)

        with site.serving("--workers", 0):
            for what, url in PAGES.items():
                yield Row(f"{what}, {students:,} students", cost(teacher, url, 5), at_most=1)
            for what, url in STUDENTS_PAGES.items():
                yield against_bare_view(f"{what}, {ASSIGNMENTS} assignments", cost(student, url, 101))
            everyone = {"sections": [f"Section {number}" for number in range(8)], "day": "2025-01-20"}

            def preview_extension():
                page = Pages(site.port, teacher).post(f"{BOOK}time/a1/", **everyone)
                assert f"affects {students} people" in page

            yield Row(
                f"Preview of an extension, {students:,} students", typical(preview_extension, 3), at_most=2
            )
        people, taken = json.loads(inside(site, "print_previews()"))
        yield Row(f"Preview of removing homework, {people:,} students", taken, at_most=2)


def regrade(models):
    with new_site() as site:
        site.run("load", folder := write_course(site.folder / "course", FILES))
        site.enrol("example", "teacher", role="instructor")
        tokens = site.enrol("example", *(f"student-{number}" for number in range(models)))
        [key] = sessions(site, "teacher")
        with site.serving():
            for number, token in enumerate(tokens):
                site.client(token).send("example/trees/tumours", TREE.format(depth=1 + number % 5))
            wait_until_idle(site)
            mended = edited("exercises/tumours/exercise.yaml", "at_least: 0.9,", "at_least: 0.93,")
            site.run("load", write_course(folder, mended))
            wait_until_idle(site)
            pages, home = Pages(site.port, key), "/courses/example/gradebook/regrades/"
            item = re.search(r'name="item" value="(\d+)"', pages.get(home))[1]

            def finished(url):
                while "<progress" in pages.part(url):
                    time.sleep(0.25)

            def preview_and_apply():
                pages.post(f"{home}preview/", item=item)
                finished(url := pages.went_to)
                pages.send_form(url, "reason", reason="A higher threshold")
                assert f"Applied to {models} students" in pages.get(url)

            yield Row(
                f"Previewing and applying a regrade of {models} models",
                seconds(preview_and_apply),
                at_most=30,
            )


def run(students=STUDENTS, models=MODELS):
    yield from term(students)
    yield from regrade(models)
