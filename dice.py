"""Dice for Hog. You don't need to change this file.

A die is a function that takes no arguments and returns what it shows.
Fair dice are for playing. Test dice always show the same outcomes, in order.
"""

import random
import sys
from collections.abc import Callable

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("This project needs Python 3.9 or later. Install a newer one from python.org.")

# Callable means "a function", so the next line says: nothing goes in, and an int comes out.
# It is only a label for readers, and your own code never needs one.
Dice = Callable[[], int]


def make_fair_dice(sides: int) -> Dice:
    """Return a die that shows 1 to SIDES, each as often as the others.

    Call random.seed first to get the same rolls every time.

    >>> make_fair_dice(1)()
    1
    """
    assert type(sides) is int and sides >= 1, "A die needs a whole number of sides, 1 or more."

    def dice() -> int:
        return random.randint(1, sides)

    return dice


four_sided = make_fair_dice(4)
six_sided = make_fair_dice(6)


def make_test_dice(*outcomes: int) -> Dice:
    """Return a die that shows each of OUTCOMES in turn, then starts again.

    >>> dice = make_test_dice(4, 1)
    >>> dice(), dice(), dice()
    (4, 1, 4)
    """
    assert outcomes, "A test die needs at least one outcome, as in make_test_dice(3)."
    for outcome in outcomes:
        assert type(outcome) is int and outcome >= 1, "Each outcome is a whole number, 1 or more."
    rolled = 0

    def dice() -> int:
        nonlocal rolled
        rolled += 1
        return outcomes[(rolled - 1) % len(outcomes)]

    return dice
