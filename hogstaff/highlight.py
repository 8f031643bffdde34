"""Python code as HTML, for every page. It needs nothing installed, as a starter must not."""

from __future__ import annotations

import keyword
import re
from html import escape

from hogkit.terminal import harmless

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


def highlight(source: str) -> list[str]:
    """Return each line of SOURCE, escaped, with its tokens in classed spans."""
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
