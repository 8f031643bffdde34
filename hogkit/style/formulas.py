"""Works out on paper what a tiny given function returns, so that its wording does not matter.

No code of the student's is executed. This follows the syntax of a few plain constructs, over
small numbers and our own stand-ins, for a bounded number of steps.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

Scope = dict[str, Any]

MOST_STEPS = 150
LARGEST_NUMBER = 10**9

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_BUILTINS = {"abs": abs, "bool": bool, "float": float, "int": int, "max": max, "min": min}


class Unknown(Exception):
    """The code does something that no wording of a given function needs."""


# What following a formula can end in, besides a value.
FAILURES = (Unknown, ArithmeticError, LookupError, TypeError, ValueError, RecursionError)


class Paper:
    """One calculation, in which the names in SCOPE are known."""

    def __init__(self, scope: Scope) -> None:
        self.scope: Scope = {**_BUILTINS, "sum": sum, **scope}
        self._steps = 0

    def value(self, node: ast.AST, scope: Scope) -> Any:
        """Return the value of an expression, or of a def."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise Unknown
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return scope[node.id]
        if isinstance(node, (ast.Tuple, ast.List)):
            items = tuple(self.value(item, scope) for item in node.elts)
            if any(isinstance(item, tuple) for item in items):
                raise Unknown  # Nesting could double the work at each step.
            return items
        if isinstance(node, ast.Subscript):
            return self.value(node.value, scope)[self.value(node.slice, scope)]
        if isinstance(node, ast.IfExp):
            return self.value(node.body if self.value(node.test, scope) else node.orelse, scope)
        if isinstance(node, (ast.Lambda, ast.FunctionDef)):
            return lambda *arguments: self._call(node, arguments, scope)
        if isinstance(node, ast.Call):
            # Keywords in a given function can only sensibly be in their parameters' order.
            arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
            return self.value(node.func, scope)(*[self.value(item, scope) for item in arguments])
        return self._operate(node, scope)

    def _operate(self, node: ast.AST, scope: Scope) -> Any:
        kind: ast.AST
        if isinstance(node, ast.BinOp):
            kind, sides = node.op, [node.left, node.right]
        elif isinstance(node, ast.UnaryOp):
            kind, sides = node.op, [node.operand]
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            kind, sides = node.ops[0], [node.left, *node.comparators]
        else:
            raise Unknown
        numbers = [self.value(side, scope) for side in sides]
        if not all(isinstance(n, (int, float)) and abs(n) < LARGEST_NUMBER for n in numbers):
            raise Unknown
        return _OPERATORS[type(kind)](*numbers)

    def _call(
        self, function: ast.Lambda | ast.FunctionDef, arguments: tuple[Any, ...], outer: Scope
    ) -> Any:
        scope = {**outer, **dict(zip((arg.arg for arg in function.args.args), arguments))}
        if isinstance(function, ast.Lambda):
            return self.value(function.body, scope)
        waiting = function.body[::-1]
        while waiting:
            line = waiting.pop()
            if isinstance(line, ast.Return):
                return self.value(line.value, scope) if line.value else None
            if isinstance(line, ast.If):
                waiting += reversed(line.body if self.value(line.test, scope) else line.orelse)
            else:
                self.follow(line, scope)
        return None

    def follow(self, line: ast.stmt, scope: Scope) -> None:
        """Note in SCOPE what a statement defines. Prints are another criterion's business."""
        if isinstance(line, ast.FunctionDef):
            scope[line.name] = self.value(line, scope)
        elif isinstance(line, ast.AugAssign) and isinstance(line.target, ast.Name):
            scope[line.target.id] = self.value(ast.BinOp(line.target, line.op, line.value), scope)
        elif isinstance(line, (ast.Assign, ast.AnnAssign)) and line.value:
            value = self.value(line.value, scope)
            for target in line.targets if isinstance(line, ast.Assign) else [line.target]:
                pairs = zip(target.elts, value) if isinstance(target, ast.Tuple) else None
                for name, item in pairs or [(target, value)]:
                    scope[getattr(name, "id", "")] = item
        elif not isinstance(line, (ast.Expr, ast.Assert, ast.Pass)):
            raise Unknown
