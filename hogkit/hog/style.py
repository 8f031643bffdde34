"""Hog's composition mark."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from hogkit.engine.outline import Part, bare_string, called_name
from hogkit.engine.results import Finding
from hogkit.records import dataclass
from hogkit.style.clarity import NOT_AN_EXPLANATION, explains, prose_words
from hogkit.style.given import changed_constants
from hogkit.style.prints import asked_to_print, is_debugging, judged_parts, prints_in, stray_print
from hogkit.style.program import StudentProgram, pieces, wording
from hogkit.style.repeats import copied_blocks
from hogkit.style.rubric import CALLS, DEAD_CODE, GIVEN, Criterion, Stretch, Style

# What the docstring of final_strategy says before a student has described anything.
STRATEGY_PROMPT = """
Problem 9. Return a number of dice, an int from 0 to 10, that wins often.
The grader works out your exact win rate against always_roll(5), under the
true rules, as the mean of going first and second. Unless your course sets
other lines, 0.59 earns 3 points, 0.585 earns 2 and 0.575 earns 1.
It asks about every pair of scores, and allows 60 seconds for them all.
A strategy that uses randomness or memory gets a seeded estimate instead.
*** DESCRIBE YOUR STRATEGY HERE ***
Write a brief description of your final strategy.
*** YOUR DESCRIPTION HERE ***
*** YOUR CODE HERE ***
"""

LEAST_DESCRIPTION = 4  # Words.
LEAST_DESCRIPTION_IN_COMMENTS = 8
_FILLER = {"this", "here", "is", "a", "the", "my", "our", "final", "strategy", "for", "hog"}


_PROMPT = prose_words(STRATEGY_PROMPT)
_PROMPT_PHRASES = set(zip(_PROMPT, _PROMPT[1:], _PROMPT[2:]))


def is_starter_wording(line: str) -> bool:
    """Whether a line of the strategy's docstring is a starter's, whatever its numbers are."""
    return f" {' '.join(prose_words(line))} " in f" {' '.join(_PROMPT)} "


def _own_word_count(text: str) -> int:
    """Count the words that are not part of a phrase from a starter's docstring."""
    lines = [line.strip() for line in text.split("\n")]
    prose = [
        line
        for line in lines
        if line != "True"
        and not line.startswith((">>>", "# BEGIN", "# END"))
        and not NOT_AN_EXPLANATION.match(line)
    ]
    words = prose_words("\n".join(prose))
    given = {
        start + offset
        for start, phrase in enumerate(zip(words, words[1:], words[2:]))
        if phrase in _PROMPT_PHRASES
        for offset in range(3)
    }
    own = [word for place, word in enumerate(words) if place not in given]
    return 0 if _FILLER.issuperset(own) else len(own)


def undescribed_strategy(program: StudentProgram) -> Iterator[Finding]:
    part = program.named.get(program.style.described)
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
    remarks = [comment.text for comment in program.comments[part] if explains(comment)]
    if _own_word_count("\n".join(remarks)) >= LEAST_DESCRIPTION_IN_COMMENTS:
        message = f"Only comments describe {part.name}: sum up how it chooses in its docstring."
        yield Finding(part.node.lineno, "description-in-comments", message)
    else:
        message = f"Say in the docstring of {part.name} how it chooses, in a sentence or more."
        yield Finding(part.node.lineno, "undescribed-strategy", message)


_REPORTER = "max_scoring_num_rolls"
_PROBLEM_6_WORDS = re.compile(r"dice|scores|on average", re.IGNORECASE)


def hog_prints(program: StudentProgram) -> Iterator[Finding]:
    printing = asked_to_print(program)
    silent = program.reach(program.signatures, avoiding=printing | {_REPORTER})
    reporting = program.reach([_REPORTER]) - silent
    free = program.reach(printing - {_REPORTER}) - silent
    report = []
    for part in judged_parts(program):
        if part.name in reporting:
            report += prints_in(program, part)
        elif part.name not in free:
            yield from map(stray_print, prints_in(program, part))
    # Problem 6's own line may be built elsewhere, or printed in pieces.
    worded = {call for call in report if _PROBLEM_6_WORDS.search(wording(call))}
    debugging = {call for call in report if is_debugging(call)}
    in_pieces = any(keyword.arg == "end" for call in report for keyword in call.keywords)
    has_line = not in_pieces and any("on average" in wording(call) for call in worded - debugging)
    for call in report:
        if call in debugging or (has_line and call not in worded and call.args):
            yield stray_print(call)


