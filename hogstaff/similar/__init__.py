"""What submissions share with each other and with our solution, for a person to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hogstaff import StaffError
from hogstaff.formats.downloads import read_submissions, text_of
from hogstaff.formats.sheets import csv_bytes
from hogstaff.notices import some
from hogstaff.outputs import MOST_NAMED
from hogstaff.pages import with_links
from hogstaff.record import Input, MarkedClass, file_of, has_record, open_record
from hogstaff.similar.page import similar_page
from hogstaff.similar.ranking import (
    MOST_CHARACTERS,
    SOLUTION,
    Comparison,
    Likeness,
    Passage,
    Work,
    shared_passages,
)

__all__ = ["PAGE", "SOLUTION", "TABLE", "Passage", "compare", "shared_passages"]

TABLE = "similar.csv"
PAGE = "similar.html"
MOST_ROWS = 5000


class Similarity(NamedTuple):
    comparison: Comparison
    ranking: list[Likeness]
    notes: list[str]


def compare(marked: MarkedClass, sources: Sequence[Path]) -> Similarity:
    """Write the ranking. SOURCES, from earlier terms, are compared in later runs too."""
    record, works = marked.record, list(_works(marked))
    known = {label: Input(*file) for label, file in record.get("earlier sources", {}).items()}
    given = {str(source): Input.at(record, source) for source in sources}
    known = {label: file for label, file in known.items() if file not in given.values()}
    paths = {label: file.path(record) for label, file in known.items() if file.is_there(record)}
    paths |= {str(source): source for source in sources}
    earlier = [work for label, path in paths.items() for work in _read_earlier(marked, label, path)]
    # Of a source that has gone, what stood out is still known.
    gone = tuple(f"{label}/" for label in {**known, **given} if label not in paths)
    kept = record.get("earlier files", {})
    earlier += [
        Work.of(key, key, text) for key, text in kept.items() if not paths or key.startswith(gone)
    ]
    comparison = Comparison(
        [work for work in works if work.text], marked.course, marked.game, earlier
    )
    found = Similarity(comparison, comparison.ranking(MOST_ROWS), list(_notes(works, earlier)))
    rows = [(pair.a.key, pair.b.key, f"{pair.score:.3f}") for pair in found.ranking]
    with record.outputs() as outputs:
        outputs.write(TABLE, csv_bytes([("a", "b", "score"), *rows]))
        outputs.write(PAGE, with_links(similar_page(*found), PAGE, record.directory))
    passages = comparison.notable().values() if earlier else []
    matched = {passage.other for each in passages for passage in each}
    record.set("earlier files", {work.key: work.text for work in earlier if work.key in matched})
    record.set("earlier sources", {**known, **given})
    return found


def _works(marked: MarkedClass) -> Iterator[Work]:
    """Yield each pair's file, or each partner's while nobody has said which of them counts."""
    for pair in marked.pairs:
        if pair.reason:
            for part in pair.parts:
                text = marked.text(file_of(part))
                yield Work.of(part.key, marked.sender_of(part), text, pair.key)
        else:
            yield Work.of(pair.key, pair.name, pair.source, pair.key)


def _read_earlier(marked: MarkedClass, label: str, source: Path) -> list[Work]:
    """Return the files in SOURCE: anything that `hogstaff grade` reads, or its marks folder."""
    directory, game = marked.record.directory, marked.game
    if not has_record(source):
        found = read_submissions(source, game, skip=directory)
        texts = [(s.key, s.name, text_of(s.filename, s.read())) for s in found if not s.reason]
    elif source.samefile(directory):
        raise StaffError(f"{source} is this class's own folder. Give --with an earlier term's.")
    else:
        with open_record(source, read_only=True) as record:
            term = MarkedClass(record)
            texts = [(p.key, p.name, p.source) for p in term.pairs if term.game == game]
    works = [
        Work.of(f"{label}/{key}", f"{name} ({label})", text) for key, name, text in texts if text
    ]
    if not works:
        raise StaffError(f"{source} holds no {game}.py to compare with.")
    return works


def _notes(works: Sequence[Work], earlier: Sequence[Work]) -> Iterator[str]:
    also = f", and with earlier files: {len(earlier)}" if earlier else ""
    yield f"Each was compared with the others, and with our solution{also}."
    for what, names in (
        ("Left out, for lack of a file that could be read", [w.name for w in works if not w.text]),
        (
            f"Compared only as far as the first {MOST_CHARACTERS:,} characters",
            [work.name for work in (*works, *earlier) if work.is_cut],
        ),
    ):
        if names:
            yield f"{what}: {some(names, MOST_NAMED)}."
