"""Lets Python work out what a tiny given function returns, so that its wording does not matter.

This happens outside any worker, so only straight-line arithmetic is let through. There are no
loops, attributes, strings, imports or built-ins, each operand must be a small number, and only
our own stand-ins can be called. So the code can reach nothing, and each step runs once at most.
"""

from __future__ import annotations

import ast
import math
import warnings
from collections.abc import Mapping
from functools import lru_cache
from types import CodeType
from typing import Any

LARGEST_NUMBER = 10**9
MOST_NODES = 200
LONGEST_CODE = 20_000  # Characters, with the docstring and the comments.

_ALLOWED = (
    *(ast.FunctionDef, ast.Lambda, ast.arguments, ast.arg, ast.Return, ast.If, ast.IfExp, ast.Pass),
    *(ast.Assign, ast.Name, ast.Load, ast.Store, ast.Constant, ast.Tuple, ast.List, ast.Subscript),
    *(ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop, ast.UnaryOp, ast.unaryop, ast.Call),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.BitXor),
)
_BUILT_IN = {"sum": math.fsum, **{f.__name__: f for f in (abs, bool, float, int, max, min)}}
_GUARD = "not a name"  # So that no file can replace it.

# What working something out can end in, besides a value.
FAILURES = (
    *(ArithmeticError, LookupError, NameError, RecursionError),
    *(SyntaxError, TypeError, ValueError),
)


def work_out(code: str, known: Mapping[str, Any]) -> dict[str, Any]:
    """Return the KNOWN names with those that CODE defines, or raise one of FAILURES."""
    known = {**_BUILT_IN, **known}
    ours = [value for value in known.values() if callable(value)]

    def guard(value: Any) -> Any:
        if value in ours or abs(value) < LARGEST_NUMBER:
            return value
        raise ValueError(value)

    if len(code) > LONGEST_CODE:
        raise ValueError("too long")
    names = {**known, _GUARD: guard, "__builtins__": {}}
    exec(_confined(code), names)
    return names


@lru_cache(maxsize=64)  # Nearly all of a class has the starter's wording.
def _confined(code: str) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(code)
        if sum(1 for _ in ast.walk(tree)) > MOST_NODES:
            raise ValueError("too long")
        _Confine().generic_visit(tree)
        return compile(ast.fix_missing_locations(tree), "given", "exec", dont_inherit=True)


class _Confine(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        node = _plain(node)
        if not isinstance(node, _ALLOWED) or isinstance(getattr(node, "value", 0), (str, bytes)):
            raise ValueError(node)
        self.generic_visit(node)
        if isinstance(node, ast.BinOp):
            node.left, node.right = _guarded(node.left), _guarded(node.right)
        elif isinstance(node, ast.Call):
            node.func = _guarded(node.func)
        return node


def _plain(node: ast.AST) -> ast.AST:
    """Return NODE without what can't change its result. Prints have a criterion of their own."""
    if isinstance(node, (ast.Expr, ast.Assert)):
        return ast.Pass()
    if isinstance(node, ast.AnnAssign):
        return ast.Assign([node.target], node.value) if node.value else ast.Pass()
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        before = ast.Name(node.target.id, ast.Load())
        return ast.Assign([node.target], ast.BinOp(before, node.op, node.value))
    if isinstance(node, ast.FunctionDef):
        node.decorator_list, node.returns = [], None
    elif isinstance(node, ast.arguments):
        node.defaults = [ast.Constant(None) for _ in node.defaults]
    elif isinstance(node, ast.arg):
        node.annotation = None
    elif isinstance(node, ast.Call):
        # Keywords in a given function can only sensibly be in their parameters' order.
        node.args, node.keywords = [*node.args, *(word.value for word in node.keywords)], []
    return node


def _guarded(node: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_GUARD, ast.Load()), [node], [])
