"""Running a student's whole file as python3 pig.py would, with a say in what happens at main."""

from __future__ import annotations

from collections import UserDict
from collections.abc import Callable
from functools import wraps
from types import CodeType
from typing import Any


class _TopLevel(UserDict[str, Any]):
    """Passes each name that the script sets on to its globals, and wraps main on the way."""

    def __init__(self, names: dict[str, Any], at_main: Callable[[Callable[[], Any]], Any]) -> None:
        self.data = names
        self.at_main = at_main

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = self._wrapped(value) if name == "main" and callable(value) else value

    def _wrapped(self, main: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(main)
        def first_call(*args: Any, **kwargs: Any) -> Any:
            self.data["main"] = main
            return self.at_main(lambda: main(*args, **kwargs))

        return first_call


def run_script(
    code: CodeType, names: dict[str, Any], at_main: Callable[[Callable[[], Any]], Any]
) -> None:
    """Run CODE with NAMES as its globals. Its first call of main is handed to AT_MAIN to make."""
    exec(code, names, _TopLevel(names, at_main))
