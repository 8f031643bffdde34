"""Pig's header: authors, description and acknowledgements, in comments or a docstring."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.grading.results import Finding
from hogkit.style.program import Program, bare_string
from hogkit.style.starters import PIG_DOCSTRING_SIGN

LONGEST_LINE = 300

_ADVICE = {
    "authors": 'The header names no authors: write who you are after "Authors:" at the top.',
    "description": 'The header has no description: say what the program does after "Description:".',
    "acknowledgements": (
        'The header has no acknowledgements: after "Acknowledgements:", say who or what '
        'helped you, or "none".'
    ),
}
_LABELS = {
    "acknowledgements": (
        r"ac?kn?o\w*|credits?|thanks|sources?|help\w*|collaborat\w+|references?|citations?"
        r"|resources?|attributions?|assistance|(worked|talked|discussed|spoke) (with|to)"
    ),
    "authors": (
        r"authors?|by|partners?|students?|team|group|members?|pair|programmers?|coders?|creators?"
        r"|(?<!file )(?<!program )(?<!project )names?"
    ),
    "description": r"desc\w*|purpose|about|summary|overview|synopsis|what|program",
}
_LABELLED = re.compile(r"\W*([A-Za-z][\w()/&' ]{0,40}?)\s*(?::|=| - | -- |\u2013|\u2014|$)(.*)")
_OTHER_LABEL = re.compile(r"\W*(date|due|course|class|section|file|version)\b[\w ]{0,9}:", re.I)
_PLACEHOLDER = re.compile(
    r"your names?( here)?|names? here|what this program does|who or what helped you, or .none."
    r"|\b(todo|tbd|fixme|xxx+|fill (this |me )?in)\b.*|<[^@>]*>|pig\.py",
    re.IGNORECASE,
)
# What gives each part away in a header that has no labels.
_SIGNS = {
    "acknowledgements": re.compile(
        r"(?i:\b(ac?knowledg|thank|help|credit|consult|assist|collaborat|borrow|adapted|based on"
        r"|alone\b|on (our|my) own|(our|my) own work|by (our|my)sel|office hours|no outside"
        r"|(work(ed)?|talk(ed)?|discussed|spoke)( \w+){0,2} with\b|talked to"
        r"|(any|no).?(one|body) else))"
    ),
    "authors": re.compile(r"\b(?i:by|authors?) [^\W\da-z_]|\w@\w|\(c\)|Copyright"),
    "description": re.compile(r"(?i:\b(game|dice|plays?|program|simulat\w+|implement\w+)\b)"),
}
_BYLINE = re.compile(r"(^\W*|(written|created|made|coded) )by ", re.IGNORECASE)
_NOT_A_PERSON = re.compile(
    r"(?i:pig|game|dice|homework|hw|assignment|project|college|university|computer|science|python"
    r"|intro\w*|fall|winter|spring|the|lab|cs|prof\w*|py)"
)


def header_end(program: Program) -> int:
    """Return the line where the code starts, and so where comments begin to be about it."""
    lines = (part.node.lineno for part in program.parts if bare_string(part.node) is None)
    return next(lines, 0)


def unfilled_header(program: Program) -> Iterator[Finding]:
    filled: set[str] = set()
    implied: set[str] = set()
    label_lines: dict[str, int] = {}
    for block, labels_only in _blocks(program):
        field = ""  # The label that is still waiting for its text.
        for number, text in block:
            label, value = _split(text[:LONGEST_LINE])
            has_text = bool(re.search(r"[^\W\d_]", _PLACEHOLDER.sub("", value)))
            if _OTHER_LABEL.match(text):
                field = ""
            if label:
                label_lines.setdefault(label, number)
                field = label
            if has_text and field:
                filled.add(field)
                field = ""
            if has_text and not labels_only:
                implied |= _unlabelled(text[:LONGEST_LINE])
    # Where a label stands empty, a chance word elsewhere does not fill it.
    filled |= implied - set(label_lines)
    for name, message in _ADVICE.items():
        if name not in filled:
            yield Finding(label_lines.get(name, 1), "unfilled-header", message)


def _split(text: str) -> tuple[str, str]:
    """Return which part a line is labelled as, if any, and the text after its label."""
    match = _LABELLED.match(text)
    if match:
        words, value = match.groups()
        is_heading = match.end(1) == len(text.rstrip())
        for name, label in _LABELS.items():
            pattern = rf"({label})$" if is_heading else rf"(.*[\W_])?({label})(\b|_)"
            if len(words.split()) <= 4 and re.match(pattern, words, re.IGNORECASE):
                return name, value
    return "", text


def _unlabelled(text: str) -> set[str]:
    found = {name for name, sign in _SIGNS.items() if sign.search(text)}
    if len(text.split()) < 3:
        found.discard("description")
    if "acknowledgements" in found and not _BYLINE.search(text):
        found.discard("authors")  # Whoever helped is not an author.
    elif any(map(_is_people, re.split(r"[,;:|(]| -+ ", text))):
        found.add("authors")
    return found


def _is_people(text: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word not in ("and", "de", "van")]
    are_names = all(word[0].isupper() and not _NOT_A_PERSON.fullmatch(word) for word in words)
    return len(words) >= 2 and are_names


def _blocks(program: Program) -> Iterator[tuple[list[tuple[int, str]], bool]]:
    """Yield the numbered lines of each piece of text above the first function.

    With each comes whether only its labelled lines count, as in the starter's own docstring.
    """
    for part in program.parts:
        is_first = part is program.parts[0]
        if is_first or part.name not in program.starter.given:
            above = [comment for comment in part.comments if comment.line < part.node.lineno]
            # Comments that lead straight into a function are about that function.
            touches = bool(above) and above[-1].line == part.node.lineno - 1
            about_function = part.is_definition and touches and not is_first
            yield [(comment.line, comment.text) for comment in above], about_function
        if part.is_definition:
            return
        text = bare_string(part.node)
        if text is not None:
            lines = list(enumerate(map(str.strip, text.split("\n")), part.node.lineno))
            yield lines, PIG_DOCSTRING_SIGN in text
        elif part.name.startswith("__") and isinstance(part.node, ast.Assign):
            values = " ".join(
                node.value for node in part.all(ast.Constant) if isinstance(node.value, str)
            )
            yield [(part.node.lineno, f"{part.name.strip('_')}: {values}")], False
