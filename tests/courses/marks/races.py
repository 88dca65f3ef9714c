"""Pairs of actions that run at once on PostgreSQL. Each function runs inside a site of its own.

One action is stopped after each of its locks and kinds of write in turn. The other then starts, and runs
until it ends or waits for a lock. Neither may fail.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from threading import Event

from django.db import connection
from django.utils import timezone

from courses.models import Assignment, Course, Sitting
from courses.models.competitions import Contest, Team
from courses.publishing.commit import check_for_site, commit, publish
from courses.tasks import TASKS
from exercises import queue
from exercises.context import new_sandbox
from exercises.models import Job
from tests.cast import Person, run_waiting_jobs
from tests.courses.competitions.example_competition import (
    CUP,
    ROWS,
    WITHIN_REACH,
    answers,
    files,
    folder,
    mended,
)
from tests.sites import eventually

LOCKS_OR_WRITES = re.compile(
    r'^(?:INSERT INTO|UPDATE|DELETE FROM) "\w+"|FROM "\w+"(?=.* FOR (?:NO KEY )?UPDATE)'
)
# These statements concern nothing that two actions share.
PRIVATE = re.compile("blob|revision|version|lesson|coursedata|session|sentform|courses_exercise|courses_item")


def run_together(first, second, stop_at):
    """Return False if `first` ended before its statement of that number."""
    stopped, resume, kinds = Event(), Event(), {}

    def stop_there(execute, sql, *rest):
        result = execute(sql, *rest)
        found = LOCKS_OR_WRITES.search(sql)
        is_shared = found and not PRIVATE.search(found[0])
        if is_shared and kinds.setdefault(found[0], len(kinds)) == stop_at and not stopped.is_set():
            stopped.set()
            assert resume.wait(60)
        return result

    def in_thread(action, wrapper=lambda execute, *rest: execute(*rest)):
        try:
            with connection.execute_wrapper(wrapper):
                action()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        one = pool.submit(in_thread, first, stop_there)
        eventually(lambda: stopped.is_set() or one.done())
        other = pool.submit(in_thread, second)
        eventually(lambda: other.done() or someone_waits_for_a_lock())
        resume.set()
        one.result(), other.result()
    return stopped.is_set()


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        return cursor.fetchone()


def in_every_order(prepare, check):
    """`prepare` returns the two actions afresh. Print how many ways they were interleaved."""
    runs = 0
    for order in (1, -1):
        for stop_at in count():
            was_stopped = run_together(*prepare()[::order], stop_at)
            check()
            runs += 1
            if not was_stopped:
                break
    print(runs)


def course_files(minutes=30, **options):
    texts = files(criterion=WITHIN_REACH, **options)
    texts["exercises/paper/exercise.yaml"] = texts["exercises/sum/exercise.yaml"]
    texts["course.yaml"] += (
        f"  - {{slug: exam, kind: exam, title: Exam, minutes: {minutes}, exercises: [paper]}}\n"
    )
    return folder(texts)


def publication(sandbox, **options):
    checked = check_for_site(course_files(**options), sandbox)
    assert not checked.report.errors
    return lambda: commit(checked.course, checked.built)


def post(person, url, **fields):
    """Send a form, and confirm it again if the other action has outdated its preview."""
    assert any(person.client.post(url, fields).status_code == 302 for _ in range(2))


def enter(student):
    assert student.send(CUP, answers(0.7).to_csv(index=False), "entry.csv").status_code == 202


def extra_time_during_a_publication(sandbox):
    course = publish(course_files(), sandbox)
    student, staff, rounds, given = (
        Person("student", course),
        Person("staff", course, "instructor"),
        count(1),
        [],
    )
    post(student, f"{student.url('exam')}start/")

    def prepare():
        given[:] = [30 + (number := next(rounds)), 10 * number]
        url = f"/courses/{course.slug}/gradebook/time/"
        return publication(sandbox, minutes=given[0]), lambda: post(
            staff, url, students="student", percent=given[1]
        )

    def check():
        sitting = Sitting.objects.get()
        assert sitting.ends_at - sitting.started_at == timedelta(minutes=given[0] * (100 + given[1]) / 100)

    in_every_order(prepare, check)


def a_page_view_and_a_close_during_a_publication(sandbox):
    from courses.marks.releases import store_all_releases

    student, rounds = Person("student", publish(course_files(), sandbox)), count(31)
    enter(student)
    run_waiting_jobs(sandbox)
    due = f"{timezone.now() - timedelta(days=2):%F}"
    Contest.objects.update(closed_at=timezone.now())
    publish(course_files(due=due), sandbox)

    def look():
        student.page("cup")
        store_all_releases()
        assert "Private" in student.page("cup")

    def prepare():
        Contest.objects.update(closed_at=None, revealed_at=None)
        return publication(sandbox, due=due, minutes=next(rounds)), look

    def check():
        assert Assignment.objects.get(slug="exam").rules.minutes == next(rounds) - 1

    in_every_order(prepare, check)


def a_publication_during_rescoring(sandbox):
    student, rounds = Person("student", publish(course_files(), sandbox)), count(1)
    enter(student)
    run_waiting_jobs(sandbox)
    latest = []

    def prepare():
        publish(course_files(rows=mended("test", next(rounds))), sandbox)
        Job.objects.exclude(task="rescore").delete()
        job, latest[:] = queue.claim(), [mended("test", next(rounds))]
        return publication(sandbox, rows=latest[0]), lambda: queue.perform(job, sandbox, TASKS)

    def check():
        Job.objects.exclude(task="rescore").delete()
        run_waiting_jobs(sandbox)
        rows = latest[0][ROWS.part == "test"].merge(answers(0.7), on="id")
        team = Team.objects.get()
        assert not team.rescoring and abs(team.public[0] - (rows.ill_x == rows.ill_y).mean()) < 1e-9

    in_every_order(prepare, check)


def a_hand_in_while_staff_split_the_group(sandbox):
    from tests.courses.groups import project

    course = project.publish_project(sandbox, "attempts: 3", "attempts: 999")
    staff, rounds, pair = Person("staff", course, "instructor"), count(), []

    def prepare():
        pair[:] = Person(f"holder-{next(rounds)}", course), Person(f"other-{next(rounds)}", course)
        project.join(*pair[::-1])
        url = f"/work/{pair[1].work('project/sum').pk}/answer/"

        def hand_in():
            assert pair[1].press(url, answer="2").status_code == 200

        return hand_in, lambda: post(staff, f"{project.PROJECT}groups/{pair[0].member.pk}/", group="")

    def check():
        leaver, sender = (each.work("project/sum") for each in pair)
        assert (sender.share, sender.used, leaver.used) == (
            1,
            1,
            leaver.attempts.count(),
        ) and leaver != sender

    in_every_order(prepare, check)


def main(name):
    with new_sandbox() as sandbox:
        globals()[name](sandbox)
    assert Course.objects.count() == 1
