"""Play your hog.py in a window. You don't need to change this file.

python3 hog_gui.py           two people
python3 hog_gui.py -f        against your final_strategy
python3 hog_gui.py --help    everything else
"""

from __future__ import annotations

import sys

from hogkit.hog.window import launch  # First, so that a stray random.py hides nothing.

# isort: split
from hog_grader import ASSIGNMENT


def main(argv: list[str] | None = None) -> int:
    """Open the window, and return the exit status once it is closed."""
    return launch(ASSIGNMENT, argv)


if __name__ == "__main__":
    sys.exit(main())
