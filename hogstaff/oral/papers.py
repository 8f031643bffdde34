"""Setting each pair's questions once, so that a printed sheet stays right."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from hogkit.engine.results import from_data, to_data
from hogstaff import pool
from hogstaff.course import Course
from hogstaff.formats.people import Identity
from hogstaff.marking.official import Official
from hogstaff.oral.ask.failure import failed
from hogstaff.oral.excerpt import MOST_LINES
from hogstaff.oral.ladder import OralPaper, set_paper
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import OralQuestion
from hogstaff.oral.syllabus import syllabus_of
from hogstaff.outputs import digest
from hogstaff.record import MarkedClass, Pair, load_paper, save_paper
from hogstaff.similar import Passage, shared_passages

SECONDS_FOR_A_PAIR = 60
_LOST = "hogstaff could not follow this file"

Shared = Mapping[str, Sequence[Passage]]  # By each pair's key.


class PaperOrder(NamedTuple):
    key: str
    source: str
    result: object  # As data, since a Failure doesn't survive pickling.
    students: int
    seed: str
    shared: list[range]


def sitting(pair: Pair) -> list[Identity]:
    """Return who comes to PAIR's oral, each under the best name and id that are known."""
    return [replace(who, id=who.shown_id, name=who.label) for who in pair.students]


def _made_from(pair: Pair) -> str:
    """Digest what the questions rest on: the code, its faults, who sits, the course."""
    course = pair.marked.course
    lost = [(problem.number, problem.status) for problem in failed(pair.outcome.result)]
    syllabus = syllabus_of(course)
    # The classic course adds nothing, so that questions set before there were others still hold.
    own = [] if course.rules.is_classic else [course.rules.choice]
    texts = course.marked_by("hog")[1:]
    optional = [name for name in syllabus.problems if name not in syllabus.marked]
    return digest(json.dumps([pair.source, lost, len(pair.people), *own, *optional, *texts]))


def paper_for(pair: Pair) -> OralPaper | None:
    """Return the questions that were set for PAIR, unless there are none or they are stale."""
    made_from, saved = load_paper(pair.marked.record, pair.key)
    if made_from != _made_from(pair):
        return None
    with pair.marked.record.reading():
        rounds = [[OralQuestion(**fields) for fields in row] for row in saved["rounds"]]
        spare = [OralQuestion(**fields) for fields in saved["spare"]]
        return OralPaper(rounds, spare, saved["shown"], saved["note"])


def shared_by_pair(marked: MarkedClass) -> Shared:
    """Return the passages that each pair shares, but for those that only optional problems use."""
    texts = {pair.key: pair.source for pair in marked.pairs}
    found = shared_passages(
        texts, marked.course, marked.game, marked.record.get("earlier files", {})
    )
    for key in filter(found.get, list(found)):
        program = HogFile(texts[key], marked.course)
        found[key] = [p for p in found[key] if not program.is_optional(range(p.first, p.last + 1))]
    return found


def set_papers(official: Official, pairs: Sequence[Pair], shared: Shared) -> Iterator[str]:
    """Set and save the questions of PAIRS. Yield a sentence on each file that can't be followed."""
    by_key, if_lost = {pair.key: pair for pair in pairs}, partial(_on_rules_alone, official.course)
    orders = (_order(pair, shared.get(pair.key, ())) for pair in pairs)
    work = partial(_set_paper, official)
    for order, paper in pool.map_on_all_cores(
        work, orders, "Setting questions", len(pairs), if_lost, SECONDS_FOR_A_PAIR
    ):
        pair = by_key[order.key]
        save_paper(pair.marked.record, pair.key, _made_from(pair), asdict(paper))
        if paper.note.startswith(_LOST):
            yield f"{pair.name}: {paper.note}"


class PaperSetter:
    """Sets one pair's questions at a time, in a worker that stays ready for the next."""

    def __init__(self, official: Official) -> None:
        self._workers = pool.Workers(partial(_set_paper, official), 1, polite=True)
        self._course, self._started = official.course, dict[str, Future[OralPaper]]()
        self.close = self._workers.close

    def start(self, pair: Pair) -> Future[OralPaper]:
        """Nobody waits for the class to be compared, so no question is on a shared passage."""
        order = _order(pair, ())
        if order.seed not in self._started:
            self._started[order.seed] = self._workers.start(order, SECONDS_FOR_A_PAIR)
        return self._started[order.seed]

    def finish(self, pair: Pair) -> OralPaper | None:
        """Return the questions if they are ready. From then on they are PAIR's."""
        if not (paper := paper_for(pair)) and (future := self.start(pair)).done():
            order = _order(pair, ())
            paper = _on_rules_alone(self._course, order) if future.exception() else future.result()
            save_paper(pair.marked.record, pair.key, _made_from(pair), asdict(paper))
            del self._started[order.seed]
        return paper


def _order(pair: Pair, passages: Sequence[Passage]) -> PaperOrder:
    spans = [range(passage.first, passage.last + 1) for passage in passages]
    result, seed = to_data(pair.outcome.result), pair.key + _made_from(pair)
    return PaperOrder(pair.key, pair.source, result, len(pair.people), seed, spans)


def _set_paper(official: Official, order: PaperOrder) -> OralPaper:
    _, source, result, students, seed, shared = order
    try:
        return set_paper(
            official.course, official, source, from_data(result), students, seed, shared=shared
        )
    except Exception as error:
        # What comes from a worker is untrusted, and one odd file must not hold up a class.
        return _on_rules_alone(official.course, order, type(error).__name__)


def _on_rules_alone(
    course: Course, order: PaperOrder, why: str = "it took too long, or was killed"
) -> OralPaper:
    paper = set_paper(course, None, "", from_data(order.result), order.students, order.seed)
    paper.shown = list(range(1, MOST_LINES + 1))
    paper.note = (
        f"{_LOST} ({why}), so the questions are on the rules alone. Ask the students to find each "
        "answer in their code. To try again, add --new-questions."
    )
    return paper
