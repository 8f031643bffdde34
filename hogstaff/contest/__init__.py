"""The class contest: every final_strategy against every other, with exact odds."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from hogkit.hog.odds import always
from hogkit.hog.rules import BASELINE, GOAL, Rules
from hogstaff import pool
from hogstaff.contest import entries as tabling
from hogstaff.contest import names
from hogstaff.contest.entries import FAULT, UNCHOSEN, StrategyFile, Tabled
from hogstaff.contest.names import pseudonyms
from hogstaff.contest.outputs import (
    MATCHES,
    NOTES,
    PAGE,
    PUBLIC,
    STANDINGS,
    Entrant,
    identical,
    private_folder,
    write_notes,
    write_public,
)
from hogstaff.contest.page import Standing, standings
from hogstaff.course.matches import perfect_player, round_robin
from hogstaff.marking.official import Official
from hogstaff.marking.queue import SECONDS
from hogstaff.record import MarkedClass, Pair, Record

# fmt: off
__all__ = [
    "FAULT", "MATCHES", "NOTES", "PAGE", "PUBLIC", "STANDINGS", "UNCHOSEN",
    "Entrant", "Standing", "Tabled", "enter", "hold", "house_entries", "identical",
    "private_folder", "pseudonyms",
]
# fmt: on


def enter(
    official: Official, marked: MarkedClass, contest: Record, real_names: bool
) -> list[Entrant]:
    """Table each pair's strategy. CONTEST is the record that keeps the pseudonyms."""
    pairs = marked.pairs
    contest.set("secret", contest.get("secret") or secrets.token_hex(16))
    shown = names.real_names(pairs) if real_names else pseudonyms(pairs, contest.get("secret"))
    files = {pair.file.digest: pair.file.name for pair in pairs if not pair.reason}
    jobs = (
        StrategyFile(digest, name, marked.record.read(digest)) for digest, name in files.items()
    )
    work = pool.map_on_all_cores(
        partial(tabling.enter, official), jobs, "Tabling", len(files), tabling.lost, SECONDS
    )
    tabled = {job.digest: answer for job, answer in work}
    return [_entrant(pair, name, tabled) for pair, name in zip(pairs, shown)]


def _entrant(pair: Pair, name: str, tabled: dict[str, Tabled]) -> Entrant:
    no_file = Tabled(b"", UNCHOSEN if pair.ambiguous else tabling.NO_FILE, pair.reason)
    ids = " ".join(who.shown_id for who in pair.students)
    return Entrant(
        name, tabled.get(pair.file.digest, no_file), pair.name, pair.key, ids, pair.doubts
    )


def house_entries(official: Official) -> dict[str, bytes]:
    return {
        f"always_roll({BASELINE})": np.array(always(BASELINE), np.uint8).tobytes(),
        "swap_strategy": tabling.house_table(official, "swap_strategy"),
        "perfect player": perfect_player(official.course.rules).tobytes(),
    }


def hold(
    contest: Record, public: Path, entries: Sequence[Entrant], house: dict[str, bytes], rules: Rules
) -> list[Standing]:
    """Play every match, and write the results into PUBLIC, and the notes into CONTEST's folder."""
    playing = {entry.name: entry.tabled.table for entry in entries if entry.tabled.table}
    shown = {entry.name for entry in entries}
    house = {names.unused(name, shown, " (house)"): table for name, table in house.items()}
    tables = [*playing.values(), *house.values()]
    stacked = np.frombuffer(b"".join(tables), np.uint8).reshape(-1, GOAL, GOAL)
    with pool.progress_bar("Playing", len(tables) * (len(tables) - 1) // 2) as advance:
        rates = round_robin(stacked, rules, advance)
    order = standings([*playing, *house], rates, len(playing))
    with contest.outputs() as outputs:
        write_notes(outputs, entries, house)
    with contest.outputs(public) as outputs:
        write_public(outputs, order, rates, entries, rules)
    return order
