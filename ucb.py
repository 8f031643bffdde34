"""Tools for running and debugging your program. You don't need to change this file."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

_depth = 0  # How many traced calls are under way.


def main(fn: Callable[..., Any]) -> Callable[..., Any]:
    """Write @main above a function to call it when its file is run as a script.

    The function is called at once, with the command-line arguments, so put it last in the file.
    """
    if sys._getframe(1).f_globals.get("__name__") == "__main__":
        fn(*sys.argv[1:])
    return fn


def trace(fn: Callable[..., Any]) -> Callable[..., Any]:
    """Write @trace above a function to print each call of it, and what the call returns."""

    @functools.wraps(fn)
    def traced(*args: Any, **kwargs: Any) -> Any:
        global _depth
        shown = [repr(arg) for arg in args] + [f"{key}={kwargs[key]!r}" for key in kwargs]
        call = f"{fn.__name__}({', '.join(shown)})"
        log(call + ":")
        _depth += 1
        try:
            result = fn(*args, **kwargs)
        except Exception as error:
            log(f"{fn.__name__} raised {type(error).__name__}")
            raise
        finally:
            _depth -= 1
        log(f"{call} -> {result!r}")
        return result

    return traced


def log(message: object) -> None:
    """Print MESSAGE, indented to line up with the traced calls around it."""
    for line in str(message).split("\n"):
        print("    " * _depth + line)


def log_current_line() -> None:
    """Print the file, line and function that the program has reached."""
    log(f"Now at {_caller_place()}")


def interact(msg: str | None = None) -> None:
    """Pause at a Python prompt where you can look at the caller's variables."""
    import code

    caller = sys._getframe(1)
    end_key = "Ctrl-Z, then Enter," if os.name == "nt" else "Ctrl-D"
    banner = f"Paused at {_caller_place()}. {end_key} carries on; exit() stops the program."
    if msg:
        banner = f"{msg}\n{banner}"
    code.interact(banner, local={**caller.f_globals, **caller.f_locals}, exitmsg="")


def _caller_place() -> str:
    """Say where the function that asks was called from."""
    frame = sys._getframe(2)
    file = os.path.basename(frame.f_code.co_filename)
    return f"{file}, line {frame.f_lineno}, in {frame.f_code.co_name}"
