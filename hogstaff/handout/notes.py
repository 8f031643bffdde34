"""An instructor's own Markdown, as a section of the handout."""

from __future__ import annotations

from html import escape

USUAL_TITLE = "Notes from your course"


def notes_section(markdown: str) -> str:
    """Return the section. A heading at the very top is its title, and HTML stays text."""
    if not markdown.strip():
        return ""
    from markdown_it import MarkdownIt  # Only now, so that a starter needs nothing installed.

    # A picture would not be in the zip, so it is left as a link.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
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
    heading = f'<h2 id="notes">{escape(title or USUAL_TITLE)}</h2>'
    return f'<section class="notes">\n{heading}\n{body}</section>\n'
