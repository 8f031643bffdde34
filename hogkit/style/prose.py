"""The words that go with the code: docstrings, comments and the description of a strategy."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from hogkit.grading.lexing import Comment
from hogkit.grading.outline import bare_string
from hogkit.grading.results import Finding
from hogkit.style.commented import as_code
from hogkit.style.header import header_end
from hogkit.style.program import StudentProgram, shown
from hogkit.style.starters import STRATEGY_PROMPT, STUB_COMMENT, TO_DO

LEAST_DESCRIPTION = 4  # Words.
LEAST_DESCRIPTION_IN_COMMENTS = 8

# Chinese and Japanese put no spaces between words, so each character counts.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+")
_FILLER = {"this", "here", "is", "a", "the", "my", "our", "final", "strategy", "for", "hog"}
_NOT_AN_EXPLANATION = re.compile(rf"{TO_DO.pattern}|noqa|type:|pylint|fmt:")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


_PROMPT = _words(STRATEGY_PROMPT)
_PROMPT_PHRASES = set(zip(_PROMPT, _PROMPT[1:], _PROMPT[2:]))


def is_starter_wording(line: str) -> bool:
    """Whether a line of the strategy's docstring is a starter's, whatever its numbers are."""
    return f" {' '.join(_words(line))} " in f" {' '.join(_PROMPT)} "


def _own_word_count(text: str) -> int:
    """Count the words that are not part of a phrase from a starter's docstring."""
    lines = [line.strip() for line in text.split("\n")]
    prose = [
        line
        for line in lines
        if line != "True"
        and not line.startswith((">>>", "# BEGIN", "# END"))
        and not _NOT_AN_EXPLANATION.match(line)
    ]
    words = _words("\n".join(prose))
    given = {
        start + offset
        for start, phrase in enumerate(zip(words, words[1:], words[2:]))
        if phrase in _PROMPT_PHRASES
        for offset in range(3)
    }
    own = [word for place, word in enumerate(words) if place not in given]
    return 0 if _FILLER.issuperset(own) else len(own)


def undescribed_strategy(program: StudentProgram) -> Iterator[Finding]:
    part = program.named.get(program.starter.described)
    if not part or part.name not in program.written or not isinstance(part.node, ast.FunctionDef):
        return
    # A second string straight after the docstring reads as more of it.
    strings = []
    for line in part.node.body:
        text = bare_string(line)
        if text is None:
            break
        strings.append(text)
    if _own_word_count("\n".join(strings)) >= LEAST_DESCRIPTION:
        return
    remarks = [comment.text for comment in program.comments[part] if _explains(comment)]
    if _own_word_count("\n".join(remarks)) >= LEAST_DESCRIPTION_IN_COMMENTS:
        message = f"Only comments describe {part.name}: sum up how it chooses in its docstring."
        yield Finding(part.node.lineno, "description-in-comments", message)
    else:
        message = f"Say in the docstring of {part.name} how it chooses, in a sentence or more."
        yield Finding(part.node.lineno, "undescribed-strategy", message)


def missing_docstrings(program: StudentProgram) -> Iterator[Finding]:
    for part in program.own:
        if isinstance(part.node, ast.FunctionDef) and program.named[part.name] is part:
            text = (bare_string(part.node.body[0]) or "").strip()
            if not _words(text) or _NOT_AN_EXPLANATION.match(text) or _is_placeholder(text):
                message = (
                    f"{shown(part.name)} has no docstring: on the first line under its def, "
                    "say in triple quotes what it does."
                )
                yield Finding(part.node.lineno, "missing-docstring", message)


def _is_placeholder(text: str) -> bool:
    return "\n" not in text and bool(STUB_COMMENT.search(text))


def no_comments(program: StudentProgram) -> Iterator[Finding]:
    start = header_end(program)
    for part in program.own:
        if any(comment.line >= start and _explains(comment) for comment in program.comments[part]):
            return
    message = "Your code has no comments: add a few with #, saying why the harder steps are there."
    yield Finding(0, "no-comments", message)


def _explains(comment: Comment) -> bool:
    text = comment.text
    if STUB_COMMENT.search(text) or _NOT_AN_EXPLANATION.match(text):
        return False
    return bool(_words(text)) and text != "else:" and as_code(text) is None
