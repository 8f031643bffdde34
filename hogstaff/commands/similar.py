"""`hogstaff similar DIR`: similar.csv and a page, for staff to read."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from hogkit.terminal import say, wrap
from hogstaff.formats.sheets import csv_bytes
from hogstaff.grade.store import GradedClass, load_class
from hogstaff.outputs import MOST_NAMED, claim
from hogstaff.similar.earlier import keep_earlier, read_earlier
from hogstaff.similar.page import similar_page
from hogstaff.similar.ranking import MOST_CHARACTERS, Comparison, Work

TABLE = "similar.csv"
PAGE = "similar.html"
MOST_ROWS = 5000
MOST_PRINTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It changes no mark, and nothing that it writes is for students."
    add = parser.add_argument
    add("directory", metavar="DIR", type=Path, help="the --out folder of `hogstaff grade`")
    add(
        "--with",
        dest="earlier",
        metavar="SOURCE",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="an earlier term's download or marks folder, or one file, to compare with too",
    )


def run(args: argparse.Namespace) -> int:
    directory = args.directory
    graded = load_class(directory)
    works = list(_works(graded))
    sources = list(dict.fromkeys(args.earlier))
    earlier = [work for source in sources for work in read_earlier(source, graded.game, directory)]
    with claim(directory) as outputs:
        readable = [work for work in works if work.text]
        comparison = Comparison(readable, graded.course, graded.game, earlier)
        ranking = comparison.ranking(MOST_ROWS)
        notes = list(_notes(works, earlier))
        rows = [(pair.a.key, pair.b.key, f"{pair.score:.3f}") for pair in ranking]
        outputs.write(TABLE, csv_bytes([("a", "b", "score"), *rows]))
        outputs.write(PAGE, similar_page(comparison, ranking, notes))
        passages = comparison.notable().values() if earlier else []
        matched = {passage.other for found in passages for passage in found}
        keep_earlier(directory, [work for work in earlier if work.key in matched])
    say(f"Submissions compared: {len(readable)}. The usual score is {comparison.usual_score:.2f}.")
    for pair in ranking[:MOST_PRINTED]:
        say(f"  {pair.score:.2f}  {pair.a.name}  |  {pair.b.name}")
    for note in notes:
        say("\n".join(wrap(note)))
    say("A score is no finding: read the code side by side first. Both files are for staff only.")
    say(f"Page:  {directory / PAGE}\nTable: {directory / TABLE}")
    return 0


def _works(graded: GradedClass) -> Iterator[Work]:
    """Yield each pair's file, or each partner's while nobody has said which of them counts."""
    for pair in graded.submissions:
        for entry in pair.parts if pair.reason and pair.parts else [pair]:
            yield Work.of(entry.key, entry.name, entry.source, pair.key)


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
        more = f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else ""
        if names:
            yield f"{what}: {'; '.join(names[:MOST_NAMED])}{more}."
