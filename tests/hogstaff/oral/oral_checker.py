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
            seen.append({name: show(value) for name, value in caller.f_locals.items()})
        if len(seen) == time:
            raise Stop

    place = line - (when == "before")
    spy = re.match(r"\s*", lines[line - 1])[0] + "look()"
    with contextlib.suppress(Stop):
        run([*lines[:place], spy, *lines[place:]], call, given, look=look)
    return seen[time - 1]


def outcomes(lines, call, line, test):
    """Return the ways in which TEST, on LINE, comes out during CALL."""
    seen = set()

    def note(value):
        if "armed" in sys._getframe(1).f_globals:
            seen.add(bool(value))
        return value

    tree = ast.parse("\n".join(lines))
    for node in [node for node in ast.walk(tree) if isinstance(node, (ast.If, ast.IfExp))]:
        if (node.test.lineno, ast.unparse(node.test)) == (line, ast.unparse(ast.parse(test))):
            node.test = ast.Call(ast.Name("note", ast.Load()), [node.test], [])
    run([ast.unparse(tree)], call, note=note)
    return seen


def reached(lines, name):
    """Return the names that the function NAME mentions, or that those functions do, and so on."""
    bodies = {getattr(node, "name", ""): node for node in ast.parse("\n".join(lines)).body}
    found = [name]
    for user in (user for user in found if user in bodies):
        found += {n.id for n in ast.walk(bodies[user]) if isinstance(n, ast.Name)} - set(found)
    return found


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
        elif question.kind == "Strategy" and "returns" in key:
            self.branch(text, key, calls[0])
        elif "returns" in key:
            self.result(self.lines, calls[-1], key, "failure")
        elif error := re.search(r"raises (\w+) at line (\d+)", key):
            self.error(calls[-1], error[1], int(error[2]))
        elif helper := re.search(r"in `(\w+)`\?", text) if key else None:
            for user in re.findall(r"`(\w+)`", key):
                assert helper[1] in reached(self.lines, user), (text, key)
        else:
            assert "`" not in key, f"an answer that nobody checked: {key}"

    def result(self, lines, call, account, kind):
        value, rolls = re.search(RESULT, account).groups()
        for _ in range(3):  # An answer that rests on chance would not keep coming out the same.
            got, rolled = run(lines, *call)
            assert got == value, (call, account)
            assert rolls is None or int(rolls) == rolled, (call, account)
        self.checked[kind] += 1

    def error(self, call, name, line):
        try:
            run(self.lines, *call)
        except Exception as error:
            found, step = type(error).__name__, error.__traceback__
            while step.tb_next:
                step = step.tb_next
            place = step.tb_lineno
        assert (found, place) == (name, line)
        self.checked["error"] += 1

    def variable(self, text, key, call):
        when, line, time = re.search(r"just (\w+) line (\d+) .* the (\w+) time", text).groups()
        moment = int(line), when, TIMES[time]
        variables = held(self.lines, *call, *moment)
        claims = re.findall("`(\\w+)` is `([^`]*)`", key)
        assert [name for name, _ in claims] == re.findall(r"`(\w+)`", text)
        for name, value in claims + re.findall(r"`(\w+) = ([^`]*)`", key):
            assert variables[name] == value, (text, key)
        for name, value in re.findall("`(\\w+)` was `([^`]*)`", key):
            assert held(self.lines, *call, int(line), "before", TIMES[time])[name] == value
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

    def branch(self, text, key, call):
        self.result(self.lines, call, key, "choice")
        if found := re.search(r"the test `([^`]*)` on line (\d+)", text):
            test, line = found[1], int(found[2])
            assert outcomes(self.lines, call[0], line, test) == {"test is true" in key}, text
            if other := re.search(rf"It is (\w+) in {CALL}(.*)", key):
                assert outcomes(self.lines, other[2], line, test) == {other[1] == "true"}, key
                self.result(self.lines, (other[2], ""), other[4], "choice")
            self.checked["branch"] += 1
