"""Marking up the templates' code. Pygments would have to be installed, and a starter needs nothing.

A <pre class="shell"> has one command to a line, each with an optional `  # remark`.
A <pre class="python"> is a program, or a session with >>> prompts.
"""

from __future__ import annotations

import html
import re

_LISTING = re.compile(r'<pre class="(shell|python)">\n(.*?)\n</pre>', re.S)
_TOKEN = re.compile(
    r'(?P<string>""".*?"""|"[^"]*")|(?P<comment>#.*)'
    r"|(?P<keyword>\b(?:def|return|if|else|for|in|is|from|import)\b)|."
)


def mark_up_code(body: str) -> str:
    return _LISTING.sub(lambda found: _listing(found[1], html.unescape(found[2])), body)


def _listing(kind: str, text: str) -> str:
    lines = text.split("\n")
    if kind == "shell":
        return '<ul class="shell">\n' + "".join(map(_command, lines)) + "</ul>"
    mark_up = _session_line if text.startswith(">>>") else _code
    return '<pre class="python">' + "\n".join(map(mark_up, lines)) + "</pre>"


def _command(line: str) -> str:
    command, _, remark = html.escape(line, quote=False).partition("  # ")
    said = f" <span>{remark}</span>" if remark else ""
    return f'<li><code class="command">{command}</code>{said}</li>\n'


def _session_line(line: str) -> str:
    if line.startswith((">>>", "...")):
        return _span("prompt", line[:4]) + _code(line[4:])
    return _span("output", line)


def _code(line: str) -> str:
    return _TOKEN.sub(lambda token: _span(token.lastgroup, token[0]), line)


def _span(kind: str | None, text: str) -> str:
    shown = html.escape(text, quote=False)
    return f'<span class="{kind}">{shown}</span>' if kind else shown
