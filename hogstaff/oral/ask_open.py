"""Questions that need no working code: on the rules, and on design."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle

from hogkit.style.starters import HOG
from hogstaff.oral.accounts import by_the_rules
from hogstaff.oral.ask_branch import situation
from hogstaff.oral.lab import Lab
from hogstaff.oral.question import LISTEN, RAN, RULES, Question, code, spanning

_BEST_DICE = (
    "How can a program find the number of dice that scores most on average? Why might two runs "
    "disagree?",
    "Why is the number of dice that scores most on average not simply ten? How would a program "
    "find it?",
)
_AVERAGING = (
    "many turns averaged for each number, the best kept; sampling varies; more dice risk a 1."
)


def by_rules_alone(lab: Lab, functions: Sequence[str]) -> Iterator[Question]:
    """Yield questions on each of FUNCTIONS in turn without end, whatever state they are in."""
    for turn, function in enumerate(cycle(functions)):
        if function == "final_strategy":
            yield _on_strategy(lab, *next(lab.positions))
        elif function == "max_scoring_num_rolls":
            yield Question("Explain", _BEST_DICE[turn % len(_BEST_DICE)], [(LISTEN, _AVERAGING)])
        else:
            yield _on_call(lab, function)


def _on_call(lab: Lab, function: str) -> Question:
    call = next(lab.unasked(function), None) or lab.chance.choice(lab.calls[function])
    lab.asked.add(call)
    text = f"By the rules, what should {call} return? "
    key = [(RULES, f"It should return {by_the_rules(call)}")]
    if not lab.program.is_attempted(function):
        return Question("Explain", f"{text}In words, what steps would {code(function)} take?", key)
    span = lab.program.span(function)
    text += f"Take us through your function at line {span.start}, and say what each line is for."
    run = lab.run(call)
    key.append((RAN, f"It {run}." if run else "It could not be run to a result."))
    return Question("Explain", text, key, [span.start], [run.error_line] if run else [])


def _on_strategy(lab: Lab, score: int, opponent: int) -> Question:
    text = (
        f"You have {score} and your opponent has {opponent}. How many dice would you roll, and why?"
    )
    key = [(RULES, situation(score, opponent)), (LISTEN, "a choice weighed against the others.")]
    if not lab.program.is_attempted("final_strategy"):
        return Question("Strategy", text, key)
    line = lab.program.span("final_strategy").start
    text += f" How does your strategy at line {line} go about it?"
    key.append((RAN, "No fixed answer was found: it uses chance or memory, is slow, or fails."))
    return Question("Strategy", text, key, [line])


def on_design(lab: Lab) -> Iterator[Question]:
    """Yield spare questions on the parts of their code that the others don't reach."""
    program = lab.program
    if program.is_written("max_scoring_num_rolls"):
        line = program.span("max_scoring_num_rolls").start
        text = (
            f"How does {code('max_scoring_num_rolls')}, at line {line}, keep track of the best so "
            "far? What does it do on a tie?"
        )
        yield Question("Design", text, [], [line])
    for name in program.functions:
        if name not in HOG.signatures and name not in HOG.given and program.is_written(name):
            span = program.span(name)
            text = (
                f"Why is {code(name)}, on {spanning(span)}, a function of its own? What calls it?"
            )
            yield Question("Design", text, [], [span.start])
    if program.is_written("select_dice"):
        line = program.span("select_dice").start
        text = (
            f"Why does {code('select_dice')}, at line {line}, return a function and not a number?"
        )
        yield Question("Design", text, [], [line])
