"""Moved."""

from hogstaff.people.names import *  # noqa: F403
