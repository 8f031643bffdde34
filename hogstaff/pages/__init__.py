"""The staff's HTML pages: each is one file that works offline, on a phone and in print.

    render("hogstaff.oral/sheet.html", pair=pair)

finds sheet.html in the package hogstaff.oral, or in its templates folder. Every value is escaped,
and a name that the template uses but wasn't given is an error. A template starts with
{% extends "base.html" %} and fills the blocks `title`, `body` and any `style` or `script`.
It can call listing(source, ...): see hogstaff.pages. pages/style.css has the shared classes.
A page's policy allows those two blocks, and no other style or script. To fetch, it must add to
the block `policy`, as only the site's marking page does.
"""

from __future__ import annotations

import base64
import functools
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib import resources
from pathlib import Path
from posixpath import dirname, relpath

import jinja2
from markupsafe import Markup

from hogkit.terminal import harmless
from hogstaff.highlight import highlight

__all__ = ["STAFF_PAGES", "listing", "render", "with_links", "with_top"]

STAFF_PAGES = {"class.html": "Class", "similar.html": "Similar", "oral/index.html": "Orals"}


def render(template: str, /, **values: object) -> str:
    """Return the page that TEMPLATE makes of VALUES."""
    return _environment().get_template(template).render(values)


def _load(template: str) -> str | None:
    package, _, name = template.rpartition("/")
    folder = resources.files(package or __name__)
    for file in (folder / name, folder / "templates" / name):
        if file.is_file():
            return file.read_text(encoding="utf-8")
    return None


def _visible(value: object) -> object:
    """Spell out control characters, which could hide or reorder the text around them."""
    return harmless(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_load),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(listing=listing)
    environment.filters.update(digest=_digest)
    return environment


def _digest(text: str) -> Markup:
    """Return what lets a page's policy allow a style or script of just this TEXT."""
    return Markup(f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'")


def with_top(page: str, top: str) -> str:
    """Return PAGE with TOP, a header.top, before its main part and in place of any that it had."""
    return re.sub(r"(?s)<body>\n.*?<main>", lambda _: f"<body>\n{top}<main>", page, count=1)


def with_links(page: str, name: str, directory: Path) -> str:
    """Return the staff's PAGE called NAME, with links to the others that DIRECTORY has."""
    there = [one for one in STAFF_PAGES if one == name or (directory / one).exists()]
    links = [(relpath(one, dirname(name) or "."), STAFF_PAGES[one], one == name) for one in there]
    return with_top(page, render("top.html", links=links) if links[1:] else "")


MAX_LINES = 5000


def listing(
    source: str,
    only: Iterable[int] | None = None,
    notes: Mapping[int, Sequence[str]] | None = None,
    anchor: str = "",
) -> Markup:
    """Return SOURCE (with LF line ends) as HTML, its lines numbered from 1.

    ONLY gives the numbers of the lines to show; a gap is drawn where others are left out.
    NOTES marks lines, and puts any remarks, as text or Markup, under them. With ANCHOR "L", line 7
    has the id "L7".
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
        for note in notes.get(number, ()):
            remark = note if isinstance(note, Markup) else escape(harmless(note))
            rows.append(f'<p class="remark">{remark}</p>')
    if len(numbers) > MAX_LINES:
        rows.append(f'<p class="remark">{len(numbers) - MAX_LINES:,} more lines are not shown.</p>')
    return Markup('<div class="listing">\n{}\n</div>').format(Markup("\n".join(rows)))
