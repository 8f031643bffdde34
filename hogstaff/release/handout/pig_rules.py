"""What Pig's handout says of this term's rules, and the game that our pig.py plays by them."""

from __future__ import annotations

import io
from functools import partial
from html import escape
from itertools import chain, repeat
from typing import Any

from hogkit.pig.rules import PigRules, Roll
from hogstaff import StaffError

# Turn by turn. Between them they meet every rule of a turn, where the bust is a 1.
ROLLS = [[(6, 3)], [(4, 4), (2, 6)], [(3, 4), (5, 1)], [(4, 2), (1, 1), (2, 3), (3, 3), (5, 4)]]
ANSWERS = ["h", "", ""]


def values(rules: PigRules, solution: str) -> dict[str, str]:
    turns = [[rules.like(*roll) for roll in turn] for turn in ROLLS]
    # The game must end with its last turn.
    before, after = rules.worth(turns[1]), rules.worth(turns[1]) + rules.worth(turns[3])
    goal = rules.goal if before < rules.goal <= after else after // 10 * 10
    found = {
        **rules.choice,
        "bust_dice": _dice(rules, rules.like(1, 5)),
        "doubles_dice": _dice(rules, rules.like(4, 4)),
        "plain_dice": _dice(rules, rules.like(6, 3)),
        "plain_roll": rules.like(2, 5),
        "plain_points": sum(rules.like(2, 5)),
        "sample_goal": goal,
        "sample_loss": sum(turns[2][0]),
        "sample_game": _sample_game(solution, turns, goal),
    }
    return {name: str(value) for name, value in found.items()}


def _dice(rules: PigRules, roll: Roll) -> str:
    kinds = ((face, "bust" if face == rules.bust else "safe") for face in roll)
    return " ".join(f'<span class="die {kind}" data-face="{n}">{n}</span>' for n, kind in kinds)


def _sample_game(solution: str, turns: list[list[Roll]], goal: int) -> str:
    """Return the game as HTML, with the player's keys marked."""
    screen, shown = io.StringIO(), []
    answers = chain(ANSWERS, repeat("h"))

    def ask(prompt: str = "") -> str:
        answer = next(answers)
        shown.append(f"{escape(screen.getvalue() + prompt)}<kbd>{answer or 'Enter'}</kbd>\n")
        screen.seek(0)
        screen.truncate()
        return answer

    pig: dict[str, Any] = {"__name__": "pig", "input": ask, "print": partial(print, file=screen)}
    try:
        exec(solution, pig)
        pig["rollDice"] = chain.from_iterable(turns).__next__
        vars(pig["settings"]).update(goal=goal, turns=50, rolls=5)  # As the words round it say.
        pig["main"]()
    except Exception as error:
        raise StaffError(
            f"pig.py could not play the handout's sample game ({error!r}). To change its rules, "
            "put `pig:` in the course file, and leave the kit's own pig.py as it was."
        ) from None
    return ("".join(shown) + escape(screen.getvalue())).strip("\n")
