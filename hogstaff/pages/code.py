"""A student's code as a numbered, highlighted listing."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from markupsafe import Markup

from hogkit.terminal import harmless

MAX_LINES = 5000
_MOST_HIGHLIGHTED = 200_000  # Characters. What is past that is pasted data.

# One pass that never backtracks, whatever a student wrote. A full lexer would take longer than
# the rest of the page many times over. An unclosed string runs to the end of its line or file.
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    |(?P<string>(?:\b[rRbBuUfFtT]{1,2})?
        (?:"{3}(?:[^"\\]+|\\.?|"(?!""))*(?:"{3})? | '{3}(?:[^'\\]+|\\.?|'(?!''))*(?:'{3})?
          |"(?:[^"\\\n]+|\\.?)*"? | '(?:[^'\\\n]+|\\.?)*'?))
    |(?P<defined>(?<=\bdef\ )\w+)
    |(?P<number>\b\d[\w.]*)
    |(?P<keyword>\b(?:KEYWORDS)\b)""".replace("KEYWORDS", "|".join(keyword.kwlist)),
    re.VERBOSE | re.DOTALL,
)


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
    lines = _highlight(source.removesuffix("\n"))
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


def _highlight(source: str) -> list[str]:
    source = harmless(source)
    pieces = []
    done = 0
    for token in _TOKEN.finditer(source, 0, _MOST_HIGHLIGHTED):
        start = f'<span class="{token.lastgroup}">'
        text = escape(token[0], quote=False).replace("\n", f"</span>\n{start}")
        pieces += [escape(source[done : token.start()], quote=False), start, text, "</span>"]
        done = token.end()
    pieces.append(escape(source[done:], quote=False))
    return "".join(pieces).split("\n")
