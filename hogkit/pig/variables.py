"""Inside the worker: a student's global variables, and which functions use them."""

from __future__ import annotations

import builtins
import dis
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from hogkit.grading.harness import Harness

Names = dict[str, Any]

A_VARIABLE = "<a variable>"


def changed_since_import(harness: Harness, names: Names) -> Names:
    """Return what NAMES has that the import hadn't, or had with another value."""
    imported = harness.kept["imported"]
    data = data_in(imported)
    return {
        name: value
        for name, value in names.items()
        if not name.startswith("__")
        and (name not in imported or (name in data and not is_same(value, data[name])))
    }


def is_same(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except Exception:
        return False


def data_in(names: Names) -> Names:
    """Leave out functions, and Python's own names."""
    return {
        name: value for name, value in names.items() if not callable(value) and name[:2] != "__"
    }


def copied(value: Any, depth: int = 3) -> Any:
    """Copy lists and dicts, so that one game's scores don't carry over to the next."""
    if type(value) is list and depth:
        return [copied(item, depth - 1) for item in value]
    if type(value) is dict and depth:
        return {key: copied(item, depth - 1) for key, item in value.items()}
    return value


def globals_used_by(harness: Harness, name: str) -> set[str]:
    """Return the globals that NAME may use, and A_VARIABLE if one is not a function or module."""
    found: set[str] = harness.kept.setdefault(f"{name} needs", set())
    waiting: list[Any] = [] if found else [name]
    while waiting:
        item = waiting.pop()
        if isinstance(item, CodeType):
            waiting += _globals_in(item)
        elif item not in found:
            found.add(item)
            value = harness.names.get(item, builtins if item in vars(builtins) else None)
            if isinstance(value, FunctionType) and value.__globals__ is harness.names:
                waiting.append(value.__code__)
            elif not isinstance(value, (FunctionType, BuiltinFunctionType, MethodType, ModuleType)):
                found.add(A_VARIABLE)
    return found


@cache
def _globals_in(code: CodeType) -> list[Any]:
    """Return the global names that CODE reads, and the code of the functions inside it."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    return [*names, *(const for const in code.co_consts if isinstance(const, CodeType))]
