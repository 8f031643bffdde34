"""The staff's HTML pages: each is one file that works offline, on a phone and in print.

    render("hogstaff.oral/sheet.html", pair=pair)

finds sheet.html in the package hogstaff.oral, or in its templates folder. Every value is escaped,
and a name that the template uses but wasn't given is an error. A template starts with
{% extends "base.html" %} and fills the blocks `title`, `body` and, for CSS of its own, `style`.
It can call listing(source, ...): see hogstaff.pages.code. pages/style.css has the shared classes.
Pages run no scripts and fetch nothing, unless a template overrides the block `policy`.
"""

from __future__ import annotations

import functools
from importlib import resources

import jinja2
from markupsafe import Markup

from hogkit.terminal import harmless
from hogstaff.pages.code import listing

__all__ = ["listing", "render"]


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
    environment.globals["listing"] = listing
    return environment
