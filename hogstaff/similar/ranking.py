"""Scoring pairs of files by the runs that they share, each weighted by how rare it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hogstaff.course import Course
from hogstaff.similar.runs import RUN, Piece, Splitter, all_runs

SOLUTION = "solution"
MOST_CHARACTERS = 100_000  # Read from a file. A finished one has about 20,000.

# Weights count a run that only two files have as 1.
FULL_FILE = 100  # A lighter file is scored as if it were this heavy, so short answers rank low.
UNSEEN_FILES = 5  # Added to the class, so that what all of a tiny class share still has weight.
NOTABLE_SCORE = 0.6
NOTABLE_PASSAGE = 70  # So much in one stretch stands out, whatever the rest of the file is.
NEARLY_ALL = 0.95  # Of both files' runs. That share is then the score, however common they are.
LEAST_PASSAGE = 3
NEIGHBOURS = 3  # The files in which to look for each submission's notable passages.
_COLUMNS_AT_ONCE = 2048


@dataclass(frozen=True)
class Passage:
    """Lines of a submission that another file has too."""

    first: int
    last: int
    other: str  # That file's key, or SOLUTION.
    weight: float = 0


@dataclass(frozen=True, eq=False)
class Work:
    """One file to compare."""

    key: str
    name: str
    text: str
    partners: str = ""  # Files that have the same one here are not compared.
    is_cut: bool = False

    @classmethod
    def of(cls, key: str, name: str, text: str, partners: str = "") -> Work:
        return cls(key, name, text[:MOST_CHARACTERS], partners, len(text) > MOST_CHARACTERS)


@dataclass(frozen=True)
class Likeness:
    a: Work
    b: Work
    score: float  # From 0 to 1: the share of the lighter file's weight that the other has too.


class Comparison:
    """Every submission against every other, against our solution and against EARLIER files."""

    def __init__(
        self, submissions: Iterable[Work], course: Course, game: str, earlier: Iterable[Work] = ()
    ) -> None:
        splitter = Splitter(course, game)
        self.submissions = list(submissions)
        ours = Work(SOLUTION, "Our solution", splitter.solution)
        self._works = [*self.submissions, ours, *earlier]
        self.pieces = {work: splitter.split(work.text) for work in self._works}
        self._runs = {
            work: np.setdiff1d(all_runs(pieces), splitter.starter_runs, assume_unique=True)
            for work, pieces in self.pieces.items()
        }
        every = np.concatenate(list(self._runs.values()))
        lengths = [len(runs) for runs in self._runs.values()]
        holders = np.repeat(range(len(self._works)), lengths)
        self._known, which, counts = np.unique(every, return_inverse=True, return_counts=True)
        files = len(self._works) + UNSEEN_FILES
        self._weights = np.log(files / np.maximum(counts, 2)) / np.log(files / 2)
        totals = np.bincount(holders, self._weights[which], len(self._works))
        self._shared = self._in_common(holders, which, counts > 1, self._weights)
        lighter = np.minimum.outer(totals[: len(self.submissions)], totals)
        by_weight = self._shared / np.maximum(lighter, FULL_FILE)
        # A copy of a file that has little rare code is still a copy.
        common = self._in_common(holders, which, counts > 1, np.ones(len(counts)))
        longer = np.maximum.outer(lengths[: len(self.submissions)], lengths)
        by_length = common / np.maximum(longer, FULL_FILE)
        self._scores = np.maximum(by_weight, by_length * (by_length >= NEARLY_ALL)).round(3)
        self._scores[self._partners()] = -1

    def _in_common(
        self,
        holders: NDArray[np.int_],
        which: NDArray[np.intp],
        is_shared: NDArray[np.bool_],
        weights: NDArray[np.float64],
    ) -> NDArray[np.float64]:
        """Return the sum of WEIGHTS over the runs that each submission shares with each file."""
        kept = is_shared[which]
        holders, columns = holders[kept], (np.cumsum(is_shared) - 1)[which[kept]]
        roots = np.sqrt(weights[which[kept]])
        shared = np.zeros((len(self.submissions), len(self._works)))
        for start in range(0, int(is_shared.sum()), _COLUMNS_AT_ONCE):
            here = (start <= columns) & (columns < start + _COLUMNS_AT_ONCE)
            block = np.zeros((len(self._works), _COLUMNS_AT_ONCE), np.float32)
            block[holders[here], columns[here] - start] = roots[here]
            shared += block[: len(self.submissions)] @ block.T
        return shared

    def _partners(self) -> tuple[list[int], list[int]]:
        """Return the rows and columns at which a submission meets itself or a partner's."""
        groups: dict[str | int, list[int]] = {}
        for index, work in enumerate(self.submissions):
            groups.setdefault(work.partners or index, []).append(index)
        cells = [(row, column) for group in groups.values() for row in group for column in group]
        return [row for row, _ in cells], [column for _, column in cells]

    def ranking(self, most: int) -> list[Likeness]:
        """Return up to MOST pairs, the most alike first."""
        rows, columns = np.nonzero(np.triu(self._scores >= 0))
        scores, shared = self._scores[rows, columns], self._shared[rows, columns].round(1)
        return [
            Likeness(self._works[rows[at]], self._works[columns[at]], float(scores[at]))
            for at in np.lexsort((-shared, -scores))[:most]
        ]

    @property
    def usual_score(self) -> float:
        """The median of all the pairs."""
        scores = self._scores[np.triu(self._scores >= 0)]
        return float(np.median(scores)) if len(scores) else 0

    def _notable(self, row: int) -> list[Passage]:
        """Return what one submission shares beyond what honest work does, the heaviest first."""
        work, scores = self.submissions[row], self._scores[row]
        found = []
        for column in np.lexsort((-self._shared[row].round(1), -scores))[:NEIGHBOURS]:
            if scores[column] <= 0:
                break
            other = self._works[column]
            runs = self.common_runs(work, other)
            least = LEAST_PASSAGE if scores[column] >= NOTABLE_SCORE else NOTABLE_PASSAGE
            for piece in self.pieces[work] if self._shared[row, column] >= least else ():
                found += [p for p in self.passages(piece, runs, other.key) if p.weight >= least]
        return sorted(found, key=lambda passage: -round(passage.weight))

    def notable(self) -> dict[str, list[Passage]]:
        return {work.key: self._notable(row) for row, work in enumerate(self.submissions)}

    def passages(self, piece: Piece, runs: NDArray[np.int64], other: str) -> Iterator[Passage]:
        """Yield the stretches of PIECE that are made of RUNS, which OTHER has."""
        starts = np.flatnonzero(np.isin(piece.runs, runs))
        for stretch in np.split(starts, np.flatnonzero(np.diff(starts) > RUN) + 1):
            if len(stretch):
                weight = self.weight(np.unique(piece.runs[stretch]))
                yield Passage(*piece.span(stretch[0], stretch[-1]), other, weight)

    def common_runs(self, a: Work, b: Work) -> NDArray[np.int64]:
        return np.intersect1d(self._runs[a], self._runs[b], assume_unique=True)

    def weight(self, runs: NDArray[np.int64]) -> float:
        return float(self._weights[np.searchsorted(self._known, runs)].sum())


def shared_passages(
    texts: Mapping[str, str], course: Course, game: str, earlier: Mapping[str, str] | None = None
) -> dict[str, list[Passage]]:
    """Return, by the key of each of TEXTS, the passages that it notably shares. Most have none."""
    now, before = ([Work.of(k, k, t) for k, t in files.items()] for files in (texts, earlier or {}))
    return Comparison(now, course, game, before).notable()
