"""Finding programs that share unusual code. A match is evidence for a person to weigh, not proof.

A program's fingerprints are its runs of tokens. An index from each fingerprint to the programs that hold it
names a few candidates for each program, so the work grows with the class and not with its pairs.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.tokens import Token, tokens_of

RUN = 8
# For each program: how many index entries are read, and how many of the programs found are compared with it.
LOOK_UPS = 2000
CANDIDATES = 3
# A pair is listed if half of one program is in the other, or if a long stretch is, whatever surrounds it.
LEAST_SHARE, LEAST_EVIDENCE = 0.5, 12
AMPLE_EVIDENCE = 100
# In tokens. Unrelated programs have shorter stretches in common, and marking those would mislead.
LEAST_MARKED = 2 * RUN

Span = tuple[int, int]
_BETWEEN = re.compile(r"[ \t(),]*")
_CLOSING = re.compile(r"[()]+")


@dataclass(frozen=True)
class Likeness:
    # Indexes into the list of programs.
    first: int
    second: int
    # How much of the shorter program's own code is in the other.
    share: float
    # The fingerprints in common, each divided among the other programs that hold it.
    evidence: float
    # How many programs, these two included, hold most of those.
    holders: int


class Programs:
    """A class's programs, without the code that was `given` to all and the code that most of them share."""

    def __init__(self, sources: Iterable[str], given: Iterable[str] = ()) -> None:
        self.given = {run for source in given for run in _runs(tokens_of(source))}
        held = [list(dict.fromkeys(run for _, run in self._own_runs(tokens_of(each)))) for each in sources]
        self.holders = Counter(run for runs in held for run in runs)
        # In a very small class, two or three people are most of it.
        most = max(3, len(held) // 2)
        self.runs = [[run for run in runs if self.holders[run] <= most] for runs in held]
        self.index: dict[int, list[int]] = defaultdict(list)
        for program, runs in enumerate(self.runs):
            for run in runs:
                if self.holders[run] > 1:
                    self.index[run].append(program)

    def alike(self, authors: Sequence[Hashable]) -> list[Likeness]:
        """Return each program with its closest match by another author, the strongest evidence first."""
        found = {}
        for program in range(len(self.runs)):
            others = self._candidates(program, authors)
            close = filter(None, (self._likeness(*sorted((program, other))) for other in others))
            if best := max(close, key=lambda pair: pair.evidence, default=None):
                found[best.first, best.second] = best
        return sorted(found.values(), key=lambda pair: -pair.evidence)

    def regions(self, pair: Likeness, source: str) -> list[Span]:
        """Return the characters of one of the pair's sources that match the other."""
        shared, tokens = set(self._shared(pair.first, pair.second)), tokens_of(source)
        stretches: list[range] = []
        for start in (start for start, run in self._own_runs(tokens) if run in shared):
            joined = stretches and start <= stretches[-1].stop
            stretches.append(range(stretches.pop().start if joined else start, start + RUN))
        spans: list[Span] = []
        for place in (place for stretch in stretches if len(stretch) >= LEAST_MARKED for place in stretch):
            _, start, end = tokens[place]
            # What lies between two tokens is marked too, unless it may hold a comment.
            if spans and _BETWEEN.fullmatch(source, spans[-1][1], start):
                start = spans.pop()[0]
            closing = _CLOSING.match(source, end)
            spans.append((start, closing.end() if closing else end))
        return spans

    def _own_runs(self, tokens: list[Token]) -> Iterator[tuple[int, int]]:
        """Return each run that overlaps no given code, with the index of its first token."""
        runs = _runs(tokens)
        touching = {
            near
            for start, run in enumerate(runs)
            if run in self.given
            for near in range(start - RUN + 1, start + RUN)
        }
        return ((start, run) for start, run in enumerate(runs) if start not in touching)

    def _candidates(self, program: int, authors: Sequence[Hashable]) -> list[int]:
        found = self._look_up(self.runs[program]).most_common()
        return [other for other, _ in found if authors[other] != authors[program]][:CANDIDATES]

    def _look_up(self, runs: Iterable[int]) -> Counter[int]:
        """Return how many of the rarest of these runs each program holds."""
        found: Counter[int] = Counter()
        left = LOOK_UPS
        for run in sorted(filter(self.index.__contains__, runs), key=self.holders.__getitem__):
            found.update(self.index[run])
            if (left := left - self.holders[run]) <= 0:
                break
        return found

    def _shared(self, first: int, second: int) -> list[int]:
        return list(filter(set(self.runs[second]).__contains__, self.runs[first]))

    def _likeness(self, first: int, second: int) -> Likeness | None:
        shared = self._shared(first, second)
        share = len(shared) / min(len(self.runs[first]), len(self.runs[second]))
        evidence = sum(1 / (self.holders[run] - 1) for run in shared)
        if evidence < (LEAST_EVIDENCE if share >= LEAST_SHARE else AMPLE_EVIDENCE):
            return None
        held = self._look_up(shared)
        return Likeness(
            first, second, share, evidence, sum(2 * count > held[first] for count in held.values())
        )


def share_held(original: str, source: str, given: Iterable[str]) -> float:
    """Return the share of what `original` adds to the `given` code that `source` holds too.

    It is 0 where that is so little that anyone might write the same.
    """
    own = set(_runs(tokens_of(original))) - {run for each in given for run in _runs(tokens_of(each))}
    return len(own.intersection(_runs(tokens_of(source)))) / len(own) if len(own) >= RUN else 0.0


def _runs(tokens: list[Token]) -> list[int]:
    words = [token.word for token in tokens]
    return list(map(hash, zip(*(words[offset:] for offset in range(RUN)), strict=False)))
