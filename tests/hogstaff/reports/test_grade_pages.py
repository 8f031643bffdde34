"""The code listing."""

import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from hogstaff.pages import listing

PIECES = ['"', "'", '"""', "'''", "\\", "\n", "#", "def ", "f", "1", " ", "<b>", "&lt;", "</code>"]


def shown_lines(page):
    rows = re.findall(r"<i>(\d+)</i><code>(.*)</code>", page)
    return {int(n): html.unescape(re.sub(r"</?span[^>]*>", "", code)) for n, code in rows}


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_listing_shows_every_line_as_it_is(source):
    page = listing(source + "\n")
    assert shown_lines(page) == dict(enumerate(source.split("\n"), 1))
    assert "<b>" not in page
    assert all(row.count("<span") == row.count("</span>") for row in page.split("\n"))


def test_highlighting_follows_strings_across_lines():
    page = listing('def f():\n    """if\n    # else"""\n    return 10  # "done\n')
    assert re.findall(r'<span class="(\w+)">(.*?)</span>', page) == [
        ("keyword", "def"),
        ("defined", "f"),
        ("string", '"""if'),
        ("string", '    # else"""'),
        ("keyword", "return"),
        ("number", "10"),
        ("comment", '# "done'),
    ]


def test_an_excerpt_keeps_its_numbers_and_shows_hidden_characters():
    page = listing("a\x0c\nb\nc\u202e\n", only=[3, 1, 99], notes={3: ["<why>"]}, anchor="L")
    assert shown_lines(page) == {1: "a\\x0c", 3: "c\\u202e"}
    assert page.count('class="gap"') == 1 and 'id="L3"' in page and "&lt;why&gt;" in page
