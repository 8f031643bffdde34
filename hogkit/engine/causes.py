"""The cause of an error, as far as the error and the student's code prove one."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Optional

from hogkit.engine.outline import Outline, Part, called_name, callee, last_line, names_in

Cause = Optional[tuple[str, str]]  # A diagnosis, and its sentences.

MOST_NODES = 5000  # In the functions under way. Beyond that, the error has to speak for itself.

_MODULES = ("random", "math", "time", "sys", "os", "statistics", "functools", "itertools")
_FROM_MODULES = {
    **dict.fromkeys(("randint", "randrange"), "random"),
    **dict.fromkeys(("floor", "ceil", "sqrt"), "math"),
    "sleep": "time",
}
_TAKE_VALUES = ("int", "float", "len", "sum", "range", "list", "tuple", "abs", "round", "print")
_GIVES_NONE = ("print", "append", "extend", "insert", "sort", "reverse", "shuffle")


class Site:
    """The student's code that was under way at an error. FRAMES are (line, function) pairs."""

    def __init__(self, outline: Outline, frames: Sequence[tuple[int, str]]) -> None:
        self.outline = outline
        self.line = frames[-1][0] if frames else 0
        self.part = outline.part_at(self.line) or Part(ast.Pass(lineno=0, end_lineno=0))
        self.parts = list(dict.fromkeys(filter(None, (outline.part_at(n) for n, _ in frames))))
        # The functions around the line, the innermost last.
        self.scopes = [f for f in self.part.all(ast.FunctionDef) if self.is_at(f)]
        self.nodes = [node for node in self.part.nodes if self.is_at(node)]

    def is_at(self, node: ast.AST) -> bool:
        if not isinstance(node, (ast.expr, ast.stmt)):
            return False
        return node.lineno <= self.line <= last_line(node)

    def early_calls(self) -> Iterator[tuple[Part, ast.Call, ast.Call]]:
        """Yield each call whose result is called in turn, as its own function could have been."""
        for part in self.parts:
            for call in part.all(ast.Call):
                flow = self.outline.flow(part, call).items()
                lates = [u for node, u in flow if isinstance(u, ast.Call) and u.func is node]
                yield from [(part, call, u) for u in lates if self._could_take(part, call, u)]

    def _could_take(self, part: Part, early: ast.Call, late: ast.Call) -> bool:
        """Whether EARLY's function takes LATE's arguments, and is not one that makes functions."""
        name, count = callee(early), len(late.args) + len(late.keywords)
        is_any = any(isinstance(argument, ast.Starred) for argument in late.args)
        if name not in self.outline.functions:
            is_inner = any(inner.name == name for inner in part.all(ast.FunctionDef))
            return not (early.args or count or is_inner)
        maker = self.outline.definers[name][-1]
        has_inner = maker.all(ast.Lambda) or maker.all(ast.FunctionDef)[1:]
        return not has_inner and (is_any or self.outline.accepts(name, count, count))

    def makes_functions(self, name: str) -> bool:
        """Whether the top-level function NAME returns a lambda, or a function that it defines."""
        body = self.outline.functions[name].body if name in self.outline.functions else []
        inner = {line.name for line in body if isinstance(line, ast.FunctionDef)}
        results = [line.value for line in body if isinstance(line, ast.Return)]
        return any(isinstance(r, ast.Lambda) or getattr(r, "id", "") in inner for r in results)

    def is_function(self, part: Part, name: str) -> bool:
        """Whether NAME is surely a function in PART: a def, or a parameter that defaults to one."""
        if any(store.id == name for store in part.stores):
            return False
        if not any(arg.arg == name for arg in part.all(ast.arg)):
            return name in self.outline.functions
        args = part.all(ast.arguments)[0]
        default = dict(zip([arg.arg for arg in args.args[::-1]], args.defaults[::-1])).get(name)
        sources = self.outline.definers.get(getattr(default, "id", "*"), [])
        is_given = any(isinstance(p.node, (ast.FunctionDef, ast.ImportFrom)) for p in sources)
        return is_given or name in map(callee, part.all(ast.Call))


def _shown(node: ast.AST) -> str:
    code = ast.unparse(node)
    return f"`{code if len(code) <= 60 else code[:57] + '...'}`"


def _called_early(call: ast.Call, diagnosis: str = "called-too-early") -> Cause:
    later = " Its arguments are given later, where it is called." if call.args else ""
    return diagnosis, (
        f"The brackets in {_shown(call)}, on line {call.lineno}, call the function at once, but "
        f"the function itself is needed there. Leave them off: {_shown(call.func)}.{later}"
    )


