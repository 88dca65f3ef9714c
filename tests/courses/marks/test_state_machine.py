"""Whatever happens in a term, and in whatever order, the promises about marks hold after every step."""

import os
import re
from collections import Counter
from contextlib import contextmanager
from itertools import count
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.db import transaction
from django.db.models import Max

from courses.marks.releases import store_all_releases
from courses.models import Attempt, Member, Work
from courses.models.gradebook import Change
from courses.policy.student_state import StudentState
from tests.cast import sweep
from tests.courses.gradebook.pages import BOOK, EXAM, MARKS, exported, said
from tests.courses.marks.group_checks import check_groups, check_move, positions
from tests.courses.marks.simulated_marking import BY_STAFF, BY_STUDENTS, SimulatedMarking
from tests.courses.marks.simulated_term import (
    GROUP_ACTIONS,
    KEY,
    STAFF_ACTIONS,
    STUDENT_ACTIONS,
    TITLES,
    SimulatedTerm,
)

SEEDS = int(os.environ.get("FOLDWISE_TERMS", 12))
GRANTS = ("extend", "allow_resit")


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def number_in(text):
    found = re.search(r"\d+(\.\d+)?", text)
    return found and float(found[0])


def gradebook(term):
    """Return each student's cells as staff see them, by assignment title and "Total"."""
    page = BeautifulSoup(term.instructor.page(f"{BOOK}?dropped"), "html.parser")
    book = {}
    for row in page.select("tbody tr"):
        cells = {TITLES[link["href"].split("/")[-2]]: link.get_text() for link in row.select("td a")}
        book[row.th.a.get_text()] = cells | {"Total": row.select_one(".total").get_text()}
    return book


def moves_between(before, after):
    return {
        (name, title): pair
        for name in before
        for title in before[name] | after[name]
        if len(set(pair := tuple(number_in(book[name].get(title, "")) for book in (before, after)))) > 1
    }


class Observer:
    """Remembers what students have been shown, and checks it against what they are shown next."""

    def __init__(self, term):
        self.term, self.exam_marks, self.holdouts = term, set(), set()
        self.exam_has_closed, self.unobserved, self.seen = False, set(), Counter()

    def check(self, action):
        enrolled = [student for student in self.term.students if student not in self.term.dropped]
        book = gradebook(self.term)
        self.check_summaries()
        check_groups(self.term, self.seen)
        self.check_pages_agree(book, enrolled)
        self.check_exam(enrolled, released_by_hand=action == "release")
        self.check_homework_key(enrolled)
        self.check_holdouts()

    def check_summaries(self):
        for work in Work.objects.filter(item__retired=False, is_copy=False).select_related("seat__team"):
            if hasattr(work, "seat"):
                counted = Attempt.objects.filter(team_entry__team=work.seat.team, counts=True, spent=True)
                assert (work.used, work.pending) == (counted.count(), counted.filter(verdict="").count())
                continue
            counted = list(work.attempts.filter(counts=True, spent=True).order_by("-pk"))
            assert (work.used, work.pending) == (len(counted), sum(not each.verdict for each in counted))
            assert work.late_days == max((each.late_days for each in counted), default=0)
            if work.has_answers:
                continue
            scored = [each for each in counted if each.provisional is not None]
            best = max(
                scored, key=lambda each: (round(each.provisional * each.factor, 9), each.factor), default=None
            )
            final = next((each for each in scored if each.pk == work.frozen), best)
            assert work.final_id == (final and final.pk)
            assert work.provisional == pytest.approx(final and final.provisional * final.factor)
            assert work.share == pytest.approx(final and final.share * final.factor)

    def check_pages_agree(self, book, enrolled):
        header, *rows = exported(self.term.instructor)
        assert [row[0] for row in rows] == [student.user.username for student in enrolled]
        for student, row in zip(enrolled, rows, strict=True):
            export = {name.split(" (")[0]: cell for name, cell in zip(header, row, strict=True)}
            page = BeautifulSoup(student.page(MARKS), "html.parser")
            own = {
                link.get_text(): link.parent.find_next_sibling().get_text() for link in page.select("th > a")
            }
            own["Total"] = page.select_one(".big").get_text()
            assert own.keys() == book[student.user.name].keys()
            for title, cell in book[student.user.name].items():
                # Staff see a held mark in brackets. Nothing else has it.
                expected = None if cell.startswith("(") else number_in(cell)
                assert number_in(own[title].partition("/")[0]) == number_in(export[title]) == expected

    def check_exam(self, enrolled, *, released_by_hand):
        can_be_sat = any(self.term.can_sit(student) for student in enrolled)
        is_due = self.term.instructor.member.course.assignments.get(slug="midterm").due <= self.term.now
        self.exam_has_closed = is_due and (self.exam_has_closed or not can_be_sat)
        for student in enrolled:
            if shows_key := KEY in student.page(EXAM):
                assert is_due and not can_be_sat
            sitting, marks = student.member.sittings.first(), said(student, MARKS)
            is_held = bool(re.search(r"Midterm[^/]*not released yet", marks, re.IGNORECASE))
            if student in self.exam_marks:
                self.seen["exam mark out while someone can sit"] += can_be_sat and not is_held
                # An excuse lapses with a second sitting, and leaves no earlier mark to show during it.
                assert not is_held or (not sitting.handed_in_at and sitting.earlier_mark is None)
            elif sitting and sitting.handed_in_at and not is_held and "xcused" not in marks:
                assert released_by_hand or self.exam_has_closed or student in self.unobserved
                self.exam_marks.add(student)
            self.seen["exam key"] += shows_key
        # A mark can go out while its student is dropped or excused, when their page does not show it.
        self.unobserved = {
            each for each in self.term.students if each not in enrolled or each.member.overrides.exists()
        }

    def check_homework_key(self, enrolled):
        def is_shown(student):
            return "/reveal/" in student.page("week-1/sum")

        if any(map(is_shown, enrolled)):
            self.seen["homework key"] += 1
            for student in enrolled:
                with rolled_back():
                    work = student.work("week-1/sum")
                    assert student.press(f"/work/{work.pk}/answer/", answer="77").status_code == 403

    def check_holdouts(self):
        for number, (student, exercise) in list(self.term.models.items()):
            result = self.term.instructor.result(number)
            is_open = "holdout" in result.get("metrics", {})
            assert is_open or number not in self.holdouts
            if is_open and number not in self.holdouts:
                self.holdouts.add(number)
                self.seen[f"holdout of {exercise}"] += 1
                with rolled_back():
                    response = student.send(exercise, "id,ill", "late.csv")
                    assert response.status_code != 202 or not response.json()["counts"]


