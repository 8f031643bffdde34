"""Who is in the class, who is whose partner, and which student a name or an id means."""

import argparse
from pathlib import Path

from hogstaff.formats.people import (
    Identity,
    Match,
    Register,
    agree,
    id_key,
    is_rounded_id,
    name_key,
    typed_key,
)
from hogstaff.people.lookup import whose
from hogstaff.people.pairs import counting, flag_repeats, pair_up
from hogstaff.people.persons import Person, identity_of, people_in, register_of
from hogstaff.people.records import Student, Submission
from hogstaff.people.roster import Pairs

__all__ = [
    "Identity",
    "Match",
    "Pairs",
    "Person",
    "Register",
    "Student",
    "Submission",
    "add_roster_argument",
    "agree",
    "counting",
    "flag_repeats",
    "id_key",
    "identity_of",
    "is_rounded_id",
    "name_key",
    "pair_up",
    "people_in",
    "register_of",
    "typed_key",
    "whose",
]


def add_roster_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--roster",
        metavar="FILE",
        type=Path,
        help="the class list, with full names and partners; it is kept, for every command to use",
    )
