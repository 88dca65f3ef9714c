"""The essay of a simulated term: writing, marking, repricing, releasing and disputing it.

Each decision has a comment of its own, by which the checks know what was ticked. Prices are kept here, so
every expected mark is worked out without the site's sums.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

import pytest

from courses.models.marking import Answer
from courses.policy.groups import works_of
from tests.courses.gradebook.pages import MARKS, said
from tests.courses.marking.pages import MARKING, next_answer, opened, question_url

ESSAY, POINTS, REGRADE_DAYS = "week-1/why", 4, 2
FEEDBACK = f"{MARKS}{ESSAY}/"
PRICES = {"Vague": -1, "Wrong": -2.5}
EXERCISE = f"kind: essay\ntitle: why\nprompt: Why?\npoints: {POINTS}\nrubric:\n" + "".join(
    f"- {{text: {text}, points: {points}}}\n" for text, points in PRICES.items()
)
BY_STUDENTS = ("write", "write", "dispute", "dispute", "dispute")
BY_STAFF = ("mark", "mark", "mark", "reprice", "release", "reply")


@dataclass
class Decision:
    ticks: list[str]
    # When it was made, or last repriced.
    at: datetime


class SimulatedMarking:
    def __init__(self, term, rng, seen):
        self.term, self.rng, self.seen, self._numbers = term, rng, seen, count(100)
        self.prices, self.decisions, self.released_at = dict(PRICES), {}, None
        # Each student's essays that have had a mark, and their requests with any reply.
        self.marked, self.requests = set(), {}

    def _answers(self, student):
        """Return the student's stored answers, by their text."""
        rows = Answer.objects.filter(work__in=works_of(student.member), attempt__counts=True)
        return {row.attempt.submission.fields["answer"]: row for row in rows}

    def _earned(self, answer):
        ticked = sum(self.prices[text] for text in self.decisions[answer.comment].ticks)
        return max(0, POINTS + ticked) * answer.attempt.factor

    def _counting(self, student):
        """Return the student's best marked answer, once marks are out."""
        marked = [each for each in self._answers(student).values() if each.comment and self.released_at]
        return max(marked, key=lambda each: (self._earned(each), each.last_sent), default=None)

    # Students. The rules may refuse these.

    def write(self, student):
        if student not in self.term.dropped:
            text = self.rng.choice([*sorted(self._answers(student)), f"Essay {next(self._numbers)}"])
            is_taken = (
                student.press(f"/work/{student.work(ESSAY).pk}/answer/", answer=text).status_code == 200
            )
            if is_taken and (student, text) in self.marked:
                self.seen["marked essays sent again"] += 1

    def dispute(self, student):
        answer, text = self._counting(student), f"Request {next(self._numbers)}"
        may_ask = answer and student not in self.term.dropped and not hasattr(answer, "request")
        if may_ask:
            since = max(self.released_at, self.decisions[answer.comment].at)
            may_ask = self.term.now <= since + timedelta(days=REGRADE_DAYS)
            self.seen["requests" if may_ask else "requests that came too late"] += 1
        is_taken = student.client.post(FEEDBACK, {"text": text}).get("Location") == FEEDBACK
        assert is_taken == bool(may_ask)
        if is_taken:
            self.requests[text] = student, ""

    # Staff. Each yields what its preview showed, as the term's other staff actions do.

    def _decide(self, page, **typed):
        ticks, comment = self.rng.sample(sorted(PRICES), self.rng.choice([1, 1, 2])), next(self._numbers)
        assert page.send(ticks=ticks, comment=f"Decision {comment}", **typed).response.redirect_chain
        self.decisions[f"Decision {comment}"] = Decision(ticks, self.term.now)

    def mark(self, _):
        yield None
        page = next_answer(self.rng.choice([self.term.assistant, self.term.instructor]), ESSAY)
        if page.soup.select("#marking"):
            self._reply_or_mark(page)

    def reply(self, _):
        yield None
        page = opened(self.term.assistant, f"{MARKING}requests/")
        if page.soup.select("main a.primary"):
            self._reply_or_mark(page.follow("Reply"))

    def _reply_or_mark(self, page):
        if not page.soup.select("[name=reply]"):
            self._decide(page)
            return
        self._decide(page, reply=(reply := f"Reply {next(self._numbers)}"))
        for text, (student, _) in self.requests.items():
            # One who has left the group since has a request of their own, which still waits.
            if text in page and any(page.url.endswith(f"/{a.pk}/") for a in self._answers(student).values()):
                self.requests[text] = student, reply
                self.seen["replies"] += 1

    def reprice(self, _):
        staff = self.term.assistant
        url, number = question_url(staff.course, ESSAY, "rubric"), self.rng.choice([1, 2])
        text = list(PRICES)[number - 1]
        price = self.rng.choice([each for each in (-0.5, -1, -2.5, -4) if each != self.prices[text]])
        steps = self.term.confirmed(staff, url, **opened(staff, url).fields(**{f"points_{number}": price}))
        rows = next(steps)
        assert all(("not released" in row[2]) == (not self.released_at) for row in rows)
        self.seen.update(
            "released marks repriced" if self.released_at else "held marks repriced" for _ in rows
        )
        yield rows if self.released_at else []
        assert not list(steps)
        self.prices[text] = price
        for decision in self.decisions.values():
            decision.at = self.term.now if text in decision.ticks else decision.at

    def release(self, _):
        yield from self.term.confirmed(self.term.instructor, f"{MARKING}assignments/week-1/release/")
        self.released_at = self.released_at or self.term.now

    def check(self):
        for student in self.term.students:
            answers, best = self._answers(student), self._counting(student)
            works = works_of(student.member).filter(exercise__slug="why")
            sent = (each for work in works for each in work.attempts.filter(counts=True, spent=True))
            assert answers.keys() == {each.submission.fields["answer"] for each in sent}
            # No resubmission, publication or change of group takes a mark away.
            marked = {(student, text) for text, answer in answers.items() if answer.comment}
            assert {key for key in self.marked if key[0] == student} <= marked
            self.marked |= marked
            if answers:
                share = student.member.works.get(exercise__slug="why").share
                assert share == pytest.approx(best and self._earned(best) / POINTS)
            if answers and student not in self.term.dropped:
                self._check_pages(student, best)

    def _check_pages(self, student, best):
        feedback = said(student, FEEDBACK)
        if best:
            assert best.comment in feedback
        elif not self.released_at:
            assert "Decision" not in feedback + said(student, ESSAY) + said(student, f"{MARKS}week-1/")
        for text, (asker, reply) in self.requests.items():
            if asker == student:
                assert text in feedback and reply in feedback
                assert text in said(self.term.assistant, f"{MARKING}requests/")
