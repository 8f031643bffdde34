"""The map: one web page that draws a strategy over every pair of scores."""

from __future__ import annotations

import html
import json
import os
from bisect import bisect_right
from collections.abc import Callable
from itertools import groupby
from string import Template
from typing import NamedTuple

from hogkit.engine.cli import WrongUsage
from hogkit.engine.files import write_atomically
from hogkit.engine.report import show_rate
from hogkit.engine.results import Failure
from hogkit.hog.lab.coach import Matchup, dice
from hogkit.hog.odds import Grid
from hogkit.hog.problems.final_strategy import positions
from hogkit.hog.rules import GOAL, MOST_DICE

SIGNATURE = "<!DOCTYPE html>\n<!-- Hog strategy map, format "  # How map.html starts.

# Viridis and ColorBrewer's Blues and PuOr, which stay in order for colour-blind eyes.
_DICE = "fde725 bddf26 7ad151 44bf70 22a884 21918c 2a788e 355f8d 414487 482475 440154"
_VISITS = "eff3ff c6dbef 9ecae1 6baed6 3182bd 08519c 08214f"
_OUTLOOK = "7f3b08 b35806 e08214 fdb863 fee0b6 d8daeb b2abd2 8073ac 542788 2d004b"
_ONE_GAME_IN = (100_000, 10_000, 3000, 1000, 300, 100)


class Panel(NamedTuple):
    title: str
    caption: str
    colours: str
    labels: list[str]
    shade: Callable[[int, int], int | None]  # Which colour a position has, if any.
    blank: str  # What no colour means.


def insist_writable(path: str) -> None:
    """Raise WrongUsage unless PATH is for a web page, and is new or an earlier map."""
    if not path.lower().endswith((".html", ".htm")):
        raise WrongUsage(
            f"--map writes a web page, and {path!r} doesn't end in .html. Try map.html."
        )
    if os.path.lexists(path) and not _is_map(path):
        raise WrongUsage(f"{path} is not an earlier map, so it is left as it is. Use another name.")


def _is_map(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(len(SIGNATURE)) == SIGNATURE
    except OSError:
        return False


def write(path: str, match: Matchup) -> None:
    try:
        write_atomically(path, page(match))
    except OSError as error:
        raise Failure(
            f"{path} could not be written: {error.strerror}. Try another folder."
        ) from None


def page(match: Matchup) -> str:
    scores, rules = range(GOAL), match.rules
    # The strategy isn't asked about scores that no first turn can lead to.
    answered = set(positions(rules)).difference(match.gaps)
    choices = [[match.table[s][o] if (s, o) in answered else None for o in scores] for s in scores]
    outlook = [[match.odds.after(match.table[s][o], s, o) for o in scores] for s in scores]
    values = {
        "dice": choices,
        "visits": [[float(f"{chance:.3g}") for chance in row] for row in match.visits],
        "outlook": [[round(chance, 3) for chance in row] for row in outlook],
        "bacon": rules.free_bacon.table,
        "sides": [[rules.sides(s, o) for o in scores] for s in scores],
    }
    with open(os.path.join(os.path.dirname(__file__), "map.html"), encoding="utf-8") as file:
        template = Template(file.read())
    return template.substitute(
        name=html.escape(match.name),
        rival=html.escape(match.rival),
        mean=show_rate(match.odds.mean, rules.thresholds),
        rules="".join(f"<li>{html.escape(rule.sentence)}</li>" for rule in rules.special.values()),
        panels="\n".join(map(_draw, _panels(match, choices, outlook))),
        values=json.dumps(values, separators=(",", ":")),
    )


def _panels(match: Matchup, choices: list[list[int | None]], outlook: Grid) -> list[Panel]:
    steps = [1 / games for games in _ONE_GAME_IN]
    return [
        Panel(
            "Dice rolled",
            "What the strategy chooses at these scores:",
            _DICE,
            ["Free Bacon", *map(dice, range(1, MOST_DICE + 1))],
            lambda s, o: choices[s][o],
            "no legal answer, or can't happen" if match.gaps else "can't happen",
        ),
        Panel(
            "Where games really go",
            "How often it is your move at these scores, at least:",
            _VISITS,
            ["hardly ever", *(f"1 game in {games:,}" for games in _ONE_GAME_IN)],
            lambda s, o: bisect_right(steps, match.visits[s][o]) if match.visits[s][o] else None,
            "never",
        ),
        Panel(
            "Chance of winning",
            "Your chance, if it is your move at these scores:",
            _OUTLOOK,
            [f"{percent} to {percent + 10}%" for percent in range(0, 100, 10)],
            lambda s, o: min(9, int(10 * outlook[s][o])) if match.visits[s][o] else None,
            "never comes up",
        ),
    ]


def _draw(panel: Panel) -> str:
    """Return a figure with one path for each colour, the mover's score running to the right."""
    colours = panel.colours.split()
    runs: list[list[str]] = [[] for _ in colours]
    for other in range(GOAL):
        start = 0
        for shade, run in groupby(panel.shade(score, other) for score in range(GOAL)):
            length = len(list(run))
            if shade is not None:
                runs[shade].append(f"M{start} {GOAL - 1 - other}h{length}v1h-{length}z")
            start += length
    paths = "".join(f'<path fill="#{c}" d="{"".join(run)}"/>' for c, run in zip(colours, runs))
    keys = "".join(
        f'<li><i style="background:#{colour}"></i>{label}</li>'
        for colour, label in zip(colours, panel.labels)
    )
    ticks = "".join(
        f'<text x="{n + 0.5}" y="105" text-anchor="middle">{n}</text>'
        f'<text x="-1.5" y="{GOAL + 0.7 - n}" text-anchor="end">{n}</text>'
        for n in (0, 20, 40, 60, 80, GOAL - 1)
    )
    return f"""<figure><h2>{panel.title}</h2>
<svg viewBox="-12 -2 115 114" tabindex="0" role="img" aria-label="{panel.title}, by both scores">
<rect class="ground" width="100" height="100"/><g class="cells">{paths}</g>{ticks}
<text x="50" y="110.5" text-anchor="middle">Your score</text>
<text transform="translate(-8.5 50) rotate(-90)" text-anchor="middle">Opponent's score</text>
<path class="cursor"/></svg>
<figcaption>{panel.caption}</figcaption>
<ul class="legend">{keys}<li><i class="blank"></i>{panel.blank}</li></ul></figure>"""