def _placeholder(site: Site, message: str) -> Cause:
    is_stub = any(isinstance(n, ast.Raise) and site.is_at(n) for f in site.scopes for n in f.body)
    if is_stub or "not written yet" in message:
        return (
            "placeholder-left",
            "That line is a placeholder: delete it when you write the answer.",
        )
    return None


def _no_module(_: Site, name: str) -> Cause:
    # Python 3.9 has no list of its modules.
    standard = getattr(sys, "stdlib_module_names", ("winsound", "msvcrt", "tkinter", "curses"))
    if name.lower() in _MODULES:
        cause = f"That module's name has no capitals: {name.lower()}."
    elif name.partition(".")[0].lstrip("_") in {*standard, *_MODULES}:
        cause = f"This Python has no {name}: do without that import."
    else:
        return None
    return "module-not-found", cause


def _zero(site: Site) -> Cause:
    divisors = [
        node.right if isinstance(node, ast.BinOp) else node.value
        for node in site.nodes
        if isinstance(node, (ast.BinOp, ast.AugAssign))
        if isinstance(node.op, (ast.Div, ast.FloorDiv, ast.Mod))
    ]
    divisors = [node for node in divisors if not (isinstance(node, ast.Constant) and node.value)]
    if len(divisors) != 1:
        return None
    return "divides-by-zero", f"That line divides by {_shown(divisors[0])}, which is 0 here."


def _unset(site: Site, name: str) -> Cause:
    """An assignment anywhere in a function hides, all through it, the same name from outside."""
    inner = site.scopes[-1] if site.scopes else None
    lines = [(node.lineno, node) for found, node in site.part.bindings() if found == name]
    own = [n for n, node in lines if inner and inner.lineno <= n <= last_line(inner)]
    if not inner or not own:
        return None
    outer = [n for n, _ in lines if n < inner.lineno] + [
        part.first for part in site.outline.definers.get(name, ())
    ]
    cause = f"{name} is used before {inner.name} has given it a value."
    if name in site.outline.functions or name in vars(builtins):
        is_called = any(isinstance(n, ast.Call) and callee(n) == name for n in site.nodes)
        hidden = f" Line {own[0]} makes it a variable, which hides the function: rename that."
        cause += hidden * is_called
    elif outer:
        shares = "nonlocal" if any(n < inner.lineno for n, _ in lines) else "global"
        cause += (
            f" Line {own[0]} assigns to it, so {inner.name} has a {name} of its own, apart from "
            f"the one on line {outer[0]}. To share that one, begin {inner.name} with "
            f"`{shares} {name}`."
        )
        others = (part for part in site.outline.parts if part is not site.part)
        if not any(name in part.uses or name in part.globals for part in others):
            cause += f" To start afresh on each call, give it its first value inside {inner.name}."
    return "unset-variable", cause


def _unknown(site: Site, name: str) -> Cause:
    if site.scopes and name in site.part.globals:
        above = [
            n
            for found, n in site.part.bindings()
            if found == name and n.lineno < site.scopes[-1].lineno
        ]
        if above:
            return (
                "unknown-name",
                (
                    f"`global {name}` looks at the top level. To reach the `{name}` of line "
                    f"{above[0].lineno}, write `nonlocal` in place of `global`."
                ),
            )
    uses = [node for node in site.part.loads(name) if site.is_at(node)]
    if not uses:
        return None
    for _, call, late in site.early_calls():
        if name in names_in(call) and name != callee(call) and len(late.args) > 1:
            return _called_early(call)
    hint = _where_defined(site, name, site.part.parents[uses[0]])
    return ("unknown-name", f"Nothing is called {name} at that point. {hint}") if hint else None


