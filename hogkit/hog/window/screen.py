"""The window: turns mouse and key events into actions, and draws only when something changes."""

from __future__ import annotations

import time

import pygame

from hogkit.hog.rules import BASELINE, MOST_DICE
from hogkit.hog.window import art, theme
from hogkit.hog.window.board import confetti, draw_race, draw_table, motion
from hogkit.hog.window.canvas import SMALLEST, Canvas, Pen
from hogkit.hog.window.install import no_display
from hogkit.hog.window.match import ENTRANCE, LiveMatch, Phase
from hogkit.hog.window.panels import (
    draw_choices,
    draw_history,
    draw_prompt,
    game_over,
    notice_card,
    odds_panel,
    rules_card,
    top_bar,
)
from hogkit.hog.window.theme import Box

DEFAULT_SIZE = (1040, 680)
BUSY_FRAME = 1 / 60
IDLE_FRAME = 1 / 40
LONGEST_STEP = 0.25  # After a stall, such as a drag of the window, the game resumes where it was.
MARGIN, GAP, ODDS_HEIGHT = 14, 8, 62

_KEYS = {
    pygame.K_q: "quit",
    pygame.K_n: "new",
    pygame.K_r: "rules",
    pygame.K_h: "rules",
    pygame.K_F1: "rules",
    pygame.K_o: "odds",
    pygame.K_w: "why",
    pygame.K_s: "stop",
    pygame.K_t: f"roll {MOST_DICE}",
    pygame.K_SPACE: "skip",
    pygame.K_ESCAPE: "close",
    pygame.K_RETURN: "enter",
    pygame.K_KP_ENTER: "enter",
    pygame.K_LEFT: "select -1",
    pygame.K_RIGHT: "select 1",
    pygame.K_UP: "scroll -1",
    pygame.K_DOWN: "scroll 1",
    pygame.K_PAGEUP: "scroll -5",
    pygame.K_PAGEDOWN: "scroll 5",
    **{getattr(pygame, f"K_{pad}{n}"): f"roll {n}" for n in range(10) for pad in ("", "KP")},
}


def _first_size() -> tuple[int, int]:
    """Return the default size: smaller on a screen that it would overflow, larger on a huge one."""
    width, height = [*pygame.display.get_desktop_sizes(), DEFAULT_SIZE][0]
    zoom = max(1, height / 1200)
    across = min(round(DEFAULT_SIZE[0] * zoom), width)
    down = min(round(DEFAULT_SIZE[1] * zoom), height - 80)
    return max(across, SMALLEST[0]), max(down, SMALLEST[1])