def repeated_logic(program: StudentProgram) -> Iterator[Finding]:
    # To do again the job of a function that should be called is one slip, which has its finding.
    missed = {name: program.missing_calls(name) for name in program.marked}
    function_at = program.outline.function_at
    paid_for: set[int] = set()  # A rule inside a copied block is not a second copy.
    for first, last, original in copied_blocks(program.answers):
        paid_for.update(range(first, last + 1))
        if function_at(original) not in missed.get(function_at(first), ()):
            message = (
                f"Lines {first} to {last} repeat the code at line {original}: "
                "put it in one function, and call that in both places."
            )
            yield Stretch(first, "repeated-block", message, last)
    yield from repeated_rules(program, paid_for)


# The special rules, worked out again where a call would do. No rule is known here, since a course
# can change them. Each is read from the student's own answer, as the arithmetic that it does with
# fixed numbers.

# These tests are one line each, and a strategy may well look ahead with its own.
FREE_HOG_WILD_TESTS = 2
FREE_SWAP_TESTS_IN_PLAY = 2  # One for each direction.
FREE_SWAP_TESTS_IN_STRATEGIES = 5  # Two in Problem 8, and three in Problem 9.

Step = tuple[str, float]  # Such as ("%", 7).
_SIGNS = {ast.Mod: "%", ast.FloorDiv: "//", ast.Div: "//"}
_DIGITS: list[Step] = [("%", 10), ("//", 10)]


@dataclass(frozen=True)
class Formula:
    """The arithmetic in one test, or else all that a function does to one variable."""

    part: Part
    steps: frozenset[Step]
    lines: list[int]  # One for each time that it is written.
    both_ways: bool = False  # As a test with abs or % is, where `a == 2 * b` is not.


def repeated_rules(program: StudentProgram, paid_for: set[int]) -> Iterator[Finding]:
    """Yield each needless copy of a rule, but for those on the lines PAID_FOR."""
    wild_home = program.reach(["select_dice"])
    bacon_home = program.reach(["take_turn"], avoiding=["roll_dice", "select_dice"])
    swap_home = program.reach(["play"], avoiding=["take_turn", "select_dice"])
    # Where a helper exists, that is the original and the others are the copies.
    usual = program.reach(
        name for name, problem in program.problems.items() if not problem.solution
    )
    answers = (part for part in program.answers if part.name in usual)  # Others' sums may be alike.
    parts = sorted(answers, key=lambda part: part.name in program.problems)

    # Two rules can do the same arithmetic, so what is in the home of one is no copy of another.
    only_bacon, only_wild = bacon_home - wild_home - swap_home, wild_home - bacon_home
    tests = [t for part in parts if part.name not in only_bacon for t in _tests(program, part)]
    wild, swap = _like(tests, wild_home), _like(tests, swap_home)
    if wild and swap and wild[0].steps == swap[0].steps:
        swap = []  # What play works out first is Hog Wild again.
    taken = {line for test in wild + swap for line in test.lines}
    sums = [s for part in parts if part.name not in only_wild for s in _sums(program, part, taken)]

    yield from _copies("Free Bacon", _like(sums, bacon_home), paid_for, free=1)
    yield from _wild_copies(program, wild, paid_for)
    yield from _swap_copies(program, swap, paid_for)


def _wild_copies(
    program: StudentProgram, tests: list[Formula], paid_for: set[int]
) -> Iterator[Finding]:
    home = program.reach(["select_dice"])
    size = 2 if sum(test.part.name in home for test in tests) > 1 else 1  # A test for each score.
    if "select_dice" in program.missing_calls("play"):  # That slip has its own finding.
        tests = [test for test in tests if test.part.name != "play"]
    return _copies("Hog Wild", tests, paid_for, FREE_HOG_WILD_TESTS * size, size)