def time_allowed(student):
    state = StudentState(Member.objects.get(pk=student.member.pk))
    allowed = {}
    for slug, assignment in state.outline.assignments.items():
        deadline, sitting = state.deadline(assignment), state.sittings.get(assignment.pk)
        allowed |= {(slug, "due"): deadline.due, (slug, "open"): not state.has_closed(assignment)}
        allowed[slug, "resit"] = state.may_sit_again(assignment)
        if sitting and not sitting.handed_in_at:
            allowed[slug, "ends"] = sitting.ends_at
        elif not sitting or state.may_sit_again(assignment):
            allowed[slug, "minutes"] = deadline.minutes
    return allowed


def staff_step(term, action, student, seen, actor=None):
    """Take a staff action, and check its preview and its record against what the gradebook shows."""
    if action == "regrade":
        # It runs the waiting jobs, and what they grade is not its doing.
        term.run_jobs()
    if action in ("override", "enter_marks"):
        # These bring on no release, so their record rightly starts from the marks as they are still shown.
        store_all_releases()
    # No worker may have looked since time last passed. What time moved is not the action's doing.
    with rolled_back():
        store_all_releases()
        before = gradebook(term)
        stood = positions(term)
    allowed = [time_allowed(each) for each in term.students]
    last = Change.objects.aggregate(last=Max("pk", default=0))["last"]
    steps = getattr(actor or term, action)(student)
    preview = next(steps)
    assert not (preview and Change.objects.filter(pk__gt=last).exists())
    assert not list(steps)
    store_all_releases()
    moves = moves_between(before, gradebook(term))
    seen["moved marks"] += len(moves)

    entries = Change.objects.filter(pk__gt=last)
    assert not entries.filter(made_by=None).exists()
    seen["entries in the record"] += entries.count()
    recorded = {}
    for entry in entries.order_by("pk"):
        pairs = {entry.assignment and entry.assignment.title: (entry.before, entry.after)}
        if entry.total_before != entry.total_after:
            pairs["Total"] = entry.total_before, entry.total_after
        # One action can write several entries, as a new mark and the reply that explains it are.
        for title, (old, new) in pairs.items():
            key = entry.member.user.name, title
            recorded[key] = recorded.get(key, [old])[0], new
    assert {key: recorded.get(key) for key in moves} == moves

    if preview is not None:
        check_preview(preview, moves)
    if action == "regroup":
        check_move(stood, positions(term), seen)
    if action in GRANTS:
        for old, new in zip(allowed, map(time_allowed, term.students), strict=True):
            assert all(new[key] == value or new[key] > value for key, value in old.items())


