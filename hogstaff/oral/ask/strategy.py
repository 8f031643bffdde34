"""How does your own strategy decide here? The scores are such that it makes different choices."""

from __future__ import annotations

from ast import literal_eval
from collections.abc import Collection, Iterator
from itertools import chain, dropwhile, islice, zip_longest

from hogkit.engine.trace import MOST_SHOWN, Telling
from hogkit.hog.rules import GOAL, Position, Rules, every_position
from hogkit.terminal import listed
from hogstaff.oral.calls import Call
from hogstaff.oral.program import HogFile
from hogstaff.oral.question import LISTEN, RAN, RULES, OralQuestion, code
from hogstaff.oral.runner import CallRun, CodeRunner, is_choice
from hogstaff.oral.syllabus import STRATEGY

KIND = "Strategy"
_LOWEST = 4  # Some pairs of scores below this never arise.
_SAMPLE, _SWAPS_SAMPLED = 600, 100
_MOST_CALLS = 24
_REPEATS = 200  # Of a call that rests on chance.
_WHY = "why they chose that move for such scores, not the lines read aloud."


def strategy_calls(runner: CodeRunner) -> list[Call]:
    """Return calls of their strategy, taking each number of dice that it chooses in turn."""
    positions = _positions(runner)
    by_dice: dict[int, list[Position]] = {}
    for position, dice in zip(positions, runner.choices(positions)):
        if is_choice(dice):
            by_dice.setdefault(dice, []).append(position)
    groups = runner.chance.sample(list(by_dice.values()), len(by_dice))
    varied = dict.fromkeys(filter(None, chain(*zip_longest(*groups), positions)))
    return [
        Call(STRATEGY, "{}, {}".format(*scores), None, _situation(runner.rules, *scores))
        for scores in islice(varied, _MOST_CALLS)
    ]


def on_strategy(runner: CodeRunner, lines: Collection[int] = ()) -> Iterator[OralQuestion]:
    """Yield a question on each call that gives a legal choice, and comes to any of LINES."""
    for call in runner.unasked(STRATEGY):
        first = run = runner.run(call)
        if first is None or (lines and first.trace.lines.isdisjoint(lines)):
            continue
        for follow in ({STRATEGY}, set()):  # Less and less, for one that works out a table.
            run = runner.run(call, follow=follow) if run and run.trace.cut_short else run
        if run and run.returned and is_choice(run.value):
            runner.asked.add(call)
            start = runner.program.span(STRATEGY).start
            line = min(first.trace.lines.intersection(lines), default=start)
            place = f"{'by way of' if lines else 'from'} line {line}"
            text = f"Follow {call} {place}. How does it decide how many dice to roll?"
            key = [(RAN, _answer(runner, run)), (RULES, call.reason), (LISTEN, _WHY)]
            ran = _as_it_ran(runner.program, first if lines or not run.trace.steps else run, line)
            yield OralQuestion(KIND, text, key, [line], ran=ran)


def _answer(runner: CodeRunner, run: CallRun) -> str:
    if not run.varies:
        return f"It returns {code(run.value)}."
    again = runner.choices([literal_eval(run.call.arguments)] * _REPEATS)
    seen = sorted({run.value, *filter(is_choice, again)})
    return (
        "The file uses chance or memory, so the choice may not be fixed. The run below gave "
        f"{code(run.value)}, and {len(again) + 1} runs gave {listed(map(code, seen))}."
    )


def _as_it_ran(program: HogFile, run: CallRun, line: int) -> list[str]:
    """Return the steps that say most or, of a run that was too long to keep, those from LINE."""
    telling = Telling(run.trace, program.outline)
    if run.trace.cut_short:
        telling.steps = [*dropwhile(lambda step: step.line != line, telling.steps)][:MOST_SHOWN]
    return telling.short(program.own_helpers(STRATEGY), line=line)


def on_design(runner: CodeRunner) -> Iterator[OralQuestion]:
    """Yield questions on a strategy that can't be run to a choice."""
    line = runner.program.span(STRATEGY).start
    for call in runner.unasked(STRATEGY):
        runner.asked.add(call)
        text = f"Your strategy is at line {line}. What did you mean {call} to do?"
        listen = "a move that fits those facts. Their code could not be run to a choice here."
        yield OralQuestion(KIND, text, [(RULES, call.reason), (LISTEN, listen)], [line])


def on_positions(runner: CodeRunner) -> Iterator[OralQuestion]:
    """Yield more questions than any group can need on how to play. They need no code."""
    swapping = list(runner.rules.bacon_swaps)
    for score, opponent in runner.chance.sample(swapping, len(swapping)) + every_position():
        text = f"You have {score} and your opponent has {opponent}. What would rolling no dice do?"
        yield OralQuestion(KIND, text, [(RULES, _situation(runner.rules, score, opponent))])


def _positions(runner: CodeRunner) -> list[Position]:
    """Return a sample of the scores, with those near a swap, which a sample would often miss."""
    chance, scores = runner.chance, range(_LOWEST, GOAL)
    positions = [(chance.choice(scores), chance.choice(scores)) for _ in range(_SAMPLE)]
    for score, opponent in chance.choices(list(runner.rules.bacon_swaps), k=_SWAPS_SAMPLED):
        before_pig_out = score + runner.rules.bacon(opponent) - 1
        positions += [(score, opponent), (before_pig_out, opponent), (opponent, opponent)]
    positions = [position for position in positions if position[0] in scores]
    chance.shuffle(positions)
    return positions


def _situation(rules: Rules, score: int, opponent: int) -> str:
    """Say what the rules offer a player at these scores."""

    def leads_to(total: int) -> str:
        if rules.swaps(total, opponent):
            return f", which brings a {'helpful' if total < opponent else 'harmful'} swap"
        if total >= GOAL:
            return ", which wins the game"
        is_wild = rules.sides(total, opponent) == 4
        return ", which leaves the opponent four-sided dice" if is_wild else ""

    sides, bacon = "four" if rules.sides(score, opponent) == 4 else "six", rules.bacon(opponent)
    text = f"At {score} to {opponent} the dice are {sides}-sided. Free Bacon gives "
    text += f"{bacon}{leads_to(score + bacon)}."
    return text + (f" A Pig Out gives 1{leads_to(score + 1)}." if leads_to(score + 1) else "")
