"""Checks a key as a sceptical TA would: reads its words, edits the file's text, and runs it.

It shares nothing with hogstaff.oral. It uses the real dice.py, and no tracing.
"""

import ast
import contextlib
import io
import random
import re
import sys
from collections import Counter
from unittest import mock

import dice

TIMES = {"first": 1, "second": 2, "third": 3}
CALL = r"`(\w+\([^`]*\))`(?: \(with ([^)]*)\))?"
RESULT = r"returns `([^`]*)`(?: after (\d+) rolls?)?"


class Stop(BaseException):
    pass


def words(text):
    return text.replace("\x1f", "`")


def run(lines, call, given=None, **extra):
    """Return what CALL gives, shown as on a key, and how often a test die was rolled."""
    rolls = []

    def make_test_dice(*outcomes):
        die = dice.make_test_dice(*outcomes)
        return lambda: rolls.append(1) or die()

    faces = re.search(r"four-sided dice always (\d) and six-sided (\d)", given or "")
    loaded = {4: int(faces[1]), 6: int(faces[2])} if faces else {}
    names = {"__name__": "hog", "input": lambda prompt: "", **extra}
    random.seed()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.ExitStack() as stack:
        exec(compile("\n".join(lines), "student", "exec"), names)
        for setting in re.findall("`([^`]*)`", given or ""):
            exec(setting, names)
        if loaded:
            stack.enter_context(mock.patch("random.randint", lambda _, sides: loaded[sides]))
        names["armed"] = True
        value = eval(call, {**names, "make_test_dice": make_test_dice})
    return show(value), len(rolls)


def show(value):
    names = {id(dice.four_sided): "four_sided", id(dice.six_sided): "six_sided"}
    return names.get(id(value), repr(value))


def held(lines, call, given, line, when, time):
    """Return the variables just WHEN ("before" or "after") LINE runs for the TIMEth time."""
    seen = []

    def look():
        caller = sys._getframe(1)
        if "armed" in caller.f_globals:
            variables = {**caller.f_globals, **caller.f_locals}
            seen.append({name: show(value) for name, value in variables.items()})
        if len(seen) == time:
            raise Stop

    place = line - (when == "before")
    spy = re.match(r"\s*", lines[line - 1])[0] + "look()"
    with contextlib.suppress(Stop):
        run([*lines[:place], spy, *lines[place:]], call, given, look=look)
    return seen[time - 1]


def outcomes(lines, call, line):
    """Return the ways in which the test of the if on LINE comes out during CALL."""
    seen = set()

    def note(value):
        if "armed" in sys._getframe(1).f_globals:
            seen.add(bool(value))
        return value

    tree = ast.parse("\n".join(lines))
    for node in [node for node in ast.walk(tree) if isinstance(node, (ast.If, ast.While))]:
        if node.lineno == line:
            node.test = ast.Call(ast.Name("note", ast.Load()), [node.test], [])
    run([ast.unparse(tree)], call, note=note)
    return seen


class Checker:
    def __init__(self, source):
        self.lines = source.split("\n")
        self.checked = Counter()

    def check(self, question):
        """Recompute each answer that the key puts down to their code."""
        text = words(question.text)
        key = " ".join(words(line) for basis, line in question.key if basis == "Their code")
        calls = re.findall(CALL, text)
        if "step through" in text:
            self.result(self.lines, calls[0], key, "trace")
        elif question.kind == "Variable":
            self.variable(text, key, calls[0])
        elif question.kind == "Change":
            self.change(text, key, calls[-1])
        elif question.kind == "Strategy" and "may not be fixed" in key:
            self.checked["chance"] += 1
        elif question.kind == "Strategy" and key:
            self.strategy(question.ran, key, calls[0])
        else:
            assert "`" not in key, f"an answer that nobody checked: {key}"

    def result(self, lines, call, account, kind):
        value, rolls = re.search(RESULT, account).groups()
        for _ in range(3):  # An answer that rests on chance would not keep coming out the same.
            got, rolled = run(lines, *call)
            assert got == value, (call, account)
            assert rolls is None or int(rolls) == rolled, (call, account)
        self.checked[kind] += 1

    def variable(self, text, key, call):
        line, time = re.search(r"just after line (\d+) .* the (\w+) time", text).groups()
        claims = re.findall("`(\\w+)` is `([^`]*)`", key)
        assert [name for name, _ in claims] == re.findall(r"`(\w+)`", text)
        for when, said in (("after", claims), ("before", re.findall(r"`(\w+) = ([^`]*)`", key))):
            variables = held(self.lines, *call, int(line), when, TIMES[time])
            assert all(variables[name] == value for name, value in said), (text, key)
        self.checked["variable"] += 1

    def change(self, text, key, call):
        number, code = re.search(r"line (\d+) read `([^`]*)`", text).groups()
        line, lines = int(number), list(self.lines)
        lines[line - 1] = re.match(r"\s*", lines[line - 1])[0] + code
        now, then = key.split("Changed, it")
        assert re.search(RESULT, now)[1] != re.search(RESULT, then)[1]
        self.result(self.lines, call, now, "unchanged")
        self.result(lines, call, then, "change")
        if not re.match(r"\s*(elif|else)", lines[line - 1]):
            for name, value in re.findall(r"`(\w+) = ([^`]*)`", then):
                assert held(self.lines, *call, line, "before", 1)[name] == value, (text, key)

    def strategy(self, ran, key, call):
        self.result(self.lines, call, key, "choice")
        steps = re.sub(r"\n +→", " →", "\n".join(ran))
        for line, outcome in re.findall(r"(?m)^ *(\d+) .*(?:→|;) (True|False)$", steps):
            assert (outcome == "True") in outcomes(self.lines, call[0], int(line)), ran
            self.checked["branch"] += 1