def check_preview(preview, moves):
    shown = {}
    for name, title, mark, total in preview:
        shown[name, title], shown[name, "Total"] = mark, total
    for key, text in shown.items():
        if "holdout" in text:
            # The new mark is not known until the holdout has really opened.
            assert number_in(text.partition("→")[2]) is None
        elif text != "Same":
            old, new = (number_in(side.partition("/")[0]) for side in text.split("→"))
            assert moves.get(key, (old, old)) == (old, new)
    assert all(shown.get(key, "Same") != "Same" for key in moves)


def group_step(term, action, student, seen):
    """Let a student join or leave a group, and check that every mark that it moves is on record."""
    before, stood = gradebook(term), positions(term)
    last = Change.objects.aggregate(last=Max("pk", default=0))["last"]
    getattr(term, action)(student)
    check_move(stood, positions(term), seen)
    recorded = Change.objects.filter(pk__gt=last).values_list("member__user__name", "assignment__title")
    assert {key for key in moves_between(before, gradebook(term)) if key[1] != "Total"} <= set(recorded)


def marking_step(marking, log):
    action, student = marking.rng.choice(BY_STAFF + BY_STUDENTS), marking.rng.choice(marking.term.students)
    log[-1] += f", then the essay's {action} {student.user.username}"
    if action in BY_STAFF:
        staff_step(marking.term, action, student, marking.seen, marking)
    else:
        getattr(marking, action)(student)


def simulate(seed, steps, sandbox, time_machine):
    term = SimulatedTerm(rng := Random(seed), sandbox, time_machine)
    observer, log = Observer(term), []
    # In shuffled rounds, so that even a short term meets most of them.
    staff_actions = (action for _ in count() for action in rng.sample(STAFF_ACTIONS, len(STAFF_ACTIONS)))
    # Students begin, so that there are marks to move.
    for action in rng.choices(STUDENT_ACTIONS, k=14):
        getattr(term, action)(rng.choice(term.students))
    marking = SimulatedMarking(term, Random(-seed - 1000), observer.seen)
    for student in term.students:
        marking.write(student)
    term.run_jobs()
    observer.check("start")
    for _ in range(steps):
        who = rng.choices(["student", "staff", "time"], [3, 4, 3])[0]
        student = rng.choice(term.students)
        action = (
            next(staff_actions)
            if who == "staff"
            else rng.choice(STUDENT_ACTIONS)
            if who == "student"
            else who
        )
        log.append(f"{term.now:%d %H:%M} {action} {student.user.username}")
        try:
            if who == "time":
                term.let_time_pass()
                if rng.random() < 0.3:
                    # Staff act before any worker has seen the new time.
                    with rolled_back():
                        sweep()
                        observer.check("time")
                    staff_step(term, action := next(staff_actions), student, observer.seen)
                    log[-1] += f", then {action}"
            elif who == "staff":
                staff_step(term, action, student, observer.seen)
            elif action in GROUP_ACTIONS:
                group_step(term, action, student, observer.seen)
            else:
                getattr(term, action)(student)
            if rng.random() < 0.8:
                term.run_jobs()
            sweep()
            if marking.rng.random() < 0.5:
                marking_step(marking, log)
            observer.check(action)
            marking.check()
        except AssertionError as error:
            error.add_note("\n".join([*log, f"In: {action}"]))
            raise
    return observer.seen


def test_a_short_term(db, sandbox, time_machine):
    assert simulate(2, 10, sandbox, time_machine)["entries in the record"]


@pytest.mark.thorough
def test_many_terms(db, sandbox, time_machine):
    seen = Counter()
    for seed in range(1, SEEDS + 1):
        with rolled_back():
            print(f"Seed {seed}")
            seen += simulate(seed, 50, sandbox, time_machine)
    # Or the checks above would have had nothing to check.
    assert seen.keys() == {
        *("held marks repriced", "released marks repriced", "marked essays sent again"),
        *("requests", "requests that came too late", "replies"),
        *("moved marks", "exam key", "homework key", "exam mark out while someone can sit"),
        *("holdout of week-1/fit", "holdout of cup/screen", "entries in the record"),
        *("shared marks", "moves with work"),
    }
