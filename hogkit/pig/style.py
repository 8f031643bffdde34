"""Pig's style mark."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hogkit.engine.outline import Part, bare_string, called_name, last_line, names_in
from hogkit.engine.results import Finding
from hogkit.records import dataclass
from hogkit.style.clarity import explains, missing_docstrings, mixed_indentation, mixed_naming
from hogkit.style.dead_code import asks
from hogkit.style.prints import asked_to_print, is_debugging, judged_parts, prints_in, stray_print
from hogkit.style.program import TO_DO, StudentProgram, piece_names, wording
from hogkit.style.rubric import CALLS, DEAD_CODE, GIVEN, Criterion, Style

# Only the docstring that our pig.py starts with names the grader and this flag.
PIG_DOCSTRING_SIGN = "pig_grader.py -"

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
_OTHER_LABEL = re.compile(
    r"(date|due|course|class|section|file|version|e-?mail|usage|run|notes?|instructor|prof"
    r"|teacher|title|assignment|homework|hw|lab|project|licen[cs]e|rules|todo|coding|encoding"
    r"|python|time|last|created|modified|updated|term|semester|id|extension|bugs)s?\b",
    re.IGNORECASE,
)
# A label is up to four words in any script and then a sign, or is written as in "@author Ada".
_WORD = r"[^\s:=\uff1a\u3011,.-][^\s:=\uff1a\u3011,.]*"
_START = r"[\W\d_]*(?=[^\W\d_])"
_SIGN = r"(?::(?!//)|[=\uff1a\u3011\u2013\u2014]| --? )"
_LABELLED = re.compile(rf"{_START}({_WORD}(?: {_WORD}){{0,3}}?)\s*{_SIGN}(.*)")
_TAGGED = re.compile(r"@(\w+)(.*)")
_HEADING = re.compile(rf"{_START}({_WORD})()\W*$")  # One word, with its text on the next line.
_PLACEHOLDER = re.compile(
    r"your names?( here)?|names? here|what this program does|who or what helped you, or .none."
    r"|<[^@>]*>|pig\.py|^\W*(me|us|myself|anonymous|someone)\W*$",
    re.IGNORECASE,
)
_ENGLISH = re.compile(r"(?i)\b(the|and|of|to|is|for|with|this|we|it|our|my|by|in|on|not)\b")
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
_COURSE_WORD = re.compile(
    r"(?i:pig|game|dice|homework|hw|assignment|project|college|university|computer|science|python"
    r"|intro\w*|fall|winter|spring|the|lab|cs|prof\w*|py)"
)


def header_end(program: StudentProgram) -> int:
    """Return the line where the code starts, and so where comments begin to be about it."""
    lines = (part.node.lineno for part in program.parts if bare_string(part.node) is None)
    return next(lines, 0)


@dataclass()
class _Remark:
    """One thing that the header says: a label with its text, or a line with no label."""

    line: int
    label: str
    text: str

    @property
    def part(self) -> str:
        """Which of the three parts the label names, if we know it."""
        for name, pattern in _LABELS.items():
            if re.search(rf"(^|[\W_])({pattern})(\b|_)", self.label, re.IGNORECASE):
                return name
        return ""

    @property
    def is_filled(self) -> bool:
        is_nothing = self.label and self.text.strip() in ("-", "/", "\u2013", "\u2014")  # "None".
        has_words = re.search(r"[^\W\d_]", _PLACEHOLDER.sub("", self.text))
        return bool(is_nothing or has_words) and not TO_DO.match(self.text)

    @property
    def could_be_any_part(self) -> bool:
        """Whether it has a label that we don't know, or is a sentence that is not English."""
        words = re.findall(r"[\u3040-\u9fff]|[^\W\d_]+", self.text)
        if self.label:
            is_date = len(words) <= 1 and re.search(r"\d", self.text)
            is_other = _OTHER_LABEL.match(self.label) or _COURSE_WORD.fullmatch(
                self.label.split()[0]
            )
            return not (self.part or is_other or is_date)
        is_prose = len(words) >= 4 and not self.text.istitle()
        is_technical = re.search(r"\d{3}|[!/]\w", self.text)
        is_read = _ENGLISH.search(self.text) or _unlabelled(self.text) - {"authors"}
        return is_prose and not is_technical and not is_read


