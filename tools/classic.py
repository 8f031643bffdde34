"""Rewrite the classic rules' data, after a change to their records."""

from pathlib import Path

from hogkit.hog import classic
from hogstaff.course.rules import from_catalogue
from hogstaff.course.rules.catalogue import CLASSIC_CHOICE

_MODULE = '''"""The classic rules as data. `python tools/classic.py` writes this file."""

# ruff: noqa: E501
# fmt: off
DATA: dict[str, object] = {!r}
'''

if __name__ == "__main__":
    text = _MODULE.format(from_catalogue(**CLASSIC_CHOICE).to_data())
    Path(classic.__file__).write_bytes(text.encode())