def _where_defined(site: Site, name: str, user: ast.AST) -> str:
    if name in _MODULES and isinstance(user, ast.Attribute):
        return f"That module must be imported: put `import {name}` at the top of the file."
    if module := isinstance(user, ast.Call) and _FROM_MODULES.get(name):
        return f"It is in a module: write `{module}.{name}`, with `import {module}` at the top."
    if name.title() in ("True", "False", "None"):
        return f"Python spells it {name.title()}."
    is_listed = isinstance(user, (ast.Tuple, ast.List, ast.Set))
    is_compared = isinstance(site.part.parents.get(user) if is_listed else user, ast.Compare)
    # Most often the answer that is looked for is one that the prompt offers.
    words = " ".join(str(node.value) for node in site.part.all(ast.Constant) if node.value != name)
    is_offered = len(name) == 1 or name.lower() in re.findall(r"\w+", words.lower())
    if is_compared and is_offered and "input" in site.part.read:
        return f'If you mean the text {name}, it needs quotes: "{name}".'
    for part in site.outline.definers.get(name, ()):
        if part.first > site.parts[0].last and not site.parts[0].is_definition:
            return f"It is defined on line {part.first}, which Python has not reached yet."
    # Many functions have variables of one name, so only a caller's, or the only one, is of note.
    homes = [part for part in site.outline.parts if name in dict(part.bindings())]
    for part in [*site.parts[::-1], *homes * (len(homes) == 1)]:
        for found, node in part.bindings() if name not in part.globals else ():
            if found != name or (isinstance(node, ast.arg) and part not in site.parts):
                continue
            home = _function_around(part, node)
            if home and home not in site.scopes:
                is_def = isinstance(node, ast.FunctionDef)
                advice = "move its def out, to the left margin" if is_def else "pass its value on"
                return (
                    f"The {name} on line {node.lineno} is inside {home.name}, and exists only "
                    f"there. If that is the one you mean, {advice}."
                )
    return ""


def _function_around(part: Part, node: ast.AST) -> ast.FunctionDef | None:
    while node in part.parents:
        node = part.parents[node]
        if isinstance(node, ast.FunctionDef):
            return node
    return None


def _not_callable(site: Site) -> Cause:
    early = {call for _, call, late in site.early_calls() if site.is_at(late)}
    # With our own function in place of the student's, the run ends in the one that called it.
    early = early or {call for part, call, _ in site.early_calls() if part is site.part}
    called = {callee(node) for node in site.nodes if isinstance(node, ast.Call)}
    for store in site.part.stores:
        name, user = store.id, site.part.parents[store]
        value = getattr(user, "value", None)
        is_own_result = isinstance(value, ast.Call) and callee(value) == name
        is_hidden = is_own_result or name in {*vars(builtins), *site.outline.functions}
        if is_hidden and name in called and called <= {name, *vars(builtins)}:
            return "calls-a-number", (
                f"Line {store.lineno} gives {name} a new value, so it is no longer a function: "
                "give that variable another name."
            )
    return _called_early(early.pop(), "calls-a-number") if len(early) == 1 else None


def _wrong_arguments(site: Site, name: str) -> Cause:
    early = [call for _, call, _ in site.early_calls() if site.is_at(call) and callee(call) == name]
    return _called_early(early[0]) if early and not early[0].args else None


def _uncalled(site: Site) -> Cause:
    found: dict[str, ast.Name | ast.Call] = {}
    known = {*site.outline.functions, *_TAKE_VALUES}
    for part in site.parts:
        names = [name for name in sorted(part.read) if site.is_function(part, name)]
        values: list[ast.Name | ast.Call] = [load for name in names for load in part.loads(name)]
        values += [call for call in part.all(ast.Call) if site.makes_functions(callee(call))]
        for value in values:
            flow = site.outline.flow(part, value)
            calls = [(node, user) for node, user in flow.items() if isinstance(user, ast.Call)]
            may_be_called = any(c.func is node or callee(c) not in known for node, c in calls)
            if not may_be_called and any(map(site.is_at, flow)):
                found.setdefault(_shown(value), value)
    if len(found) != 1:
        return None
    shown, value = found.popitem()
    place = f"{shown}, on line {value.lineno},"
    if isinstance(value, ast.Call):
        inner = [call for _, call, _ in site.early_calls() if call in value.args]
        cause = f"{place} returns a function, which is never called. "
        if inner and inner[0] is value.args[0] and not inner[0].keywords:
            rest = [inner[0].func, *value.args[1:]]
            mended = ast.Call(ast.Call(value.func, rest, value.keywords), inner[0].args, [])
            return "function-not-called", f"{cause}Move the inner brackets out: {_shown(mended)}."
        return "function-not-called", f"{cause}Call it with a second pair of brackets."
    needs = value.id in site.outline.functions and not site.outline.accepts(value.id, 0, 0)
    return "function-not-called", (
        f"{place} has no round brackets, so it is the function itself and not its result. "
        f"Add them to call it: `{value.id}({'...' * needs})`."
    )


