"""A student's code as a numbered, highlighted listing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from markupsafe import Markup

from hogkit.terminal import harmless
from hogstaff.highlight import highlight

MAX_LINES = 5000


def listing(
    source: str,
    only: Iterable[int] | None = None,
    notes: Mapping[int, Sequence[str]] | None = None,
    anchor: str = "",
) -> Markup:
    """Return SOURCE (with LF line ends) as HTML, its lines numbered from 1.

    ONLY gives the numbers of the lines to show; a gap is drawn where others are left out.
    NOTES marks lines, and puts any remarks under them. With ANCHOR "L", line 7 has the id "L7".
    """
    lines = highlight(source.removesuffix("\n"))
    wanted = range(1, len(lines) + 1)
    numbers = wanted if only is None else sorted(n for n in set(only) if n in wanted)
    notes = notes or {}
    rows = []
    for position, number in enumerate(numbers[:MAX_LINES]):
        if position and numbers[position - 1] != number - 1:
            rows.append('<div class="gap">⋮</div>')
        name = f' id="{escape(anchor)}{number}"' if anchor else ""
        style = "line marked" if number in notes else "line"
        rows.append(
            f'<div class="{style}"{name}><i>{number}</i><code>{lines[number - 1]}</code></div>'
        )
        rows += [f'<p class="remark">{escape(harmless(n))}</p>' for n in notes.get(number, ())]
    if len(numbers) > MAX_LINES:
        rows.append(f'<p class="remark">{len(numbers) - MAX_LINES:,} more lines are not shown.</p>')
    return Markup('<div class="listing">\n{}\n</div>').format(Markup("\n".join(rows)))
