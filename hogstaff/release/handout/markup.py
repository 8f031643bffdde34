"""Marking up the templates' code, and a course's own notes.

A <pre class="shell"> has one command to a line, each with an optional `  # remark`.
A <pre class="python"> is a program, or a session with >>> prompts.
"""

from __future__ import annotations

import html
import inspect
import re
from typing import Any

from hogstaff.highlight import highlight

USUAL_TITLE = "Notes from your course"
_LISTING = re.compile(r'<pre class="(shell|python)">\n(.*?)\n</pre>', re.S)


def mark_up_code(body: str) -> str:
    return _LISTING.sub(lambda found: _listing(found[1], html.unescape(found[2])), body)


def _listing(kind: str, text: str) -> str:
    lines = text.split("\n")
    if kind == "shell":
        return '<ul class="shell">\n' + "".join(map(_command, lines)) + "</ul>"
    shown = map(_session_line, lines) if text.startswith(">>>") else highlight(text)
    return '<pre class="python">' + "\n".join(shown) + "</pre>"


def _command(line: str) -> str:
    command, _, remark = html.escape(line, quote=False).partition("  # ")
    said = f" <span>{remark}</span>" if remark else ""
    return f'<li><code class="command">{command}</code>{said}</li>\n'


def _session_line(line: str) -> str:
    if line.startswith((">>>", "...")):
        return _span("prompt", line[:4]) + highlight(line[4:])[0]
    return _span("output", line)


def _span(kind: str, text: str) -> str:
    return f'<span class="{kind}">{html.escape(text, quote=False)}</span>'


def _markdown() -> Any:
    from markdown_it import MarkdownIt  # Only now, so that a starter needs nothing installed.

    # A picture would not be in the zip, so it is left as a link.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def problem_text(markdown: str) -> str:
    """Return what a course says of its own problem, with any heading under the problem's."""
    body = _markdown().render(inspect.cleandoc(markdown))
    # As one of ours, a session is tried on the solution.
    body = re.sub(
        r"(?s)<pre><code[^>]*>(&gt;&gt;&gt; .*?)</code>", r'<pre class="python">\n\1', body
    )
    return re.sub(r"(</?)h\d>", r"\1h4>", body)


def notes_section(markdown: str) -> str:
    """Return the section. A heading at the very top is its title, and HTML stays text."""
    if not markdown.strip():
        return ""
    parser = _markdown()
    tokens, title = parser.parse(markdown), USUAL_TITLE
    if tokens and tokens[0].tag == "h1":
        title = "".join(
            part.content or " " * (part.tag == "br") for part in tokens[1].children or ()
        )
        del tokens[:3]
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3" if token.tag in ("h1", "h2") else "h4"
    body = parser.renderer.render(tokens, parser.options, {})
    heading = f'<h2 id="notes">{html.escape(title or USUAL_TITLE)}</h2>'
    return f'<section class="notes">\n{heading}\n{body}</section>\n'
