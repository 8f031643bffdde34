"""Reading each kind of value in a course file, where it is text, a list or a mapping."""

from __future__ import annotations

import difflib
import re
import zoneinfo
from collections.abc import Collection, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from hogkit.engine.assignment import MANUAL, ORAL_PART, STYLE_PARTS, Assignment

OLDEST_PYTHON = 9  # The minor version.
_NUMBER = r"[0-9]{1,6}(?:[.,][0-9]{1,6})?|\.[0-9]{1,6}"
_MOMENT = re.compile(
    r"(?i)(?P<date>.*\d{4}.*?)(?:T|,? +(?:at +)?)(?P<time>\d\d?:\d\d)(?P<seconds>:\d\d)?"
    r" *(?:(?P<half>[AP])\.?M\.?)? *(?P<offset>Z|UTC|[+-]\d\d:?\d\d)?"
)
# An abbreviation stands for one offset all year, though those who type it mean their own clocks.
_FIXED_ZONE = re.compile(r"[EMH]ST|(Etc/)?(GMT.*|Greenwich)")
_CITIES = {
    "E[SD]?T": "America/New_York",
    "C[SD]?T": "America/Chicago",
    "M[SD]?T": "America/Denver",
    "P[SD]?T": "America/Los_Angeles",
    "HST": "Pacific/Honolulu",
    "GMT|BST": "Europe/London",
}


