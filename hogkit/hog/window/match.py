"""A run of games: what is on show from moment to moment, paced so that people can follow it."""

from __future__ import annotations

import os
from enum import Enum, auto

from hogkit.engine.cli import Session
from hogkit.hog.problems.play.referee import Totals, Turn
from hogkit.hog.rules import Rules
from hogkit.hog.window.runner import CodeNotice, Move, Opponent, Report, Runner


class Phase(Enum):
    WAITING = auto()  # For the student's code.
    CHOOSING = auto()  # A person's turn.
    PAUSING = auto()  # The computer's.
    TUMBLING = auto()
    SCORING = auto()
    SWAPPING = auto()
    CHEERING = auto()
    OVER = auto()
    STOPPED = auto()  # By a fault in the student's code.


_SECONDS = {Phase.TUMBLING: 0.85, Phase.SCORING: 0.8, Phase.SWAPPING: 1.5, Phase.CHEERING: 3.0}
ENTRANCE = 0.35  # Seconds for which a question is still sliding in.
PATIENCE = 2.5  # Seconds of waiting, after which the window says what it is waiting for.


class LiveMatch:
    """Contestant 0 is Player 0, or the person who faces OPPONENT; seats then change each game."""

    def __init__(
        self, session: Session, opponent: Opponent | None, delay: float, seed: int
    ) -> None:
        self.session = session
        self.rules: Rules = session.assignment.rules
        self.opponent = opponent
        self.delay = delay
        self.seed = seed
        self.names = ("You", str(opponent)) if opponent else ("Player 0", "Player 1")
        self.wins = [0, 0]  # By contestant.
        self.game = 0
        self.runner: Runner | None = None
        self._dismissed = ""  # A notice about the file as a whole is shown only once.
        self._clear()

    def _clear(self) -> None:
        self.phase, self.clock = Phase.WAITING, 0.0
        self.history: list[Move] = []
        self.move: Move | None = None  # The one whose dice are on the table.
        self.question: Turn | None = None
        self.totals: Totals = (0, 0)
        self.winner: int | None = None  # A seat.
        self.notice: CodeNotice | None = None  # On show now.
        self.departure: CodeNotice | None = None  # This game's, to be read again.
        self._report = Report()
        self._saved = self._stamp()

    def new_game(self) -> None:
        """Start on the file as it is now. A game that a fault stopped gets the same dice again."""
        self.close()
        self.game += self.phase is not Phase.STOPPED
        self._clear()
        seed = f"{self.seed} game {self.game}"
        self.runner = Runner(self.session, self.opponent, self.contestant(1), seed)

    def close(self) -> None:
        runner, self.runner = self.runner, None
        if runner:
            runner.close()

    def contestant(self, seat: int) -> int:
        """Return who is in SEAT. With two of each, this also gives a contestant's seat."""
        return 1 - seat if self.opponent and self.game % 2 == 0 else seat

    def name(self, seat: int) -> str:
        return self.names[self.contestant(seat)]

    def is_computer(self, seat: int) -> bool:
        return bool(self.opponent and self.contestant(seat))

    @property
    def seconds(self) -> float | None:
        """How long this phase lasts, if it ends by itself."""
        if self.phase is Phase.TUMBLING and self.move and not self.move.turn.rolls:
            return 0.3
        return self.delay if self.phase is Phase.PAUSING else _SECONDS.get(self.phase)

    def progress(self, phase: Phase) -> float:
        """Return how far through PHASE of the latest move we are, from 0 to 1."""
        if self.phase is phase:
            return min(1.0, self.clock / (self.seconds or 1))
        return float(not Phase.TUMBLING.value <= self.phase.value < phase.value)

    @property
    def overdue(self) -> bool:
        return self.phase is Phase.WAITING and self.clock > PATIENCE

    @property
    def moving(self) -> bool:
        """Whether the picture changes from one frame to the next."""
        entering = self.phase in (Phase.CHOOSING, Phase.PAUSING) and self.clock < ENTRANCE
        return not self.notice and (self.phase in _SECONDS or entering)

    def choose(self, choice: int) -> None:
        if self.phase is Phase.CHOOSING and self.runner and not self.notice:
            self.runner.answer(choice)
            self._enter(Phase.WAITING)

    def skip(self) -> None:
        """Jump to the end of the turn, pause or celebration that is on show."""
        if self.seconds is not None and not self.notice:
            self._finish_phase()
            while self.phase in (Phase.SCORING, Phase.SWAPPING):
                self._finish_phase()

    def dismiss(self) -> None:
        if self.notice and not self.notice.fatal:
            self._dismissed, self.notice = self.notice.text, None

    def advance(self, seconds: float) -> None:
        """Let SECONDS pass."""
        if self.phase is Phase.STOPPED and self._stamp() != self._saved:
            self.new_game()
        if self.notice:
            return
        self.clock += seconds
        if self.phase is Phase.WAITING and self.runner and (report := self.runner.poll()):
            self._report = report
            if report.move:
                self.move = report.move
                self._enter(Phase.TUMBLING)
            else:
                self._arrive()
        elif self.seconds is not None and self.clock >= self.seconds:
            self._finish_phase()

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.session.path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _enter(self, phase: Phase) -> None:
        self.phase, self.clock = phase, 0.0

    def _finish_phase(self) -> None:
        if self.phase is Phase.PAUSING and self.runner:
            self.runner.answer()
            self._enter(Phase.WAITING)
        elif self.phase is Phase.TUMBLING:
            self._enter(Phase.SCORING)
        elif self.phase is Phase.SCORING and self.move and self.move.swapped:
            self._enter(Phase.SWAPPING)
        elif self.phase is Phase.CHEERING:
            self._enter(Phase.OVER)
        else:
            self._arrive()

    def _arrive(self) -> None:
        """Show what follows the report's move."""
        move, self.question, result, notice = self._report
        if move:
            self.history.append(move)
        if notice and notice.departs:
            self.departure = notice
        if notice and (notice.departs or notice.text != self._dismissed):
            self.notice = notice
        if self.question:
            self.totals = self.question.totals
            self._enter(Phase.PAUSING if self.is_computer(self.question.player) else Phase.CHOOSING)
        elif result:
            self.totals = result
            if result[0] != result[1]:
                self.winner = result.index(max(result))
                self.wins[self.contestant(self.winner)] += 1
            self._enter(Phase.OVER if self.departure else Phase.CHEERING)
        else:
            self._enter(Phase.STOPPED)
