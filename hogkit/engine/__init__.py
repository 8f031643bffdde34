"""Runs a problem's checks on a file, and explains and reports the result. It names no game."""
