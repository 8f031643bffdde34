"""`--submit`: handing a file in to the course's site. Nothing else in the kit uses the network.

The site writes the receipt and the result, so a starter of any age can show them.
"""

from __future__ import annotations

import json
import os
import re
import ssl
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any

from hogkit.engine.files import write_atomically
from hogkit.engine.report import failure_lines
from hogkit.engine.results import Failure
from hogkit.engine.source import Source, read_bytes, unreadable
from hogkit.terminal import say, say_lines, wrap

# Mail programs put brackets around a link, or wrap it in one of their own.
_LINK = re.compile(r"(https?://[^\s?=&<>]+)/in/([A-Za-z0-9]+)")
LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SECONDS_FOR_A_REPLY = 60
_SECONDS_FOR_A_RESULT = 300


class SiteTrouble(Exception):
    """The site refused, or could not be reached. Its text says which, and what to do."""


class SiteLink:
    """One student's way in to a site. ADVICE says how to give another link."""

    def __init__(self, text: str, advice: str) -> None:
        self._advice = advice
        if not (found := _LINK.search(urllib.parse.unquote(text))):
            raise SiteTrouble(f"That is not a personal link, which has /in/ in it. {advice}")
        self.link, self.address, self._token = found[0], found[1], found[2]
        is_local = any(re.match(rf"\w+://\[?{name}\]?[:/]", self.link) for name in LOOPBACK)
        if not (is_local or self.address.startswith("https:")):
            raise SiteTrouble(f"Others could read a link that doesn't start with https. {advice}")
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({} if is_local else None)
        )

    def ask(self, path: str, data: bytes | None = None) -> dict[str, Any]:
        try:
            request = urllib.request.Request(f"{self.address}/api/{path}", data)
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            request.add_header("Content-Type", "application/octet-stream")
            try:
                reply = self._opener.open(request, timeout=_SECONDS_FOR_A_REPLY)
            except urllib.error.HTTPError as refusal:
                reply = refusal
            with reply:
                answer: dict[str, Any] = json.load(reply)
            if "error" in answer:
                raise SiteTrouble(
                    f"{answer['error']} {self._advice if reply.status == 401 else ''}"
                )
            return {**answer, "lines": list(answer["lines"])}
        except (OSError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            advice = "Check your connection, and try again: sending it twice does no harm."
            if isinstance(reason, ssl.SSLCertVerificationError):
                advice = "Python doesn't trust its certificate, so open your link in a browser."
            raise SiteTrouble(f"{self.address} could not be reached: {reason}. {advice}") from None
        except (ValueError, LookupError, TypeError):
            raise SiteTrouble(
                f"What answered at {self.address} was not the course's site. The site may be down, "
                "or your network may want you to sign in. Open your link in a browser to see."
            ) from None

    def wait_for(self, receipt: int) -> dict[str, Any]:
        """Return the result. A busy site says to ask less often."""
        started = time.monotonic()
        while not (answer := self.ask(f"hand-ins/{receipt}"))["lines"]:
            if (waited := time.monotonic() - started) > _SECONDS_FOR_A_RESULT:
                raise SiteTrouble
            time.sleep(min(max(answer["wait"], waited / 5), 10))
        return answer


def submit(path: str, game: str, link: str, command: Callable[..., str]) -> int:
    """Return 0 once there is a receipt, whatever the marks. COMMAND words one for this grader."""
    try:
        site, receipt = _hand_in(path, game, link, command("--submit", "LINK"))
    except (Failure, SiteTrouble) as error:
        say("NOT handed in: there is no receipt.", "red")
        say_lines(failure_lines(error) if isinstance(error, Failure) else wrap(str(error).strip()))
        return 1
    except KeyboardInterrupt:
        say("\nStopped before there was a receipt, so take it as NOT handed in.", "red")
        return 130
    say_lines(receipt["lines"])
    try:
        _show_result(site, receipt["number"])
    except (SiteTrouble, KeyboardInterrupt):
        say(f"\nYour file is safely handed in. Its result will be at {site.address}")
    return 0


def _content(path: str) -> bytes:
    try:
        data = read_bytes(path)
    except OSError as error:
        raise unreadable(path, error) from None
    Source(os.path.basename(path), data)  # It refuses what is no program at all.
    return data


def _hand_in(path: str, game: str, link: str, again: str) -> tuple[SiteLink, dict[str, Any]]:
    data = _content(path)
    # Partners share the project's folder, but not a home folder.
    kept, known = Path(os.path.expanduser("~"), ".hogkit", f"{game}-link"), ""
    with suppress(OSError):
        known = kept.read_text(encoding="utf-8", errors="replace").strip()
    link = link or known or _typed("Paste the personal link that your course sent you: ")
    site = SiteLink(link, f"Copy the whole link from your course's message, and run: {again}")
    welcome = site.ask(game)
    if site.link != known:
        try:
            write_atomically(kept, site.link + "\n", private=True)
            say(f"Your link is kept in {kept}. On a shared computer, delete that afterwards.")
        except OSError as error:
            say(f"Your link could not be kept, so you will be asked again: {error}")
    say_lines(welcome["lines"])
    if welcome["warns"] and _typed("Hand it in all the same? [Y/n] ").lower().startswith("n"):
        raise SiteTrouble("Nothing was sent, as you chose.")
    name = urllib.parse.quote(os.fsencode(os.path.basename(path)))
    return site, site.ask(f"{game}?name={name}", data)


def _show_result(site: SiteLink, number: int) -> None:
    say("Waiting for the result. Ctrl-C is safe from now on.", "dim")
    answer = site.wait_for(number)
    say_lines(["", *answer["lines"]])
    if answer["offer"] and _typed(f"{answer['offer']} [y/N] ").lower().startswith("y"):
        try:
            say_lines(site.ask(f"hand-ins/{number}/count", b"")["lines"])
        except SiteTrouble as error:
            say_lines(wrap(f"That choice was NOT confirmed. {error}"))


def _typed(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        say()
        return ""
