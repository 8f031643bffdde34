"""The page for the lecture screen."""

from __future__ import annotations

import base64
import struct
import zlib
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from hogstaff.contest.matches import Floats
from hogstaff.contest.standings import WINNING, Standing
from hogstaff.pages import render

MOST_IN_GRID = 12  # With the house, as many as can be read from the back of a room.
MOST_AT_TOP = 10

# From ColorBrewer's PuOr, which colour-blind eyes can read. Most matches are close, so the steps
# are finest near an even match.
_COLOURS = "b35806 e08214 fdb863 fee0b6 ffffff d8daeb b2abd2 8073ac 542788"
_STEPS = (0.35, 0.45, 0.48, 1 - WINNING, WINNING, 0.52, 0.55, 0.65)
_LABELS = ("under 35", "35–45", "45–48", "48–50", "draw", "50–52", "52–55", "55–65", "over 65")


def page(order: Sequence[Standing], rates: Floats, left_out: Sequence[tuple[str, str]]) -> str:
    ranked = [standing for standing in order if not standing.house]
    grid, top = (
        [standing for standing in order if standing.house or standing in ranked[:most]]
        for most in (MOST_IN_GRID, MOST_AT_TOP)
    )
    return render(
        "hogstaff.contest/index.html",
        order=order,
        entries=len(ranked),
        top=top,
        grid=grid,
        rate=lambda one, other: float(rates[one.index, other.index]),
        shade=lambda rate: bisect_right(_STEPS, rate),
        legend=list(zip(_COLOURS.split(), _LABELS)),
        picture=_picture(ranked, rates) if len(grid) < len(order) else "",
        left_out=left_out,
    )


def _picture(ranked: Sequence[Standing], rates: Floats) -> str:
    """Return a PNG in base 64, a pixel to a match: a million table cells would stall a browser."""
    indexes = [standing.index for standing in ranked]
    shades = np.digitize(rates[np.ix_(indexes, indexes)], _STEPS).astype(np.uint8)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", len(ranked), len(ranked), 8, 3, 0, 0, 0),
        b"PLTE": bytes.fromhex(_COLOURS),
        b"IDAT": zlib.compress(b"".join(b"\0" + row.tobytes() for row in shades)),
        b"IEND": b"",
    }
    png = b"\x89PNG\r\n\x1a\n"
    for kind, data in chunks.items():
        png += (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )
    return base64.b64encode(png).decode()
