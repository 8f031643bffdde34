"""How observations cross from the worker to the parent: as JSON, never unpickled or evaluated."""

from __future__ import annotations

from hogkit.worker import Any

_LONGEST = 200
_MOST_ITEMS = 20
_SMALL, _CODES = frozenset(range(64)), bytes((n + 48) % 256 for n in range(256))
PLAIN = (
    "Cases must be plain values, and not dice or other functions. A result can be a number, True, "
    f"False, None, text of under {_LONGEST} characters, or a tuple or list of under {_MOST_ITEMS} "
    "of those."
)


class Other:
    """A value that is not plain data. It equals no number, whatever the original claimed."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Other) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)


def pack(value: Any, labels: dict[int, str], depth: int = 0) -> Any:
    """Describe a student's value as data, going by its real type and not by its own methods."""
    kind = type(value)
    if (kind is int and -(10**18) < value < 10**18) or value is None or kind is bool:
        return value
    if id(value) in labels:
        return {"other": labels[id(value)]}
    if issubclass(kind, int):
        number = int.__index__(value)
        return number if abs(number) < 10**18 else {"other": "<a huge number>"}
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, str):
        return str.__str__(value)[:_LONGEST]
    if issubclass(kind, (list, tuple)) and depth < 3:
        base: Any = list if issubclass(kind, list) else tuple
        first = base.__getitem__(value, slice(_MOST_ITEMS))
        items = [pack(item, labels, depth + 1) for item in first]
        return items if base is list else {"tuple": items}
    if kind.__module__ in ("fractions", "decimal"):
        return float(value)
    return {"other": _describe(value)[:_LONGEST]}


def pack_many(values: list[Any], labels: dict[int, str]) -> tuple[dict[str, Any], str]:
    """Return each distinct one of thousands of VALUES by a character, and one of those for each."""
    if set(map(type, values)) == {int} and (numbers := set(values)) <= _SMALL:  # As most are.
        return {chr(48 + n): n for n in numbers}, bytes(values).translate(_CODES).decode()
    ids = list(map(id, values))
    distinct = dict(zip(ids, values))
    # JSON would join two surrogates, so those are passed over.
    codes = {key: chr(n + (48 if n < 50_000 else 8_000)) for n, key in enumerate(distinct)}
    kinds = {codes[key]: pack(value, labels) for key, value in distinct.items()}
    return kinds, "".join(map(codes.__getitem__, ids))


def _describe(value: Any) -> str:
    kind = type(value)
    if kind is type(_describe):
        return f"<function {value.__name__}>"
    if kind in (dict, set, range, complex, bytes) or type(kind).__module__ == "enum":
        return f"<{kind.__name__} {value!r}>"
    return f"<{kind.__name__} object>"


def unpack(data: Any) -> Any:
    """Rebuild what pack described."""
    if isinstance(data, list):
        return [unpack(item) for item in data]
    if isinstance(data, dict):
        return tuple(unpack(data["tuple"])) if "tuple" in data else Other(str(data["other"]))
    return data


def crosses_whole(value: Any) -> bool:
    """Whether VALUE is plain data, and too short to be mistaken for a longer one that was cut."""
    if isinstance(value, (list, tuple)) and not all(map(crosses_whole, value)):
        return False
    most = _LONGEST if isinstance(value, str) else _MOST_ITEMS
    is_long = isinstance(value, (str, list, tuple)) and len(value) >= most
    return bool(unpack(pack(value, {})) == value) and not is_long
