"""Moved."""

from hogstaff.people.columns import *  # noqa: F403