class Window:
    """Use in a with statement, so that the student's code never outlives it."""

    def __init__(self, match: LiveMatch, size: tuple[int, int] | None = None) -> None:
        self.match = match
        self.open = True
        self.odds = self.rules = False
        self.selected: int | None = None  # By the arrow keys.
        self.scrolled = 0
        self._drawn: object = None  # What the last frame was of.
        self._layout: object = None
        icon = Pen(32)
        art.pig(icon, theme.CONTESTANTS[0])
        pygame.display.set_icon(icon.surface)
        pygame.display.set_caption("Hog")
        try:
            self.canvas = Canvas(pygame.display.set_mode(size or _first_size(), pygame.RESIZABLE))
        except pygame.error as error:
            raise no_display(str(error)) from None
        pygame.key.stop_text_input()  # Or an input method would take the letter keys.

    def __enter__(self) -> Window:
        self.match.new_game()
        return self

    def __exit__(self, *_: object) -> None:
        self.match.close()
        self.canvas.close()
        pygame.quit()

    def run(self) -> None:
        last = time.monotonic()
        while self.open:
            now = time.monotonic()
            self.step(min(now - last, LONGEST_STEP))
            last = now
            frame = BUSY_FRAME if self.moving else IDLE_FRAME
            time.sleep(max(0, now + frame - time.monotonic()))

    @property
    def moving(self) -> bool:
        return self.match.moving and not self.rules

    def step(self, seconds: float) -> None:
        """Handle the events that have come, let SECONDS pass, and draw if there is any need."""
        match = self.match
        for event in pygame.event.get():
            self._handle(event)
        if not self.rules:
            match.advance(seconds)
        canvas = self.canvas
        waited = match.overdue and round(match.clock)
        pointed = canvas.action_at(canvas.pointer)
        size = pygame.display.get_window_size()
        scene = (match.phase, match.question, match.notice, self.moving, waited, pointed, size)
        if self.moving or scene != self._drawn:
            self.draw()
            self._drawn = scene

    def _handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEMOTION:
            self.canvas.pointer = event.pos
            if self.selected is not None and self.canvas.action_at(event.pos).startswith("roll"):
                self.selected = self._drawn = None
            return
        self._drawn = self._layout = None  # The event may be that the window was uncovered.
        if event.type == pygame.QUIT:
            self.open = False
        elif event.type == pygame.WINDOWLEAVE:
            self.canvas.pointer = (-1, -1)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.act(self.canvas.action_at(event.pos) or "skip")
        elif event.type == pygame.MOUSEWHEEL:
            self.act(f"scroll {-event.y}")
        elif event.type == pygame.KEYDOWN:
            self.act(_key_action(event))

    def act(self, action: str) -> None:
        verb, _, number = action.partition(" ")
        match = self.match
        if verb == "quit":
            self.open = False
        elif verb in ("new", "again"):
            self.rules, self.scrolled = False, 0
            match.new_game()
        elif verb == "odds":
            self.odds = not self.odds
        elif verb == "rules" or (self.rules and verb in ("close", "enter", "skip")):
            self.rules = not self.rules
        elif self.rules:
            return
        elif match.notice:
            self._answer_notice(verb, match.notice.fatal)
        else:
            self._play(verb, int(number or 0))

    def _answer_notice(self, verb: str, fatal: bool) -> None:
        if fatal and verb == "enter":
            self.act("again")
        elif verb in ("enter", "close"):
            self.match.dismiss()

    def _play(self, verb: str, number: int) -> None:
        match = self.match
        if verb == "scroll":
            self.scrolled = max(0, min(self.scrolled + number, len(match.history) - 1))
        elif verb == "select":
            choice = BASELINE if self.selected is None else self.selected + number
            self.selected = choice % (MOST_DICE + 1)
        elif verb == "why":
            match.notice = match.departure
        elif verb == "stop" and match.overdue and match.runner:
            match.runner.stop()
        elif verb == "enter" and match.phase in (Phase.CHEERING, Phase.OVER):
            self.act("again")
        elif verb == "enter" and match.phase is Phase.CHOOSING:
            self.act("select 0" if self.selected is None else f"roll {self.selected}")
        elif verb == "roll" and match.phase is Phase.CHOOSING:
            self.scrolled = 0
            match.choose(number)
        elif verb in ("skip", "close", "enter", "roll"):
            match.skip()

    def draw(self) -> None:
        screen = pygame.display.get_surface()
        if screen and (screen is not self.canvas.screen or screen.get_size() != self.canvas.size):
            self.canvas = Canvas(screen)
        canvas, match = self.canvas, self.match
        covered = self.rules or bool(match.notice) or match.phase is Phase.CHEERING
        layout = (canvas, covered, self.odds, match.phase is Phase.OVER)
        canvas.begin(afresh=covered or layout != self._layout)
        self._layout = layout
        page = canvas.page.inset(MARGIN, 0)
        below = Box(page.x, page.y + 56, page.w, page.h - 56 - MARGIN)
        self._draw_game(below)
        if self.rules or match.notice:
            canvas.spots.clear()
            canvas.veil(canvas.whole)
        if self.rules:
            rules_card(canvas, below, match.rules)
        elif match.notice:
            notice_card(canvas, below, match.notice)
        bar, buttons = Box(page.x, page.y + 6, page.w, 44), (self.odds, self.rules)
        state = (match.game, *match.wins, buttons, match.notice, canvas.pointer)
        canvas.part(top_bar, bar, state, match, bar, *buttons)
        if match.phase is Phase.CHEERING and self.moving:
            confetti(canvas, match.progress(Phase.CHEERING))
        canvas.show()

    def _draw_game(self, area: Box) -> None:
        """Lay out the parts. Each is drawn again only when the state given with it changes."""
        canvas, match = self.canvas, self.match
        stage = (match.game, match.phase, match.question, match.move)
        lanes = area._replace(h=114)
        racing = match.phase in (Phase.SCORING, Phase.SWAPPING) and match.clock
        canvas.part(draw_race, lanes.inset(0, -3), (stage, racing), match, lanes)
        top = lanes.bottom + GAP
        middle = Box(area.x, top, area.w, self._draw_controls(area) - GAP - top)
        side = max(218, area.w * 0.26)
        felt = middle._replace(w=middle.w - side - GAP)
        canvas.part(draw_table, felt, (stage, motion(match)), match, felt)
        turns = middle._replace(x=middle.right - side, w=side)
        state = (match.game, match.history[-1:], self.scrolled)
        canvas.part(draw_history, turns, state, match, turns, self.scrolled)

    def _draw_controls(self, area: Box) -> float:
        """Draw along the bottom of AREA, and return how far up that reaches."""
        canvas, match = self.canvas, self.match
        choices = Box(area.x, area.bottom - 64, area.w, 64)
        prompt = Box(area.x, choices.y - GAP - 36, area.w, 36)
        if match.phase in (Phase.CHEERING, Phase.OVER):
            both = prompt._replace(h=area.bottom - prompt.y)
            canvas.part(game_over, both, (match.move, canvas.pointer), match, both)
            return prompt.y
        if self.odds:
            prompt = prompt.moved(0, -ODDS_HEIGHT - 6)
            odds = Box(area.x, prompt.bottom + GAP, area.w, ODDS_HEIGHT)
            canvas.part(odds_panel, odds, match.question, match, odds)
        ticking = round(match.clock) if match.overdue else min(match.clock, ENTRANCE)
        told = (match.phase, match.question, match.notice, ticking, canvas.pointer)
        canvas.part(draw_prompt, prompt, told, match, prompt)
        rolling = match.phase in (Phase.TUMBLING, Phase.SCORING, Phase.SWAPPING)
        live = match.phase is Phase.CHOOSING and not match.notice
        state = (match.question, rolling, live and (canvas.pointer, self.selected))
        canvas.part(draw_choices, choices.inset(0, -3), state, match, choices, self.selected)
        return prompt.y


def _key_action(event: pygame.event.Event) -> str:
    """Go by the digit typed if there is one, since on some keyboards digits need Shift."""
    typed = getattr(event, "unicode", "")
    if len(typed) == 1 and typed in "0123456789":
        return f"roll {typed}"
    if (
        event.key not in _KEYS
        and 0 <= (place := getattr(event, "scancode", 0) - pygame.KSCAN_1) < 10
    ):
        return f"roll {(place + 1) % 10}"  # The top row, on a keyboard with no digits on it.
    return _KEYS.get(event.key, "")