def unfilled_header(program: StudentProgram) -> Iterator[Finding]:
    remarks = list(_remarks(program))
    filled = [remark for remark in remarks if remark.is_filled]
    label_lines = {remark.part: remark.line for remark in reversed(remarks)}
    # Where a label stands empty, a chance word elsewhere does not fill it.
    empty = label_lines.keys() - {remark.part for remark in filled}
    unread = [remark for remark in filled if remark.could_be_any_part]
    absent = _ADVICE.keys() - label_lines.keys() - _signs_in(r for r in filled if r not in unread)
    seeming = absent & _signs_in(unread)
    if len(unread) > len(seeming):
        # There is no telling which line is which part, but they can be counted.
        yield from [Finding(1, "unfilled-header", _TOO_SHORT)] * (len(absent) - len(unread))
        seeming = absent
    for name, message in _ADVICE.items():
        if name in empty | (absent - seeming):
            yield Finding(label_lines.get(name, 1), "unfilled-header", message)


def _signs_in(remarks: Iterable[_Remark]) -> set[str]:
    return set().union(*(_unlabelled(f"{r.label}: {r.text}".strip(": ")) for r in remarks))


def _remarks(program: StudentProgram) -> Iterator[_Remark]:
    for block, labels_only in islice(_blocks(program), MOST_LINES):
        remarks: list[_Remark] = []
        clauses = ((n, text) for n, line in block for text in line[:LONGEST_LINE].split("; "))
        for number, text in islice(clauses, MOST_LINES):
            match = _LABELLED.match(text) or _TAGGED.match(text) or _HEADING.match(text)
            remark = _Remark(number, match[1], match[2]) if match else _Remark(number, "", text)
            if remarks and _is_text_for(remarks[-1], remark):
                remarks[-1].text = text if re.search(r"\w", text) else ""
            else:
                remarks.append(remark)
        yield from (remark for remark in remarks if remark.part or not labels_only)


def _is_text_for(above: _Remark, remark: _Remark) -> bool:
    """Whether a line fills in the empty label ABOVE, as "Bo: tuples" does under "Thanks:"."""
    if not above.label or above.is_filled or remark.part not in ("", above.part):
        return False
    stands_alone = bool(remark.label and remark.text)
    return not stands_alone or bool(above.part and not _OTHER_LABEL.fullmatch(remark.label))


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
    are_names = all(word[0].isupper() and not _COURSE_WORD.fullmatch(word) for word in words)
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


_CODE_WORDS = re.compile(r"\b[a-z]+(?:[A-Z]|_[a-z])\w*|\b\w+(?==\s*$)")


def no_comments(program: StudentProgram) -> Iterator[Finding]:
    start = header_end(program)
    for part in program.own:
        if any(comment.line >= start and explains(comment) for comment in program.comments[part]):
            return
    message = "Your code has no comments: add a few with #, saying why the harder steps are there."
    yield Finding(0, "no-comments", message)


def pig_prints(program: StudentProgram) -> Iterator[Finding]:
    # These must show facts, in any form. The rest may tell the players what is happening.
    must_print = program.reach(["human"]) | {"play", "main"} | asked_to_print(program)
    may_print = program.reach(["turn"]) | set(program.signatures)
    for part in judged_parts(program):
        is_free = part.name in must_print or (part.is_definition and part.name not in may_print)
        calls = prints_in(program, part)
        dumps = set() if is_free or not calls else set(_dumps(program, part, calls))
        yield from (stray_print(call) for call in calls if call in dumps or is_debugging(call))


def _dumps(program: StudentProgram, part: Part, calls: list[ast.Call]) -> Iterator[ast.Call]:
    """Yield the prints that show a value under its name in the code, or with no words at all."""
    values = {name for name, _ in part.bindings()} | program.signatures.keys()
    # These may be text already, which can be shown alone.
    messages = {"play", *_message_variables(part), *(program.named.keys() - program.signatures)}
    captioned = {last_line(call) + 1 for call in calls if wording(call).strip()}
    for call in calls:
        if words := wording(call):
            is_dump = not part.read.isdisjoint(_CODE_WORDS.findall(words))
        else:
            names = piece_names(call)
            is_dump = bool(names & values) and not names & messages and call.lineno not in captioned
        if is_dump:
            yield call