def _swap_copies(
    program: StudentProgram, tests: list[Formula], paid_for: set[int]
) -> Iterator[Finding]:
    simulator = program.reach(["play"])
    in_play = [t for t in tests if t.part.name in simulator for _ in range(1 + t.both_ways)]
    looking_ahead = [test for test in tests if test.part.name not in simulator]
    yield from _copies("Swine Swap", in_play, paid_for, FREE_SWAP_TESTS_IN_PLAY, size=2)
    yield from _copies("Swine Swap", looking_ahead, paid_for, FREE_SWAP_TESTS_IN_STRATEGIES, size=2)


def _copies(
    rule: str, formulas: list[Formula], paid_for: set[int], free: int, size: int = 1
) -> Iterator[Finding]:
    """Yield a finding for every SIZE formulas, which make one copy, after the FREE ones."""
    lines = [line for formula in formulas for line in formula.lines if line not in paid_for]
    for line in sorted(set(lines[free::size]) - set(lines[:1])):
        message = (
            f"{rule} is worked out here and at line {lines[0]} too: "
            "write it once, and call that function wherever you need it."
        )
        yield Finding(line, "repeated-rule", message)


def _like(formulas: list[Formula], home: set[str]) -> list[Formula]:
    """Return the FORMULAS that match the first one in the functions named in HOME."""
    original = next((formula for formula in formulas if formula.part.name in home), None)
    return [formula for formula in formulas if original and formula.steps == original.steps]


def _tests(program: StudentProgram, part: Part) -> Iterator[Formula]:
    """Yield each exact comparison that does arithmetic, and each remainder outside one."""
    inside: set[ast.AST] = set()
    for test in part.all(ast.Compare):
        nodes = pieces(test)
        steps = {step for node in nodes for step in _divisions(program, node) if step[0] == "%"}
        is_exact = isinstance(test.ops[0], (ast.Eq, ast.NotEq, ast.In, ast.NotIn))
        if steps or (is_exact and any(isinstance(node, ast.BinOp) for node in nodes)):
            inside.update(nodes)
            both_ways = bool(steps) or any(called_name(node) in ("abs", "max") for node in nodes)
            numbers = {program.number(node) or 0 for node in nodes} - {n for _, n in steps}
            steps |= {("==" if is_exact else "<", number) for number in numbers if number > 1}
            if _is_telling(steps) and not any(_divisions(program, n) == _DIGITS[1:] for n in nodes):
                yield Formula(part, frozenset(steps), [test.lineno], both_ways)
    for node in part.all(ast.BinOp):
        steps = {step for step in _divisions(program, node) if step[0] == "%"}
        if node not in inside and _is_telling(steps):
            yield Formula(part, frozenset(steps), [node.lineno], both_ways=True)


def _is_telling(steps: set[Step]) -> bool:
    """Taking turns needs % 2, and a ones digit alone may be part of any rule."""
    return bool(steps - {("%", 2), ("%", 10)})


def _sums(program: StudentProgram, part: Part, taken: set[int]) -> Iterator[Formula]:
    """Yield the ways in which the function takes each variable apart, outside the TAKEN lines."""
    steps: dict[str, set[Step]] = defaultdict(set)
    lines: dict[str, set[int]] = defaultdict(set)
    nodes: list[ast.BinOp | ast.AugAssign | ast.Call]
    nodes = [*part.all(ast.BinOp), *part.all(ast.AugAssign), *part.all(ast.Call)]
    for node in nodes:
        found = _digits_as_text(part, node) or _divisions(program, node)
        if found and node.lineno not in taken:
            steps[_subject(node)].update(found)
            if found[0][0] == "%":
                lines[_subject(node)].add(node.lineno)
    # Several lines may make up one copy, unless each of them has a max of its own.
    maxima = {call.lineno for call in part.all(ast.Call) if called_name(call) == "max"}
    for subject, found_at in lines.items():
        copies = sorted(found_at & maxima) or [min(found_at)]
        yield Formula(part, frozenset(steps[subject]), copies)


