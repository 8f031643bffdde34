"""The staff's tools. Nothing in here ships to students."""

import functools
from collections.abc import Callable
from contextlib import nullcontext


class StaffError(Exception):
    """Bad input or a refusal. The command prints the message alone, with no traceback."""


TYPE_CHECKING = False  # Every contained worker imports this file, and is spared typing.
if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        """Before Python 3.12 all instances share a lock, so one of the site's threads stops all."""

        def __init__(self, work_out: Callable[..., object]) -> None:
            super().__init__(work_out)
            self.lock = nullcontext()
