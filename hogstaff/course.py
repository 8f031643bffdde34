"""The optional course file: a few lines of YAML that the handout and the graders both follow."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from hogkit.course import DEFAULT_THRESHOLDS
from hogkit.grading.results import Failure
from hogkit.grading.source import Source
from hogstaff import StaffError

FORMAT = "1"


@dataclass(frozen=True)
class Course:
    """Empty text means that the course has not said."""

    name: str = ""
    deadline: str = ""
    submit_url: str = ""
    thresholds: tuple[float, ...] = DEFAULT_THRESHOLDS  # For 1, 2 and 3 points on Hog's problem 9.


def read_course(path: Path | None) -> Course:
    """Return the settings in the file at PATH, or the defaults if there is none."""
    if path is None:
        return Course()
    settings = _settings(path)
    if settings.pop("format", FORMAT) != FORMAT:
        raise StaffError(f"{path} is in a later format than this hogstaff reads: upgrade hogstaff.")
    known = [field.name for field in fields(Course)]
    for key, value in settings.items():
        if key not in known:
            hint = "".join(f" Is it {near}?" for near in difflib.get_close_matches(key, known, 1))
            raise StaffError(f"{path}: {key!r} is not one of {', '.join(known)}.{hint}")
        if key != "thresholds" and not isinstance(value, str):
            raise StaffError(f"{path}: {key} must be plain text. Put it in quotes.")
    if not re.match(r"(?i)https?://\S+$|$", settings.get("submit_url", "")):
        raise StaffError(f"{path}: submit_url must be a link that starts with https://.")
    if "thresholds" in settings:
        settings["thresholds"] = _thresholds(path, settings["thresholds"])
    return Course(**settings)


def _settings(path: Path) -> dict[str, Any]:
    import yaml  # Only now, so that a starter can be made with nothing installed.

    try:
        text = Source(path.name, path.read_bytes()).text
        # Nodes keep every value as text, so that a deadline stays as it was typed.
        top = yaml.compose(text, Loader=yaml.BaseLoader)
    except Failure as failure:
        raise StaffError(failure.what.replace("Python file", "course file")) from None
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        advice = "Write each setting as `name: value`, with quotes round a value that has a colon."
        raise StaffError(f"{path}, line {line}, can't be read. {advice}") from None
    if top is None:
        return {}
    if not isinstance(top, yaml.MappingNode):
        raise StaffError(f"{path} should hold lines such as `name: CS 101`.")
    settings: dict[str, Any] = {}
    loader: Any = yaml.BaseLoader("")  # Older stubs leave its methods untyped.
    for key, node in top.value:
        name = re.sub(r"[ -]", "_", str(key.value).strip().lower())
        if name in settings:
            raise StaffError(f"{path}, line {key.start_mark.line + 1}: {name} is set twice.")
        settings[name] = loader.construct_object(node, deep=True)
    return settings


def _thresholds(path: Path, value: Any) -> tuple[float, ...]:
    words = re.split(r"[,;\s]+", value.strip()) if isinstance(value, str) else value
    try:
        rates = sorted(round(float(w[:-1]) / 100, 12) if w[-1] == "%" else float(w) for w in words)
    except (ValueError, TypeError, LookupError):
        rates = []
    if isinstance(value, dict) or len(rates) != 3 or not all(0 < rate < 1 for rate in rates):
        raise StaffError(
            f"{path}: thresholds must be three win rates between 0 and 1, for 1, 2 and 3 points, "
            f"such as {list(DEFAULT_THRESHOLDS)}. It is {value!r}."
        )
    if rates[-1] > 0.807989:
        raise StaffError(f"{path}: no strategy can reach {rates[-1]}. The best wins 0.807989.")
    return tuple(rates)
