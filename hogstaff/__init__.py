"""The staff's tools. Nothing in here ships to students."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class StaffError(Exception):
    """Bad input or a refusal. The command prints the message alone, with no traceback."""


class cached_property(functools.cached_property[Value]):
    """Before Python 3.12, all instances share a lock, so one of the site's threads stops others."""

    def __init__(self, work_out: Callable[[Any], Value]) -> None:
        super().__init__(work_out)
        self.lock = nullcontext()
