"""The game that Pig's handout shows: what our pig.py really prints, given these dice."""

from __future__ import annotations

import io
from functools import partial
from html import escape
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from hogkit import ROOT
from hogstaff import StaffError

# Turn by turn. Between them they meet every rule of a turn.
ROLLS = [
    [(6, 3)],
    [(4, 4), (2, 6)],
    [(3, 4), (5, 1)],
    [(4, 2), (1, 1), (2, 3), (3, 3), (5, 4)],
]
ANSWERS = ["h", "", ""]
SETTINGS = {"goal": 50, "turns": 50, "rolls": 5}  # As the words round the game say.


def sample_game() -> str:
    """Return the game as HTML, with the player's keys marked."""
    screen, shown = io.StringIO(), []
    answers = chain(ANSWERS, repeat("h"))

    def ask(prompt: str = "") -> str:
        answer = next(answers)
        shown.append(f"{escape(screen.getvalue() + prompt)}<kbd>{answer or 'Enter'}</kbd>\n")
        screen.seek(0)
        screen.truncate()
        return answer

    path = Path(ROOT, "pig.py")
    pig: dict[str, Any] = {"__name__": "pig", "input": ask, "print": partial(print, file=screen)}
    try:
        exec(compile(path.read_bytes(), path, "exec"), pig)
        pig["rollDice"] = chain.from_iterable(ROLLS).__next__
        vars(pig["settings"]).update(SETTINGS)
        pig["main"]()
    except Exception as error:
        raise StaffError(
            f"{path} could not play the handout's sample game ({error!r}). If you changed "
            "the rules, change the dice in hogstaff/release/handout/sample_game.py to suit."
        ) from None
    return ("".join(shown) + escape(screen.getvalue())).strip("\n")
