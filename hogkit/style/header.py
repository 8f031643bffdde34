"""Pig's header: authors, description and acknowledgements, in comments or a docstring."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import islice

from hogkit.grading.outline import bare_string
from hogkit.grading.results import Finding
from hogkit.style.program import StudentProgram
from hogkit.style.starters import PIG_DOCSTRING_SIGN

LONGEST_LINE = 300
MOST_LINES = 100  # Of any one block of comments, and the most blocks.

_ADVICE = {
    "authors": 'The header names no authors: write who you are after "Authors:" at the top.',
    "description": 'The header has no description: say what the program does after "Description:".',
    "acknowledgements": (
        'The header has no acknowledgements: after "Acknowledgements:", say who or what '
        'helped you, or "none".'
    ),
}
_TOO_SHORT = (
    "The header seems to lack one of its three parts: give the authors, a description and "
    "acknowledgements a line each."
)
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
# In a language that we can't read, a label and its text stand for one part, as does a sentence.
_ANY_LABEL = re.compile(r"\W*[^\W\d_][^:\uff1a\d]{0,40}[:\uff1a](?!//)(.*)")
_ENGLISH = re.compile(r"(?i)\b(the|and|of|to|is|for|with|this|we|it|our|my|by|in|on|not)\b")
_LABELLED = re.compile(r"\W*([A-Za-z][\w()/&' ]{0,40}?)\s*(?::|=| - | -- |\u2013|\u2014|$)(.*)")
_OTHER_LABEL = re.compile(
    r"\W*(date|due|course|class|section|file|version|e-?mail|usage|run|notes?|instructor|prof"
    r"|teacher|title|assignment|homework|hw|lab|project|licen[cs]e|rules|todo|coding|encoding"
    r"|python|time|last|created|modified|updated|term|semester|id)\w*[\w ]{0,9}:",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"your names?( here)?|names? here|what this program does|who or what helped you, or .none."
    r"|\b(todo|tbd|fixme|xxx+|fill (this |me )?in)\b.*|<[^@>]*>|pig\.py"
    r"|^\W*(me|us|myself|anonymous|someone)\W*$",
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


def header_end(program: StudentProgram) -> int:
    """Return the line where the code starts, and so where comments begin to be about it."""
    lines = (part.node.lineno for part in program.parts if bare_string(part.node) is None)
    return next(lines, 0)


def unfilled_header(program: StudentProgram) -> Iterator[Finding]:
    label_lines, filled, unread = _read(program)
    missing = _ADVICE.keys() - filled
    unlabelled = missing - set(label_lines)
    seeming = unlabelled & set().union(*map(_unlabelled, unread))
    is_english = {"authors", "description"} <= label_lines.keys()
    if len(unread) > len(seeming) and not is_english:
        # There is no telling which line is which part, but they can be counted.
        yield from [Finding(1, "unfilled-header", _TOO_SHORT)] * (len(unlabelled) - len(unread))
        seeming = unlabelled
    for name, message in _ADVICE.items():
        if name in missing - seeming:
            yield Finding(label_lines.get(name, 1), "unfilled-header", message)


def _read(program: StudentProgram) -> tuple[dict[str, int], set[str], list[str]]:
    """Return the line of each part's label, the parts that are there, and the lines left unread."""
    label_lines: dict[str, int] = {}
    filled: set[str] = set()
    implied: set[str] = set()
    unread = []
    for block, labels_only in islice(_blocks(program), MOST_LINES):
        field = ""  # The label that is still waiting for its text.
        for number, whole in block[:MOST_LINES]:
            text = whole[:LONGEST_LINE]
            label, value = _split(text)
            if _OTHER_LABEL.match(text):
                field = ""
            if label:
                label_lines.setdefault(label, number)
                field = label
            if not re.search(r"[^\W\d_]", _PLACEHOLDER.sub("", value)):
                continue
            if not labels_only and not field and _is_unread(text):
                unread.append(text)
            elif not labels_only:
                implied |= _unlabelled(text)
            filled.add(field)
            field = ""
    # Where a label stands empty, a chance word elsewhere does not fill it.
    return label_lines, filled | (implied - set(label_lines)), unread


def _is_unread(text: str) -> bool:
    """Whether a line says something under a label that we don't know, or not in English."""
    if labelled := _ANY_LABEL.match(text):
        value = _PLACEHOLDER.sub("", labelled[1]).strip(" *")
        is_text = re.match(r"\W*[^\W\d_]", value) and not re.search(r"\d{3}|\.py", value)
        return bool(is_text) and not _OTHER_LABEL.match(text)
    words = re.findall(r"[\u3040-\u9fff]|[^\W\d_]+", text)
    is_prose = len(words) >= 4 and not text.istitle() and not re.search(r"\d{3}|[!/]\w", text)
    return is_prose and not _ENGLISH.search(text) and not _unlabelled(text) - {"authors"}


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


def _blocks(program: StudentProgram) -> Iterator[tuple[list[tuple[int, str]], bool]]:
    """Yield the numbered lines of each piece of text above the first function.

    With each comes whether only its labelled lines count, as in the starter's own docstring.
    """
    for part in program.parts:
        is_first = part is program.parts[0]
        if is_first or part.name not in program.given:
            above = [
                comment for comment in program.comments[part] if comment.line < part.node.lineno
            ]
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
