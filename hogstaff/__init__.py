"""The staff's tools. Nothing in here ships to students."""


class StaffError(Exception):
    """Bad input or a refusal. The command prints the message alone, with no traceback."""
