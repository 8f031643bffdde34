"""As much of dataclasses as hogkit uses, at a small part of its cost.

Importing the real module and making our classes with it would add a sixth to the time of `-q 1`.
Type checkers see the real one. Use this `replace`, and not the real one, on a class from hogkit.
"""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any

__all__ = ["as_dict", "dataclass", "field", "replace"]


def as_dict(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record._fields}


if TYPE_CHECKING:
    from dataclasses import dataclass, field, replace
else:

    class field:
        def __init__(self, default_factory: Any) -> None:
            self.make = default_factory

    def replace(record: Any, **changes: Any) -> Any:
        return type(record)(**as_dict(record) | changes)

    def dataclass(frozen: bool = False, eq: bool = True) -> Any:
        """Only the type checker sees to it that a FROZEN record stays as it is."""

        def decorate(cls: Any) -> Any:
            names = cls._fields = (*getattr(cls, "_fields", ()), *cls.__annotations__)
            defaults = {name: getattr(cls, name) for name in names if hasattr(cls, name)}
            heading = ", ".join(f"{n}={n}" if n in defaults else n for n in names)
            made = [name for name, value in defaults.items() if isinstance(value, field)]
            lines = [
                f"def __init__(self, {heading}):",
                *(f"if type({name}) is field: {name} = {name}.make()" for name in made),
                *(f"self.{name} = {name}" for name in names),
                "self.__post_init__()" * hasattr(cls, "__post_init__"),
            ]
            exec("\n ".join(lines), globals(), defaults)
            cls.__init__, values = defaults["__init__"], attrgetter(*names)
            cls.__init__.__qualname__ = cls.__name__
            cls.__repr__ = lambda self: f"{cls.__name__}({as_dict(self)})"
            if eq:
                cls.__eq__ = lambda self, it: type(it) is type(self) and values(it) == values(self)
                cls.__hash__ = (lambda self: hash(values(self))) if frozen else None
            return cls

        return decorate
