"""Drawing in the layout's units, at the screen's own resolution, with smooth edges."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import pygame

from hogkit.hog.window import theme
from hogkit.hog.window.theme import Box, Colour
from hogkit.terminal import harmless

SMALLEST = (800, 600)
WIDEST = 1120  # In units. A wider window gets margins.
TALLEST = 720
FINE = 3  # Shapes are drawn this many times too large, then shrunk.
MOST_KEPT = 900
MOST_FONTS = 48  # Each holds a file open.
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_CODE_FONTS = (
    "/System/Library/Fonts/Menlo.ttc",
    os.path.join(os.environ.get("WINDIR", "C:/Windows"), "Fonts", "consola.ttf"),
    "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf",
    "/usr/share/fonts/dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
    "/usr/share/fonts/TTF/DejaVuSansMono.ttf",
)
CODE_PITCH = 0.6  # A character's width, as a share of the type size.

Point = tuple[float, float]


class Pen:
    """Draws a picture PIXELS square, on a grid that runs from 0 to 100 each way."""

    def __init__(self, pixels: int) -> None:
        side = pixels * (FINE if pixels < 64 else 2)
        self.surface = pygame.Surface((side, side), pygame.SRCALPHA)
        self.scale = side / 100

    def _rect(self, *sides: float) -> pygame.Rect:
        return pygame.Rect([round(side * self.scale) for side in sides])

    def oval(self, colour: Any, x: float, y: float, across: float, down: float = 0) -> None:
        """Draw an ellipse by its centre and radii, or a circle."""
        down = down or across
        rect = self._rect(x - across, y - down, 2 * across, 2 * down)
        pygame.draw.ellipse(self.surface, colour, rect)

    def block(self, colour: Colour, box: Box, radius: float = 0) -> None:
        radius = round(radius * self.scale)
        pygame.draw.rect(self.surface, colour, self._rect(*box), border_radius=radius)

    def shape(self, colour: Any, points: Sequence[Point], rounding: float = 0) -> None:
        """Fill a polygon, grown by ROUNDING on every side."""
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.polygon(self.surface, colour, scaled)
        if rounding:
            self.stroke(colour, [*points, points[0]], 2 * rounding)

    def stroke(self, colour: Colour, points: Sequence[Point], width: float) -> None:
        """Draw a line through POINTS, with round ends and corners."""
        for start, end in zip(map(pygame.Vector2, points), map(pygame.Vector2, points[1:])):
            side = (end - start).normalize().rotate(90) * (width / 2)
            corners = (start + side, end + side, end - side, start - side)
            self.shape(colour, [(corner.x, corner.y) for corner in corners])
        for x, y in points:
            self.oval(colour, x, y, width / 2)


Picture = tuple[Any, ...]
"""A function that draws with a Pen, then its other arguments."""


class _Part(NamedTuple):
    state: object
    image: pygame.Surface
    said: list[str]
    spots: list[tuple[str, pygame.Rect]]


class Canvas:
    """Made anew for each size of window. It notes what a frame says, and what can be clicked."""

    def __init__(self, screen: pygame.Surface) -> None:
        self.screen = screen
        self.size = width, height = screen.get_size()
        self.scale = max(0.1, min(width / SMALLEST[0], height / SMALLEST[1]))
        self.whole = Box(0, 0, width / self.scale, height / self.scale)
        self.page = self.whole.inset(
            max(0, self.whole.w - WIDEST) / 2, max(0, self.whole.h - TALLEST) / 2
        )
        self.pointer = (-1, -1)
        self.said: list[str] = []
        self.spots: dict[str, pygame.Rect] = {}
        self._kept: dict[Hashable, pygame.Surface] = {}
        self._parts: dict[object, _Part] = {}
        self._changed: list[pygame.Rect] = []
        self._afresh = True
        self._font = lru_cache(maxsize=MOST_FONTS)(_load_font)

    def close(self) -> None:
        """Let go of the fonts while pygame can still close their files."""
        self._font.cache_clear()

    def begin(self, afresh: bool) -> None:
        """Start a frame. Unless AFRESH, only the parts that change are drawn and shown."""
        self.said, self.spots, self._changed, self._afresh = [], {}, [], afresh
        if afresh:
            self.screen.blit(self.keep("backdrop", self._backdrop), (0, 0))

    def show(self) -> None:
        pygame.display.update([self.screen.get_rect()] if self._afresh else self._changed)

    def _backdrop(self) -> pygame.Surface:
        backdrop = pygame.Surface(self.size)
        width, height = self.size
        for y in range(height):
            backdrop.fill(theme.mix(theme.DUSK, theme.NIGHT, y / height), (0, y, width, 1))
        return backdrop

    def keep(self, key: Hashable, make: Callable[[], pygame.Surface]) -> pygame.Surface:
        """Return what MAKE draws, drawing it only if it has not been used lately."""
        surface = self._kept.pop(key, None) or make()
        self._kept[key] = surface
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return surface

    def part(self, draw: Callable[..., None], box: Box, state: object, *args: object) -> None:
        """Call DRAW(canvas, *ARGS), unless BOX and STATE are as they were last time."""
        rect = self.rect(box).inflate(2, 2).clip(self.screen.get_rect())
        last = self._parts.get(draw)
        if last and last.state == (box, state):
            if self._afresh:
                self.screen.blit(last.image, rect)
            self.said += last.said
            self.spots.update(last.spots)
            return
        said, spots = len(self.said), len(self.spots)
        if not self._afresh:
            self.screen.blit(self.keep("backdrop", self._backdrop), rect, rect)
        self.screen.set_clip(rect)
        draw(self, *args)
        self.screen.set_clip(None)
        image = self.screen.subsurface(rect).copy()
        added = list(self.spots.items())[spots:]
        self._parts[draw] = _Part((box, state), image, self.said[said:], added)
        self._changed.append(rect)

    def pixels(self, units: float) -> int:
        return round(units * self.scale)

    def rect(self, box: Box) -> pygame.Rect:
        x, y, width, height = (round(side * self.scale) for side in box)
        return pygame.Rect(x, y, max(1, width), max(1, height))

    def clip(self, box: Box | None) -> None:
        self.screen.set_clip(self.rect(box) if box else None)

    def spot(self, action: str, box: Box) -> bool:
        """Make BOX clickable, and return whether the pointer is on it."""
        self.spots[action] = self.rect(box)
        return bool(self.spots[action].collidepoint(self.pointer))

    def action_at(self, point: tuple[int, int]) -> str:
        return next((name for name, rect in self.spots.items() if rect.collidepoint(point)), "")

    def panel(self, box: Box, colour: Colour, radius: float = 12) -> None:
        """Fill a rounded rectangle. Only its corners need blending, which keeps frames quick."""
        rect = self.rect(box)
        r = min(self.pixels(radius), rect.w // 2, rect.h // 2)
        self.screen.fill(colour, rect.inflate(0, -2 * r))
        if not r:
            return
        disc = self.keep(("disc", colour, r), lambda: _disc(colour, r))
        for down, y in enumerate((rect.top, rect.bottom - r)):
            self.screen.fill(colour, (rect.x + r, y, rect.w - 2 * r, r))
            for across, x in enumerate((rect.left, rect.right - r)):
                self.screen.blit(disc, (x, y), (across * r, down * r, r, r))

    def frame(self, box: Box, edge: Colour, inside: Colour, radius: float, width: float) -> None:
        self.panel(box, edge, radius)
        self.panel(box.inset(width, width), inside, radius - width)

    def veil(self, box: Box) -> None:
        """Darken whatever is in BOX."""
        rect = self.rect(box)

        def make() -> pygame.Surface:
            veil = pygame.Surface(rect.size, pygame.SRCALPHA)
            veil.fill((14, 10, 28, 170))
            return veil

        self.screen.blit(self.keep(("veil", rect.size), make), rect)

    def picture(
        self, picture: Picture, x: float, y: float, size: float, turn: float = 0, zoom: float = 1
    ) -> None:
        """Draw PICTURE centred on X, Y, and turned by TURN degrees."""
        pixels = max(1, self.pixels(size))

        def make() -> pygame.Surface:
            pen = Pen(pixels)
            picture[0](pen, *picture[1:])
            return pygame.transform.smoothscale(pen.surface, (pixels, pixels))

        self._place(self.keep((picture, pixels), make), x, y, CENTRE, turn, zoom)

    def _place(
        self, image: pygame.Surface, x: float, y: float, align: float, turn: float, zoom: float
    ) -> None:
        middle = x * self.scale + (CENTRE - align) * image.get_width()
        if zoom < 0.05:
            return
        if abs(turn) > 0.2 or abs(zoom - 1) > 0.005:
            image = pygame.transform.rotozoom(image, turn, zoom)
        width, height = image.get_size()
        self.screen.blit(image, (round(middle - width / 2), round(y * self.scale - height / 2)))

    def width(self, text: str, size: float) -> float:
        return self._font(self.pixels(size * FINE), False).size(harmless(text))[0] / (
            self.scale * FINE
        )

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = theme.CREAM,
        align: float = LEFT,
        room: float = 0,
        zoom: float = 1,
    ) -> float:
        """Write one line, centred on the height Y and made to fit ROOM. Return its width."""
        self.said.append(text)
        key = (text, size, colour, room)
        image = self.keep(key, lambda: self._render(harmless(text), size, colour, room))
        self._place(image, x, y + size * 0.04, align, 0, zoom)
        return image.get_width() / self.scale

    def _render(self, text: str, size: float, colour: Colour, room: float) -> pygame.Surface:
        if room and self.width(text, size) > room:
            size = int(max(size * 0.7, size * room / self.width(text, size) - 0.3))
            while len(text) > 1 and self.width(text, size) > room:
                text = text[:-2] + "…"
        # Small type drawn directly has its letters unevenly spaced, each on a whole pixel.
        large = self._font(self.pixels(size * FINE), False).render(text or " ", True, colour)
        width, height = (max(1, round(side / FINE)) for side in large.get_size())
        return _shrunk(large, colour, (width, height))

    def code(self, text: str, x: float, y: float, size: float, colour: Colour) -> None:
        """Write in columns of one width, so that a caret lines up even with no font for code."""
        self.said.append(text)

        def make() -> pygame.Surface:
            font, pitch = self._font(self.pixels(size), True), size * CODE_PITCH * self.scale
            line = pygame.Surface((pitch * (len(text) + 1), font.get_height()), pygame.SRCALPHA)
            for column, char in enumerate(text):
                if font.size(char)[0]:
                    glyph = font.render(char, True, colour)
                    line.blit(glyph, (round((column + 0.5) * pitch - glyph.get_width() / 2), 0))
            return line

        self._place(self.keep(("code", text, size, colour), make), x, y, LEFT, 0, 1)

    def wrap(self, text: str, size: float, room: float) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self.width(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines


def _load_font(pixels: int, for_code: bool) -> pygame.font.Font:
    """Return pygame's own font, or for code a fixed-width one if the system has it."""
    paths = [path for path in _CODE_FONTS if for_code and os.path.exists(path)]
    return pygame.font.Font([*paths, pygame.font.get_default_font()][0], max(4, pixels))


def _disc(colour: Colour, radius: int) -> pygame.Surface:
    pen = Pen(2 * radius)
    pen.oval(colour, 50, 50, 50)
    disc = _shrunk(pen.surface, colour, (2 * radius, 2 * radius))
    pygame.draw.circle(disc, colour, (radius, radius), radius - 2)  # Shrinking leaves it sheer.
    return disc


def _shrunk(large: pygame.Surface, colour: Colour, size: tuple[int, int]) -> pygame.Surface:
    """Shrink a shape of one COLOUR, keeping that colour exact right up to its edge."""
    small = pygame.transform.smoothscale(large, size)
    small.fill((*colour, 0), special_flags=pygame.BLEND_RGBA_MAX)
    return small
