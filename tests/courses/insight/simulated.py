"""A simulated class, written straight into the database. Answers are marked; code's results are made up."""

import math
from datetime import timedelta
from functools import cache
from random import Random

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from courses.marks.attempt_fields import attempt_fields
from courses.models import Attempt, Member, Sitting, User, Work
from courses.policy.outline import outline_of
from exercises import variants
from exercises.kinds import Entry
from exercises.models import Submission
from grader.marking.metrics import METRICS
from grader.results import CaseResult, CriterionResult, Result
from tests.grader.programs import disguised, program

HOUR = timedelta(hours=1)


def enrol(course, count, start=0):
    numbers = range(start, start + count)
    users = User.objects.bulk_create(User(username=f"sim-{n}", name=f"Test student {n:04}") for n in numbers)
    return Member.objects.bulk_create(
        Member(course=course, user=user, section=f"Lab {user.pk % 4 + 1}") for user in users
    )


class SimulatedTerm:
    """Simulates a term: students have abilities, exercises difficulties, and every fortieth student copies.

    The copy is of the student before.
    """

    def __init__(self, course, members, seed=0, wrong_keys=()):
        self.outline, self.members, self.wrong_keys = outline_of(course), members, wrong_keys
        self.rng, self.now = Random(seed), timezone.now()
        self.ability = {member.pk: self.rng.gauss(0, 1.3) for member in members}
        self.variant, self.answers = cache(self._variant), cache(self._answers)

    @transaction.atomic
    def play(self, *slugs, tries=3, turnout=0.93):
        for assignment in map(self.outline.assignments.__getitem__, slugs):
            # The weakest students never turn up, and the others do with probability `turnout`.
            coming = [m for m in self.members if self.ability[m.pk] > -2.4 and self.rng.random() < turnout]
            work = self._sit if assignment.kind == "exam" else self._do
            self._store([each for member in coming for each in work(member, assignment, tries)])

    def _do(self, member, homework, tries):
        over = homework.due and homework.due < self.now
        moment = (homework.due if over else self.now) - self.rng.expovariate(1 / 8) * self.rng.random() * HOUR
        items = self.outline.items_of(homework)
        for item in items if over else items[: self.rng.randint(1, 2 * len(items))]:
            yield self._work(member, item, moment, tries)

    def _sit(self, member, exam, _):
        length = timedelta(minutes=exam.rules.minutes)
        over = exam.due and exam.due < self.now
        start = (exam.due - length if over else self.now - 0.6 * length) - self.rng.random() * length / 10
        done = over or self.rng.random() < 0.2
        last = start + length / 2 if done else max(start, self.now - self.rng.expovariate(12) * HOUR)
        Sitting.objects.create(
            member=member,
            assignment=exam,
            started_at=start,
            ends_at=start + length,
            handed_in_at=last if done else None,
        )
        for position, pool in enumerate(exam.rules.pools):
            items = [item for item in self.outline.items_of(exam) if item.position == position]
            for item in self.rng.sample(items, pool.draw):
                work, sent = self._work(member, item, last, 1)
                if not done and self.rng.random() < 0.4:
                    work.draft = {}
                yield work, sent if done else []

    def _work(self, member, item, moment, tries):
        exercise, sent = item.exercise, []
        ease = self.ability[member.pk] + Random(exercise.slug).uniform(-0.8, 1.8)
        while len(sent) < tries and (not sent or sent[-1][1].score < exercise.points):
            knows = self.rng.random() < 1 / (1 + math.exp(-ease))
            attempt = {"function": self._function, "model": self._model}.get(exercise.kind, self._answer)
            sent.append(attempt(exercise, knows, member))
        typed = sent[-1][0].fields or {"source": sent[-1][0].content.decode()}
        draft = {name: [value, moment.timestamp()] for name, value in typed.items()}
        variant = None if exercise.is_code else self.variant(exercise)
        return Work(
            member=member, exercise=exercise, item=item, variant=variant, draft=draft, active_at=moment
        ), sent

    def _variant(self, exercise):
        return variants.take(exercise.version_id)

    def _answers(self, exercise):
        kind, question = exercise.definition.kind, self.variant(exercise).question
        wrong = [entry for _, entry in kind.foreseen(question)] + [Entry({"answer": each}) for each in "123"]
        marked = [(entry, kind.mark_leniently(question, entry)) for entry in (kind.key(question), *wrong)]
        return marked[0], [each for each in marked if each[1].score < exercise.points]

    def _answer(self, exercise, knows, _):
        right, wrong = self.answers(exercise)
        if exercise.slug in self.wrong_keys:
            return wrong[0] if knows else self.rng.choice([right, right, wrong[-1]])
        return right if knows else wrong[min(len(wrong) - 1, int(self.rng.expovariate(0.9)))]

    def _code(self, exercise, member):
        number = int(member.user.username.removeprefix("sim-"))
        source = disguised(program(number - 1)) if number % 40 == 1 else program(number)
        return Entry(
            filename="editor.py", content=f"{exercise.definition.files['starter.py']}\n{source}".encode()
        )

    def _function(self, exercise, knows, member):
        cases = [
            CaseResult(
                visible=case.visible,
                outcome="passed" if knows or self.rng.random() < 1 / (index + 1) else "failed",
                hint=case.hint,
            )
            for index, case in enumerate(exercise.definition.spec.cases)
        ]
        score = exercise.points * sum(case.outcome == "passed" for case in cases) / len(cases)
        result = Result(
            verdict="graded", score=score, max_score=exercise.points, cases=cases, spends_attempt=True
        )
        return self._code(exercise, member), result

    def _model(self, exercise, knows, member):
        skill, criteria, scores = 0.95 if knows else 0.87, {}, {}
        for part, luck in (("test", 0.01), ("holdout", -0.01)):
            criteria[part] = []
            for goal in exercise.definition.spec.criteria:
                value = min(1, round(142 * self.rng.gauss(skill + luck, 0.017)) / 142)
                value = value if goal.at_least else 1 - value
                criteria[part].append(
                    CriterionResult(
                        metric=goal.metric,
                        label=METRICS[goal.metric].label,
                        value=value,
                        threshold=goal.threshold,
                        baseline=0,
                        higher_is_better=bool(goal.at_least),
                        met=goal.is_met(value),
                        earned=goal.points * (1 if goal.is_met(value) else 0.7),
                        points=goal.points,
                    )
                )
            scores[part] = sum(each.earned for each in criteria[part])
        return self._code(exercise, member), Result(
            verdict="graded",
            score=scores["holdout"],
            provisional_score=scores["test"],
            max_score=exercise.points,
            rows={"test": 142, "holdout": 142},
            criteria=criteria,
            spends_attempt=True,
        )

    def _store(self, done):
        rows = []
        for work, sent in done:
            for entry, result in sent:
                marks, moment = attempt_fields(result), work.active_at
                submission = Submission(
                    owner=work.member.user.owner,
                    version_id=work.exercise.version_id,
                    variant=work.variant,
                    received_at=moment,
                    finished_at=moment,
                    verdict="graded",
                    outcome=result.model_dump_json(exclude_defaults=True),
                    fields=entry.fields,
                    filename=entry.filename,
                    small_file=entry.content,
                )
                rows.append(
                    Attempt(submission=submission, work=work, received_at=moment, counts=True, **marks)
                )
                work.used += 1
                if marks["provisional"] >= (work.provisional or 0):
                    work.provisional, work.share = marks["provisional"], marks["share"]
        Work.objects.bulk_create(work for work, _ in done)
        Submission.objects.bulk_create(row.submission for row in rows)
        Attempt.objects.bulk_create(rows)
        best = Attempt.objects.filter(work=OuterRef("pk")).order_by("-provisional", "-pk").values("pk")[:1]
        Work.objects.filter(item__in={work.item for work, _ in done}).update(final=Subquery(best))