def _none(site: Site) -> Cause:
    for part in site.parts:
        for call in part.all(ast.Call):
            name = called_name(call)
            if name in _GIVES_NONE and name not in site.outline.definers:
                flow = site.outline.flow(part, call)
                harmless = (ast.Expr, ast.Return, ast.Assign)
                if any(site.is_at(n) and not isinstance(flow[n], harmless) for n in flow):
                    return "keeps-none", (
                        f"Line {call.lineno} uses the result of {_shown(call)}, but {name} always "
                        "gives None. Put that call on a line of its own."
                    )
    return None


# A pattern for "Type: message"; what looks for a cause in the code; and else the name of the
# mistake, with all that the error alone proves. Both are given the pattern's groups.
_CAUSES: list[tuple[str, Callable[..., Cause] | None, str, str]] = [
    (r"NotImplementedError(.*)", _placeholder, "", ""),
    (
        r"ModuleNotFoundError: No module named '([\w.]+)'",
        _no_module,
        "module-not-submitted",
        "Only this file is handed in, and {0} is not in the standard library: check its spelling, "
        "or remove that import and move any code that you need into this file.",
    ),
    (
        r"PermissionError",
        None,
        "not-permitted",
        "That line was refused. While it is marked, your code can't start other programs, use the "
        "network, or open files outside the folder that it runs in.",
    ),
    (
        r"RecursionError",
        None,
        "endless-recursion",
        "Calls went deeper than Python allows. Look for a function that keeps calling itself: it "
        "needs a case that stops it sooner, or a loop instead.",
    ),
    (r"ZeroDivisionError", _zero, "divides-by-zero", "Something is divided by 0 in this case."),
    (
        r"(?:UnboundLocalError: |NameError: .*free variable).*?'(\w+)'",
        _unset,
        "unset-variable",
        "{0} is used before it has been given a value.",
    ),
    (
        r"NameError: .*?'(\w+)'",
        _unknown,
        "unknown-name",
        "Nothing is called {0} at that point: check its spelling, and that it is defined or "
        "imported before then.",
    ),
    (
        r"TypeError: '(?:int|float|bool|tuple|list)' object is not callable",
        _not_callable,
        "calls-a-number",
        "A plain value is being called as a function: look for brackets that call something too "
        "early, or a variable with the same name as a function.",
    ),
    (
        r"TypeError: .*(?:'|non-iterable )(?:function|method|builtin_function_or_method)\b",
        _uncalled,
        "function-not-called",
        "A function is being used in place of its result, which it gives only when it is called, "
        "with round brackets.",
    ),
    (
        r"(?:Type|Attribute)Error: .*NoneType",
        _none,
        "uses-none",
        "A value is None where something else is needed: look at where it came from. A function "
        "gives None if it ends without returning a value.",
    ),
    (
        r"TypeError: (?:\S*\.)?(\w+)\(\) (?:takes|missing|got)",
        _wrong_arguments,
        "wrong-arguments",
        "The call of {0} doesn't match its parameters: compare the two.",
    ),
]


def cause_of(error: str, site: Site | None) -> Cause:
    """Return the cause of ERROR ("Type: message"), if it is one that beginners often meet."""
    if not site or sum(len(part.nodes) for part in site.parts) > MOST_NODES:
        site = Site(Outline(""), ())
    for pattern, look, diagnosis, cause in _CAUSES:
        if match := re.match(pattern, error):
            with suppress(RecursionError, ValueError):  # Code too deep or too long to be quoted.
                if found := look and look(site, *match.groups()):
                    return found
            return (diagnosis, cause.format(*match.groups())) if diagnosis else None
    return None


def loop_cause(outline: Outline, loop: ast.While) -> str:
    """Say why LOOP was still running, which the code shows only if its condition can't change."""
    inside, names = list(ast.walk(loop)), names_in(loop.test)
    changed = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    changed.update(name for part in outline.parts for name in part.globals)
    changed.update(name for p in outline.parts for n in p.all(ast.Nonlocal) for name in n.names)
    changed.update(getattr(n.value, "id", "") for n in inside if isinstance(n, ast.Attribute))
    may_vary = (ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.In, ast.NotIn)
    if not (names & changed or any(isinstance(n, may_vary) for n in ast.walk(loop.test))):
        if names:
            return f"Nothing in that loop changes {' or '.join(sorted(names)[:4])}, which it tests."
        if not any(isinstance(node, (ast.Break, ast.Return)) for node in inside):
            return "That loop is bound never to end: it has no break or return."
    return "That loop is endless, or too slow: check that each pass brings it nearer to its end."
