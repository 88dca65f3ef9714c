"""Which programs share unusual code. It is evidence for a person to weigh, and proves nothing.

A program's fingerprints are its runs of tokens. An index from each fingerprint to the programs that hold it
names a few candidates for each program, so the work grows with the class and not with its pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low

from grader.tokens import Token, tokens_of

RUN = 8
# How many of the index's entries a program reads, and how many of the programs found there it is set against.
LOOK_UPS = 2000
CANDIDATES = 3
# A pair is listed if half of one program is in the other, or if a long stretch is, whatever surrounds it.
LEAST_SHARE, LEAST_EVIDENCE = 0.5, 12
AMPLE_EVIDENCE = 100

Span = tuple[int, int]


@dataclass(frozen=True)
class Likeness:
    # Places in the list of programs.
    first: int
    second: int
    # How much of the shorter program's own code is in the other.
    share: float
    # The fingerprints in common, each divided among the other programs that hold it.
    evidence: float
    # How many programs, these two included, hold a typical one of those.
    holders: int


class Programs:
    """A class's programs, net of the code that was `given` to all and of what most of them hold."""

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
        """Each program with its closest match by another author, the strongest evidence first."""
        found = {}
        for program in range(len(self.runs)):
            others = self._candidates(program, authors)
            close = filter(None, (self._likeness(*sorted((program, other))) for other in others))
            if best := max(close, key=lambda pair: pair.evidence, default=None):
                found[best.first, best.second] = best
        return sorted(found.values(), key=lambda pair: -pair.evidence)

    def regions(self, pair: Likeness, source: str) -> list[Span]:
        """The characters of one of the pair's sources that match the other."""
        shared, tokens = set(self._shared(pair.first, pair.second)), tokens_of(source)
        stretches: list[list[int]] = []
        for start, run in self._own_runs(tokens):
            if run not in shared:
                continue
            if stretches and start <= stretches[-1][1]:
                stretches[-1][1] = start + RUN
            else:
                stretches.append([start, start + RUN])
        return [(tokens[start].start, tokens[end - 1].end) for start, end in stretches]

    def _own_runs(self, tokens: list[Token]) -> Iterator[tuple[int, int]]:
        """Each run that touches no given code, with the place of its first token."""
        runs = _runs(tokens)
        touching = {
            near
            for start, run in enumerate(runs)
            if run in self.given
            for near in range(start - RUN + 1, start + RUN)
        }
        return ((start, run) for start, run in enumerate(runs) if start not in touching)

    def _candidates(self, program: int, authors: Sequence[Hashable]) -> list[int]:
        votes: Counter[int] = Counter()
        left = LOOK_UPS
        for run in sorted(filter(self.index.__contains__, self.runs[program]), key=self.holders.__getitem__):
            if left <= 0:
                break
            votes.update(self.index[run])
            left -= self.holders[run]
        return [other for other, _ in votes.most_common() if authors[other] != authors[program]][:CANDIDATES]

    def _shared(self, first: int, second: int) -> Collection[int]:
        return list(filter(set(self.runs[second]).__contains__, self.runs[first]))

    def _likeness(self, first: int, second: int) -> Likeness | None:
        holders = [self.holders[run] for run in self._shared(first, second)]
        share = len(holders) / min(len(self.runs[first]), len(self.runs[second]))
        evidence = sum(1 / (count - 1) for count in holders)
        if evidence < (LEAST_EVIDENCE if share >= LEAST_SHARE else AMPLE_EVIDENCE):
            return None
        return Likeness(first, second, share, evidence, median_low(holders))


def _runs(tokens: list[Token]) -> list[int]:
    words = [token.word for token in tokens]
    return list(map(hash, zip(*(words[offset:] for offset in range(RUN)), strict=False)))
