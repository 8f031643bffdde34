"""Moved."""

from hogstaff.people.matching import *  # noqa: F403
