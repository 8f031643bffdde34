"""The page that shows the most alike pairs side by side, function by function."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from hogstaff.pages import listing, render
from hogstaff.similar.ranking import LEAST_PASSAGE, Comparison, Likeness, Work
from hogstaff.similar.runs import Piece

MOST_PAIRS = 25
MOST_FUNCTIONS = 20  # For each pair.
MOST_LINES = 120  # Of each function.
LONGEST_LINE = 300


def similar_page(comparison: Comparison, ranking: Sequence[Likeness], notes: Sequence[str]) -> str:
    top = [pair for pair in ranking[:MOST_PAIRS] if pair.score > 0]
    names = Counter(work.name for work in {work for pair in top for work in (pair.a, pair.b)})
    return render(
        "hogstaff.similar/similar.html",
        pairs=[(pair, list(_side_by_side(comparison, pair))) for pair in top],
        count=len(comparison.submissions),
        usual=comparison.usual_score,
        notes=notes,
        namesakes={name for name, uses in names.items() if uses > 1},
    )


def _side_by_side(comparison: Comparison, pair: Likeness) -> Iterator[tuple[Markup, Markup]]:
    """Yield each function of the first file beside the one most like it, the heaviest first."""
    common = comparison.common_runs(pair.a, pair.b)
    theirs = comparison.pieces[pair.b]
    homes = {run: index for index, piece in enumerate(theirs) for run in piece.runs.tolist()}
    rows = []
    for piece in comparison.pieces[pair.a]:
        runs = np.intersect1d(piece.runs, common)
        if (weight := comparison.weight(runs)) >= LEAST_PASSAGE:
            [(home, _)] = Counter(homes[run] for run in runs.tolist()).most_common(1)
            rows.append((weight, piece, theirs[home]))
    for _, left, right in sorted(rows, key=lambda row: -row[0])[:MOST_FUNCTIONS]:
        runs = np.intersect1d(np.intersect1d(left.runs, right.runs), common)
        yield _marked(pair.a, left, runs), _marked(pair.b, right, runs)


def _marked(work: Work, piece: Piece, runs: NDArray[np.int64]) -> Markup:
    """Return a function's def and its code, without the starter's docstring between them."""
    first, last = piece.span(0, len(piece.runs))
    shown = [piece.heading, *range(first, last + 1)][:MOST_LINES]
    lines = work.text.split("\n")
    text = "\n".join(f"{line[:LONGEST_LINE]}…" if line[LONGEST_LINE:] else line for line in lines)
    return listing(text, shown, dict.fromkeys(piece.lines_within(runs), ()))
