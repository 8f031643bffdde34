"""Moved."""

from hogstaff.notices import *  # noqa: F403
