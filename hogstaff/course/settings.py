"""Each setting of a course, declared once, and what follows from them."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Any
from zoneinfo import ZoneInfo

from hogkit.engine.assignment import Assignment, load_assignment
from hogkit.engine.results import PASSED, Result
from hogkit.hog.rules import CLASSIC, Rules
from hogkit.pig.rules import PigRules
from hogkit.records import replace
from hogkit.terminal import count
from hogstaff import StaffError
from hogstaff.course import values
from hogstaff.course.problems import OwnProblem, ProblemFile, problem_stated, with_problem
from hogstaff.course.rules import compile_rules, solution
from hogstaff.course.rules import pig as pig_rules
from hogstaff.course.rules.passages import USUAL_POINTS, flat, scale_stated, written_for
from hogstaff.course.values import check_points

FORMAT = "1"
GAMES = ("hog", "pig")
FINAL = "final_strategy"
_DAY = 24 * 60  # Minutes.


def rules_line(choice: Mapping[str, object], setting: str = "rules") -> str:
    return f"{setting}: {{{', '.join(f'{slot}: {name}' for slot, name in choice.items())}}}"


CLASSIC_LINES = rules_line(CLASSIC.choice), rules_line(pig_rules.scoring(PigRules()), "pig")


@dataclass(frozen=True)
class Setting:
    read: Callable[[Any], Any]
    description: str
    without: str  # What holds if the course file leaves it out.
    example: str


def _setting(default: Any, *declared: Any) -> Any:
    about = {"setting": Setting(*declared)}
    return field(default_factory=lambda: default, hash=default != {}, metadata=about)


@dataclass(frozen=True)
class Course:
    """Empty text means that the course has not said."""

    name: str = _setting("", values.text, "The course's name, for the handout.", "none", "CS 101")
    deadline: str = _setting(
        "",
        values.text,
        "The deadline in your own words, for the handout. It decides no mark.",
        "the date and time in `due`",
        "Friday 4 October, 23:59",
    )
    submit_url: str = _setting(
        "", values.link, "Where students hand in.", "no link", "https://example.edu/cs101"
    )
    thresholds: tuple[float, ...] = _setting(
        (),
        values.rates,
        "The win rates that earn a third, two thirds and all of the points for Hog's problem 9.",
        "those that suit the rules",
        "[0.58, 0.59, 0.6]",
    )
    rules: Rules = _setting(
        CLASSIC,
        values.entries,
        "Hog's special rules. `hogstaff rules` lists them, and `--draw TEXT` picks a good set.",
        "the classic rule, for each that is left out",
        "\n  bacon: digit-gap 3\n  wild: sum-multiple 5\n  swap: gap 15",
    )
    pig: PigRules = _setting(
        PigRules(),
        pig_rules.read_pig,
        "Pig's rules: what doubles score, the face that ends a turn, and the starter's goal. "
        "`hogstaff rules pig --draw TEXT` picks a set.",
        f"{PigRules()}",
        "{doubles: 20, bust: 6, goal: 75}",
    )
    problems: tuple[ProblemFile, ...] = _setting(
        (),
        values.file_names,
        "Python files beside this one, each with a problem of your own. They follow the usual "
        "problems, in this order.",
        "none",
        "[digit_sum.py]",
    )
    points: Mapping[str, float] = _setting(
        {},
        values.points,
        "Points for any problem by its function's name, for `composition` or `style`, and for "
        "`oral`. Totals follow. 0 makes a part optional, and it is not marked.",
        "those in the grader's table",
        "\n  play: 5\n  oral: 0",
    )
    style: str = _setting(
        "",
        values.style_marker,
        "With `manual`, composition or style is left to a person: the grader gives it no mark, on "
        "Gradescope or elsewhere, and each total waits for one. The handout still counts it.",
        "`proposed`: the grader proposes a mark, which a TA can change",
        "manual",
    )
    python: str = _setting(
        "",
        values.python_version,
        "The version of Python that marks the work. The handout names it, and no other will mark.",
        "whichever runs the grader",
        "3.10",
    )
    handout_notes: str = _setting(  # Once read, the file's text.
        "",
        values.text,
        "A Markdown file of your own, beside this one, which becomes a section of the handout.",
        "no such section",
        "notes.md",
    )
    due: datetime | None = _setting(
        None,
        values.moment,
        "The last minute in which work is on time. It needs `timezone`.",
        "only the `days_late` that staff type count",
        "2030-10-04 23:59",
    )
    timezone: str = _setting(
        "",
        values.zone_name,
        "The city whose clocks `due` and the orals go by.",
        "none",
        "Europe/London",
    )
    grace_minutes: int = _setting(
        0, values.minutes, "How long after `due` work still counts as on time.", "0", "15"
    )
    late_penalty: Decimal = _setting(
        Decimal(0),
        values.share,
        "The share of the most that the code can earn which is taken off for each day late, or "
        "part of one. It never touches the oral mark, or goes below 0.",
        "nothing is taken off",
        "10%",
    )

    def __post_init__(self) -> None:
        thresholds = tuple(self.thresholds or self.rules.thresholds)
        object.__setattr__(self, "thresholds", thresholds)
        if thresholds != self.rules.thresholds:
            object.__setattr__(self, "rules", replace(self.rules, thresholds=thresholds))

    def assignment(self, game: str) -> Assignment:
        """Return GAME's table, under this course's rules and points, and with its own problems."""
        return self.applied_to(load_assignment(game))

    def applied_to(self, usual: Assignment) -> Assignment:
        try:
            check_points(self.points_in(usual.game), assignment := self.unchecked(usual))
        except values.BadValue as bad:
            raise StaffError(f"In the course file, points {bad}") from None
        return assignment

    def unchecked(self, usual: Assignment) -> Assignment:
        own = [each.problem for each in self.own_problems(usual.game)]
        rules = self.rules_of(usual.game)
        return usual.for_course(rules, self.points, self.python, self.style, own)

    def points_in(self, game: str) -> dict[str, float]:
        """Leave out those for this course's own problems in the other game."""
        others = (own.problem.name for g in GAMES if g != game for own in self.own_problems(g))
        theirs = {*others} - {own.problem.name for own in self.own_problems(game)}
        return {name: worth for name, worth in self.points.items() if name not in theirs}

    def rules_of(self, game: str) -> Rules | PigRules:
        return self.rules if game == "hog" else self.pig

    def own_problems(self, game: str) -> list[OwnProblem]:
        loaded = _loaded(self.problems, self.rules, self.pig) if self.problems else ()
        return [each for each in loaded if each.problem.game == game]

    @property
    def typed(self) -> dict[str, str]:
        """Each setting much as it is typed, for saying what has changed."""
        shown = {
            "problems": ", ".join(name for name, _ in self.problems),
            "points": ", ".join(f"{name} {worth:g}" for name, worth in self.points.items()),
            "due": self.due_text,
            "late_penalty": f"{(100 * self.late_penalty).normalize():f}%",
            "handout_notes": f"{len(self.handout_notes)} characters",
        }
        digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in self.problems}
        settings = {name: shown.get(name, str(getattr(self, name))) or "none" for name in SETTINGS}
        return settings | {name: f"version {digest[:6]}" for name, digest in digests.items()}

    def in_force(self, game: str) -> str:
        """Name the rules, for every build and every run."""
        rules = self.rules_of(game)
        whose = "the classic" if rules.is_classic else "the course's"
        return f"{whose} rules ({rules})"

    def marked_by(self, game: str) -> list[object]:
        """Return GAME's rules, and then the text of each of the course's own problems for it."""
        return [self.rules_of(game).choice, *(own.file.text for own in self.own_problems(game))]

    def other_settings(self, text: str, result: Result) -> str:
        """Return the course file's lines that the file TEXT was written for, and this course lacks.

        There are none if it doesn't say, or if they can't have changed its RESULT.
        """
        if result.refusal:
            return ""
        if not self.own_problems(result.game) and (name := problem_stated(text)):
            return f"problems: [the file with {name[:60]}]"
        text, is_flawless = flat(text), all(check.status == PASSED for check in result.checks)
        if result.game == "pig":
            stated = [] if is_flawless else pig_rules.scoring_stated(text)
            is_ours = not stated or pig_rules.scoring(self.pig) in stated
            return "" if is_ours else rules_line(stated[0], "pig")
        if (choice := written_for(text, self.rules)) != self.rules.choice:
            return rules_line(choice) if choice and not is_flawless else ""
        # A course may well change its scale after the release. If it sets none, it has forgotten.
        (thresholds, points), lines = scale_stated(text), []
        if thresholds != self.thresholds == CLASSIC.thresholds and self.rules.is_classic:
            lines += [f"thresholds: {list(thresholds)}"] if self.points.get(FINAL, 1) else []
        if points != USUAL_POINTS and FINAL not in self.points:
            lines += [f"points: {{{FINAL}: {points:g}}}"]
        return "` and `".join(lines)

    def solution(self, game: str) -> str:
        """Return our answer for this course, markers and all."""
        assignment = self.unchecked(load_assignment(game))
        final = assignment.find(FINAL)
        points = final.points if final else USUAL_POINTS
        text = solution(self.rules, points) if game == "hog" else pig_rules.solution(self.pig)
        return reduce(with_problem, (each.marked for each in self.own_problems(game)), text)

    @property
    def due_text(self) -> str:
        if self.due is None:
            return ""
        zone = self.timezone.replace("_", " ") or self.due.tzname()
        return f"{self.clock(self.due)} ({zone} time)"

    def clock(self, moment: datetime) -> str:
        """Return what the course's calendar and clock showed at MOMENT."""
        local = self.local(moment)
        return f"{local:%A} {local.day} {local:%B %Y, %H:%M}"

    def local(self, moment: datetime) -> datetime:
        """Return MOMENT in the course's time zone or, if it has none, in this machine's."""
        if self.due:
            return moment.astimezone(self.due.tzinfo)
        return moment.astimezone(ZoneInfo(self.timezone) if self.timezone else None)

    def days_late(self, handed_in: datetime, extension: Decimal = Decimal(0)) -> int:
        """Count as a student would: by the clock on the wall, which shows no seconds."""
        assert self.due
        if handed_in <= self.due:  # As most are, and changing zones is slow.
            return 0
        due, then = (
            moment.astimezone(self.due.tzinfo).replace(tzinfo=None, second=0, microsecond=0)
            for moment in (self.due, handed_in)
        )
        minutes = (then - due) // timedelta(minutes=1) - extension * _DAY
        return math.ceil(minutes / _DAY) if minutes > self.grace_minutes else 0

    @property
    def late_policy(self) -> str:
        """What students are told about lateness, or nothing if it costs nothing."""
        if not self.late_penalty:
            return ""
        text = (
            f"For each day or part of one after {self.due_text or 'the deadline'}, late work loses "
            f"{self.typed['late_penalty']} of the most that the code can earn, but never goes "
            "below 0."
        )
        if self.due:
            text += f" All of that minute is on time, and each day ends at {self.due:%H:%M} too."
        if self.grace_minutes:
            text += f" Work up to {count(self.grace_minutes, 'minute')} late counts as on time."
        return text

    def to_data(self) -> dict[str, Any]:
        """Return JSON data. It has the thresholds in force, so no later release can move them."""
        return {
            **{each.name: getattr(self, each.name) for each in fields(self)},
            "format": FORMAT,
            "thresholds": list(self.thresholds),
            "rules": self.rules.choice,
            "pig": self.pig.choice,
            "problems": list(map(list, self.problems)),
            "points": dict(self.points),
            "due": self.due and self.due.isoformat(),
            "late_penalty": str(self.late_penalty),
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Course:
        known = {name: data[name] for name in SETTINGS if name in data}
        known["rules"] = compile_rules(data["rules"], tuple(data["thresholds"]))
        known["pig"] = PigRules(**data.get("pig", {}))
        known["problems"] = tuple(map(ProblemFile._make, data.get("problems", ())))
        known["late_penalty"] = Decimal(data["late_penalty"])
        if data["due"]:
            known["due"] = in_zone(datetime.fromisoformat(data["due"]), data["timezone"])
        return cls(**known)


@lru_cache(maxsize=8)  # Loading a problem runs its file.
def _loaded(files: tuple[ProblemFile, ...], hog: Rules, pig: PigRules) -> list[OwnProblem]:
    """Return the problem in each of FILES, which may use those before it."""
    solutions = {"hog": solution(hog), "pig": pig_rules.solution(pig)}
    loaded: list[OwnProblem] = []
    for file in files:
        loaded.append(own := OwnProblem(file, solutions, [each.problem for each in loaded]))
        solutions[own.problem.game] = with_problem(solutions[own.problem.game], own.marked)
    return loaded


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Course)}


def in_zone(moment: datetime, timezone: str) -> datetime:
    """Return MOMENT by the clocks of TIMEZONE, or raise BadValue if it could be several."""
    if moment.tzinfo:
        return moment.astimezone(ZoneInfo(timezone)) if timezone else moment
    if not timezone:
        raise values.BadValue("needs a time zone. Add a line such as `timezone: Europe/London`.")
    placed = moment.replace(tzinfo=ZoneInfo(timezone))
    if placed.utcoffset() != placed.replace(fold=1).utcoffset():
        raise values.BadValue("falls in the hour when the clocks change. Choose another time.")
    return placed