class BadValue(Exception):
    """Its message follows the setting's name, and gives the fix. KEY is the entry at fault."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


def nearest(word: str, choices: Collection[str]) -> str:
    return "".join(f" Is it {near}?" for near in difflib.get_close_matches(word, choices, 1))


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise BadValue("must be plain text. Put it in quotes.")
    return value


def link(value: Any) -> str:
    if not re.fullmatch(r"(?i)https?://\S+", text(value).strip()):
        raise BadValue("must be a link that starts with https://.")
    return text(value)


def entries(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise BadValue("takes indented lines under it, each as `name: value`.")
    for key, each in value.items():
        if ":" in key:
            raise BadValue(f"has {key}, which needs a space after its colon.", key)
        if not isinstance(each, str):
            raise BadValue(f"has a list or more lines under {key}. Give it one value.", key)
    return value


def rates(value: Any) -> tuple[float, ...]:
    words = re.split(r"[,;\s]+", value.strip()) if isinstance(value, str) else value
    try:
        found = sorted(round(float(w[:-1]) / 100, 12) if w[-1] == "%" else float(w) for w in words)
    except (ValueError, TypeError, LookupError):
        found = []
    if isinstance(value, dict) or len(found) != 3 or not all(0 < rate < 1 for rate in found):
        raise BadValue(
            f"must be three win rates between 0 and 1, such as [0.6, 0.62, 0.64]. It is {value!r}."
        )
    return tuple(found)


def points(value: Any) -> dict[str, float]:
    found = {}
    for name, worth in entries(value).items():
        # 1,500 is a different number in different countries.
        if not re.fullmatch(_NUMBER, worth) or re.search(r",\d{3}$", worth):
            raise BadValue(f"gives {name} {worth!r}. Write a number, 0 or more, such as 2.5.", name)
        found[name] = float(worth.replace(",", "."))
    return found


def file_names(value: Any) -> list[str]:
    names = re.split(r"\s*,\s*", value.strip()) if isinstance(value, str) else value
    if isinstance(names, dict) or not all(isinstance(name, str) and name for name in names):
        raise BadValue("must be a list of Python files, such as [digit_sum.py].")
    if len(set(names)) < len(names):
        raise BadValue("names one file twice. Keep one.")
    return [name.replace("\\", "/") for name in names]


def python_version(value: Any) -> str:
    found = re.fullmatch(r"(?i)(?:python ?)?(3\.(\d\d?))(?:\.\d+)?", text(value))
    if not found or int(found[2]) < OLDEST_PYTHON:
        raise BadValue(f"must be a version from 3.{OLDEST_PYTHON} on, such as 3.10.")
    return found[1]


def style_marker(value: Any) -> str:
    if text(value).lower() not in (MANUAL, "proposed"):
        raise BadValue("must be manual or proposed. Its points go under `points`.")
    return MANUAL if value.lower() == MANUAL else ""


def moment(value: Any) -> datetime:
    """Return a date and time, which has a zone only if it was written with one."""
    from hogstaff.course import dates  # Only now: a starter, and Gradescope, have no packages.

    advice = "must be a date with its year, and then a time, such as 2030-10-04 23:59."
    found = _MOMENT.fullmatch(text(value)[: 2 * dates.LONGEST])
    if not found:
        raise BadValue(f"{advice} Its zone goes in `timezone`.")
    offset = (found["offset"] or "").upper().replace("UTC", "Z")
    clock = f"{found['time']}{found['seconds'] or ':00'}" + (
        f"{found['half']}M" if found["half"] else ""
    )
    layout = ("%I:%M:%S%p" if found["half"] else "%H:%M:%S") + ("%z" if offset else "")
    try:
        time = datetime.strptime(clock + offset, layout).timetz()
    except ValueError:
        raise BadValue(f"is {value}, which no clock has. It {advice}") from None
    try:
        days = dates.readings(found["date"], date.today())
        return datetime.combine(dates.only_one(found["date"], days.values()), time)
    except ValueError as error:
        raise BadValue(f"can't be read: {error}") from None


def zone_name(value: Any) -> str:
    known = {name.lower(): name for name in zoneinfo.available_timezones()}
    name = known.get(text(value).lower().replace(" ", "_"))
    if name and not _FIXED_ZONE.fullmatch(name):
        return name
    cities = [city for short, city in _CITIES.items() if re.fullmatch(short, value.upper())]
    cities += [name for key, name in known.items() if key.endswith(f"/{value.lower()}")]
    cities = [city for city in cities if not _FIXED_ZONE.fullmatch(city)]
    is_offset = name or re.search("[0-9]", value)  # The nearest name has another one.
    hint = f" Is it {cities[0]}?" if cities else "" if is_offset else nearest(value, known.values())
    raise BadValue(
        "must name a city, such as Europe/London or America/Chicago, so that it follows the clocks "
        f"when they change. Or it can be UTC.{hint}"
    )


def minutes(value: Any) -> int:
    found = re.fullmatch(r"([0-9]{1,6})(?: ?min\w*)?", text(value))
    if not found:
        raise BadValue("must be a whole number of minutes, such as 15.")
    return int(found[1])


def share(value: Any) -> Decimal:
    # A bare 1 could be a point, a percent or everything.
    found = re.fullmatch(rf"({_NUMBER})\s?%(?: (?:a|per) day)?|0", text(value))
    percent = Decimal((found[1] or "0").replace(",", ".")) if found else None
    if percent is None or percent > 100:
        raise BadValue("must be a percentage up to 100%, with its sign, such as 10%.")
    return percent / 100


def part_names(assignment: Assignment) -> list[str]:
    return [*(problem.name for problem in assignment.problems), *STYLE_PARTS, ORAL_PART]


def check_points(points: Mapping[str, float], assignment: Assignment) -> None:
    """Raise BadValue unless ASSIGNMENT can be marked with POINTS, which it has been given."""
    game, known = assignment.game.capitalize(), part_names(assignment)
    for name in points:
        if name not in known:
            choices = (
                f"They are for one game. Choose from {', '.join(known)}.{nearest(name, known)}"
            )
            raise BadValue(f"names {name}, which is no part of {game}. {choices}", name)
    if points.keys() >= set(STYLE_PARTS):
        raise BadValue("names both composition and style, which are one part. Keep one.", "style")
    if points.get(ORAL_PART) and not assignment.project.oral_points:
        raise BadValue(f"gives points to orals, and {game} has none. Remove that line.", ORAL_PART)
    marked = assignment.marked
    if not marked:
        raise BadValue("leaves no problem to mark. Give at least one some points.")
    for problem in marked:
        for needed in (name for name in problem.calls if points.get(name) == 0):
            raise BadValue(
                f"makes {needed} optional, but {problem.name} can't be written without it. "
                f"Give {needed} some points, or give {problem.name} 0 too.",
                needed,
            )