def _divisions(program: StudentProgram, node: ast.AST) -> list[Step]:
    """Return the remainder or the quotient that NODE takes by a fixed number, or both."""
    if isinstance(node, ast.Call) and called_name(node) == "divmod" and len(node.args) == 2:
        signs, divisor = ["%", "//"], node.args[1]
    elif isinstance(node, (ast.BinOp, ast.AugAssign)) and type(node.op) in _SIGNS:
        signs = [_SIGNS[type(node.op)]]
        divisor = node.right if isinstance(node, ast.BinOp) else node.value
    else:
        return []
    return [(sign, number) for sign in signs if (number := program.number(divisor))]


def _subject(node: ast.BinOp | ast.AugAssign | ast.Call) -> str:
    """Return the first variable in an operation, such as score in (score - ones) / 10."""
    subject = node.args[0] if isinstance(node, ast.Call) else node
    names = [piece for piece in pieces(subject) if isinstance(piece, ast.Name)]
    return min(names, key=lambda name: (name.lineno, name.col_offset)).id if names else ""


def _digits_as_text(part: Part, node: ast.AST) -> list[Step]:
    """Return the steps that a call of str stands for, as str(score)[-1] does for score % 10."""
    if not isinstance(node, ast.Call) or called_name(node) != "str" or not node.args:
        return []
    user = part.parents[node]
    if isinstance(user, ast.Subscript):
        return _DIGITS[:1] if isinstance(user.slice, ast.UnaryOp) else _DIGITS[1:]
    is_kept = isinstance(user, ast.Assign) and "score" in getattr(node.args[0], "id", "")
    is_listed = called_name(user) in ("max", "sorted", "list", "map")
    return _DIGITS if is_kept or is_listed or isinstance(user, (ast.comprehension, ast.For)) else []


def _is_extra(part: Part) -> bool:
    is_described = isinstance(part.node, ast.FunctionDef) and bare_string(part.node.body[0])
    return "strategy" in part.name and bool(is_described)


_RUBRIC = (
    Criterion(
        "Clear names and numbers",
        0.5,
        "Names say what they hold or do (counters such as i and k are fine, and two other "
        "short variables are let pass), and answers are worked out, not listed; each function "
        "with unclear names costs 0.25, and a pasted table of numbers 0.5.",
        {"unclear-name": 0.25, "pasted-table": 0.5},
    ),
    Criterion(
        "No repeated logic",
        0.5,
        "A rule of the game or a block of code is written once, in a helper or a loop; "
        "each needless copy costs 0.25, as does a pasted docstring, and the same lines pasted "
        "over and over 0.5.",
        {
            "repeated-rule": 0.25,
            "repeated-block": 0.25,
            "pasted-docstring": 0.25,
            "pasted-lines": 0.5,
        },
    ),
    CALLS,
    Criterion(
        "No dead code or clutter",
        0.5,
        "Outside run_experiments, nothing you wrote is unreachable, without effect, unused or "
        "commented out, and statements have a line each; each leftover costs 0.25, as do "
        "crowded lines.",
        {**DEAD_CODE, "crowded-lines": 0.25},
    ),
    Criterion(
        "No debugging left in",
        0.25,
        "Only your experiments print, and a problem that is asked to; "
        "any other print, or a tool such as @trace, costs 0.25.",
        {"debug-print": 0.25, "debug-tool": 0.25},
    ),
    GIVEN,
    Criterion(
        "Strategy described",
        0.5,
        "The docstring of final_strategy says in a sentence or more how it chooses; "
        "no description costs 0.5, and one that is only in comments costs 0.25.",
        {"undescribed-strategy": 0.5, "description-in-comments": 0.25},
    ),
)

STYLE = Style(
    _RUBRIC,
    checks=(changed_constants, repeated_logic, hog_prints, undescribed_strategy),
    not_judged="whether a comment or the strategy's description is true",
    is_extra=_is_extra,
    described="final_strategy",
    # The classic play begins by setting these, whether or not the student has a use for them.
    preset={"play": {"who", "score", "opponent_score"}},
    has_experiments=True,
)