def _message_variables(part: Part) -> set[str]:
    """Return the variables that may hold text, or a roll to show to the players."""
    found = set()
    if part.name not in ("rollDice", "getScore", "holdIfWinning", "turn"):
        found = {arg.arg for arg in part.all(ast.arg)}
    for line in part.all(ast.Assign):
        for node in ast.walk(line.value):
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text or getattr(node, "id", "") == "rollDice":
                found.update(*map(names_in, line.targets))
                break
    return found


# Pauses that make the players wait for nothing

LONGEST_SLEEP = 3  # Seconds. Up to this, a sleep only paces the game.


def pauses(program: StudentProgram) -> Iterator[Finding]:
    for part in program.watched + program.own:
        for call in part.all(ast.Call):
            if message := _complaint(program, part, call):
                yield Finding(call.lineno, "pause", message)


def _complaint(program: StudentProgram, part: Part, call: ast.Call) -> str:
    name = called_name(call)
    if name == "sleep" and any((program.number(n) or 0) > LONGEST_SLEEP for n in call.args):
        return f"This makes the players wait: sleep for {LONGEST_SLEEP} seconds at most."
    if name == "system" and "pause" in wording(call).lower():
        return "This makes the players wait for nothing: remove the pause."
    if asks(call) and _is_ignored(part, call):
        return "This waits for Enter and ignores the answer: remove the pause."
    return ""


def _is_ignored(part: Part, call: ast.Call) -> bool:
    user = part.parents[call]
    if isinstance(user, ast.Assign) and part.is_definition:
        name = getattr(user.targets[0], "id", "")
        return bool(name) and name not in part.read and name not in part.globals
    return isinstance(user, ast.Expr)


def _is_extra(part: Part) -> bool:
    """The extension is a strategy, under any name."""
    return any(len(args.args) == 4 or args.vararg for args in part.all(ast.arguments))


_RUBRIC = (
    Criterion(
        "Header",
        1.5,
        "The top of the file gives the authors, a description and acknowledgements; "
        "each missing part costs 0.5.",
        {"unfilled-header": 0.5},
    ),
    Criterion(
        "Docstrings",
        1.0,
        "Every function, your own helpers included, has a docstring of its own; "
        "each missing or pasted one costs 0.25.",
        {"missing-docstring": 0.25, "pasted-docstring": 0.25},
    ),
    Criterion(
        "Comments",
        0.75,
        "Comments of your own explain the harder steps; having none costs 0.75.",
        {"no-comments": 0.75},
    ),
    Criterion(
        "Clear, consistent style",
        1.0,
        "Your names say what they hold and are all camelCase or all snake_case, blocks are "
        "indented alike, and statements have a line each; each function with unclear names "
        "costs 0.5, as do pasted lines or a pasted table, and any other lapse 0.25.",
        {
            **dict.fromkeys(["unclear-name", "pasted-lines", "pasted-table"], 0.5),
            **dict.fromkeys(["mixed-naming", "mixed-indentation", "crowded-lines"], 0.25),
        },
    ),
    Criterion(
        "No dead code, stray prints or pauses",
        1.0,
        "Nothing is unreachable, without effect, unused or commented out, and the game prints "
        "only what is meant for its players and waits only for their choices (a short sleep "
        "for pacing is fine); each leftover or debug print costs 0.25, and each pause 0.5.",
        {**DEAD_CODE, "debug-print": 0.25, "debug-tool": 0.25, "pause": 0.5},
    ),
    CALLS,
    GIVEN,
)

STYLE = Style(
    _RUBRIC,
    checks=(
        unfilled_header,
        missing_docstrings,
        no_comments,
        mixed_naming,
        mixed_indentation,
        pig_prints,
        pauses,
    ),
    not_judged="whether the header, a comment or a docstring is true or useful",
    is_extra=_is_extra,
    needs_starter=False,
)
