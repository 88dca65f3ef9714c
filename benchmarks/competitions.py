"""How far probing inflates a board, and what a large board and a large prediction file cost."""

import io
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd

from benchmarks.measuring import Pages, Row, new_site, sessions, typical, wait_until_idle, write_course
from grader.boards.ladder import climbs
from grader.data.problems import Predictions, Problem
from grader.marking.criteria import Criterion
from grader.marking.metrics import METRICS
from grader.marking.scoring import outcomes_of, score
from grader.results import Result
from tests.courses.competitions import example_competition

ENTRIES = 400
# The shares of rows that a small edit flips. The one that inflates the score most is reported.
EDITS = (0.0025, 0.01, 0.05)


class Board:
    """One team's view of a public board, by the scoring and the Ladder that the worker uses."""

    def __init__(self, labels, exact):
        targets = dict.fromkeys(("train", "test", "holdout"), pd.Series(labels))
        self.problem, self.exact = Problem("binary", "y", (0, 1), {}, targets), exact
        self.step, self.best, self.score = 0, None, 0.0

    def true_score(self, predicted):
        criteria = [Criterion(metric="accuracy", at_least=0.9)]
        result = score(self.problem, {"test": Predictions(predicted)}, criteria, Result(verdict="graded"))
        return result.metrics["test"]["accuracy"]

    def enter(self, predicted):
        """Return the score that the team is told, if any."""
        self.step += 1
        outcomes = outcomes_of(self.problem, "test", Predictions(predicted))
        if not (
            self.exact or self.best is None or climbs(METRICS["accuracy"], outcomes, self.best, self.step)
        ):
            return None
        if (told := self.true_score(predicted)) > self.score:
            self.best, self.score = outcomes, told
        return told


def voting(rng, rows, exact):
    """Guess at random, then enter the vote of the guesses, flipping those that scored below chance."""
    board, votes = Board(rng.integers(2, size=rows), exact), np.zeros(rows)
    for _ in range(ENTRIES - 1):
        guess = rng.integers(2, size=rows)
        if (told := board.enter(guess)) is not None:
            votes += (told - 0.5) * (2 * guess - 1)
    board.enter((votes > 0).astype(int))
    return 100 * (board.score - 0.5)


def editing(rng, rows, exact, share=0.01):
    """Flip a few rows of a guess, and keep the edit whenever the board moves."""
    board, kept = Board(rng.integers(2, size=rows), exact), rng.integers(2, size=rows)
    board.enter(kept)
    for _ in range(ENTRIES - 1):
        edited, before = kept.copy(), board.score
        edited[rng.choice(rows, max(2, round(share * rows)), replace=False)] ^= 1
        board.enter(edited)
        if board.score > before:
            kept = edited
    return 100 * (board.score - 0.5)


def improving(rng, rows, features=20):
    """Return the board's mean lag behind a classifier refitted on ten more training rows each time."""

    def cohort(size):
        labels = rng.integers(2, size=size)
        return rng.normal(size=(size, features)) + np.outer(2 * labels - 1, np.full(features, 0.2)), labels

    hidden, labels = cohort(rows)
    board, weights, lags = Board(labels, exact=False), np.zeros(features), []
    for _ in range(ENTRIES):
        seen, known = cohort(10)
        weights += (2 * known - 1) @ seen
        board.enter(predicted := (hidden @ weights > 0).astype(int))
        lags.append(board.true_score(predicted) - board.score)
    return 100 * mean(lags)


def probing(repeats):
    def average(strategy, *arguments):
        return mean(strategy(np.random.default_rng(seed), *arguments) for seed in range(repeats))

    for rows in (4000, 300):
        for exact in (False, True):
            where = f"{'exact board' if exact else 'Ladder'}, {rows:,} rows"
            target = 1 if rows == 4000 and not exact else None
            edited = max(average(editing, rows, exact, share) for share in EDITS)
            yield Row(f"Inflation by voting, {where}", average(voting, rows, exact), "points", at_most=target)
            yield Row(f"Inflation by small edits, {where}", edited, "points", at_most=target)
        target = 0.5 if rows == 4000 else None
        yield Row(
            f"Lag of an honest improver, {rows:,} rows", average(improving, rows), "points", at_most=target
        )


FILL = """
import random
from django.db import transaction
from django.utils import timezone
from courses.marks.teams import update_team
from courses.models import Attempt, Member, User, Work
from courses.models.competitions import Contest, Seat, Team, TeamEntry
from exercises.models import Submission
random.seed(0)
contest, now = Contest.objects.get(item__assignment__course__slug={slug!r}), timezone.now()
item, version = contest.item, contest.version_id
with transaction.atomic():
    for number in range({teams}):
        user, _ = User.objects.get_or_create(username=f"entrant-{{number}}")
        member = Member.objects.create(course=item.assignment.course, user=user)
        work = Work.objects.create(member=member, exercise=item.exercise, item=item)
        team = Team.objects.create(contest=contest, name=f"Team {{number}}")
        Seat.objects.create(member=work.member, work=work, team=team)
        sent = Submission.objects.bulk_create(
            Submission(owner=team.owner, version_id=version, received_at=now, verdict="graded")
            for _ in range({each})
        )
        Attempt.objects.bulk_create(
            Attempt(submission=one, work=work, received_at=now, counts=True, verdict="graded")
            for one in sent
        )
        # The first entrant, who reads the board, is last on it.
        value = random.uniform(0.6, 0.9) if number else 0.55
        score = [value, value - 0.01, value + 0.01]
        TeamEntry.objects.bulk_create(
            TeamEntry(attempt_id=one.pk, team=team, lineage=[team.pk], sent_for_id=version, round=1,
                      step=step, released=step == 1, public=score, private=score)
            for step, one in enumerate(sent, 1)
        )
        update_team(contest, team)
"""


def boards(teams, each):
    with new_site() as site:
        for slug, size in {"small": 50, "large": teams}.items():
            site.run(
                "load",
                write_course(
                    Path(site.folder, slug),
                    example_competition.files(
                        example_competition.ROWS, example_competition.WITHIN_REACH, slug=slug
                    ),
                ),
            )
            site.script(FILL.format(slug=slug, teams=size, each=each))
        token = site.run("token", "entrant-0").stdout.strip()
        with site.serving():
            wait_until_idle(site)
            pages, api = Pages(site.port, *sessions(site, "entrant-0")), site.client(token)

            def times(slug):
                path = f"/courses/{slug}/assignments/cup/"
                assert api.get(f"/api{path}leaderboard")[1]["entries"][-1]["mine"]
                return {
                    "page": typical(lambda: pages.get(path)),
                    "API": typical(lambda: api.get(f"/api{path}leaderboard")),
                    "command": typical(lambda: site.run("board", site.url + path, "--token", token), 5),
                }

            small = times("small")
            for way, large in times("large").items():
                name = f"Board of {teams:,} teams and {teams * each:,} entries ({way})"
                yield Row(name, large, floor=small[way], floor_name="50 teams", at_most=2)


def large_file(rows):
    """Time a prediction file from upload to result, with the Ladder's comparison with an earlier entry."""
    table = example_competition.table(1000, rows // 2)
    labels = table[table.part != "train"][["id", "ill"]].to_csv(index=False).encode()
    content = (
        example_competition.answers(0.8, rows=table)
        .sample(frac=1, random_state=0)
        .to_csv(index=False)
        .encode()
    )
    with new_site() as site:
        site.run(
            "load",
            write_course(
                Path(site.folder, "course"),
                example_competition.files(table, example_competition.WITHIN_REACH),
            ),
        )
        [token] = site.enrol("cup-course", "entrant")
        with site.serving("--workers", 1):
            wait_until_idle(site)
            api = site.client(token)

            def enter():
                assert (
                    api.graded(f"cup-course/{example_competition.CUP}", content, "entry.csv")["verdict"]
                    == "graded"
                )

            ours = typical(enter, 5)
    floor = typical(
        lambda: pd.read_csv(io.BytesIO(content)).merge(pd.read_csv(io.BytesIO(labels)), on="id"), 5
    )
    yield Row(
        f"Prediction file of {rows:,} rows, upload to result",
        ours,
        floor=floor,
        floor_name="pandas",
        at_most=3,
    )


def run(repeats=20, teams=1000, each=50, rows=1_000_000):
    yield from probing(repeats)
    yield from boards(teams, each)
    yield from large_file(rows)
