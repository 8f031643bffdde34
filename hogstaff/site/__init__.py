"""The course site: pages over the class record, with no marking or totalling of their own.

docs/architecture.md has a map of it.
"""

from __future__ import annotations

import logging
import re
import socket
from collections.abc import Callable
from contextlib import closing
from urllib.parse import urlsplit

from waitress.server import create_server

from hogkit.engine.submit import LOOPBACK
from hogstaff import StaffError
from hogstaff.site.app import create_app
from hogstaff.site.keeper import LINKS, address_of, write_links
from hogstaff.site.state import CourseSite

__all__ = ["LINKS", "CourseSite", "address_of", "checked_url", "serve", "write_links"]

_LARGEST_REQUEST = 30_000_000  # Anything smaller reaches the app, which refuses it in better words.


def checked_url(text: str) -> str:
    """Return the address that students will use, or raise StaffError."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~-]+)*/?", text := text.strip()):
        raise StaffError(f"--url is {text}. Give an address such as https://hog.example.edu")
    if text.startswith("http:") and urlsplit(text).hostname not in LOOPBACK:
        raise StaffError(
            f"{text} is plain HTTP, on which anyone nearby could read links and marks. Put the "
            "site behind HTTPS, as docs/site.md shows, and give --url that address."
        )
    return text.rstrip("/")


class _WithoutLinks(logging.Formatter):
    """The server's own messages can name the address that was asked for."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"/in/\S+", "/in/...", super().format(record))


def serve(site: CourseSite, listener: socket.socket, when_ready: Callable[[], None]) -> None:
    """Answer on LISTENER until Ctrl-C."""
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutLinks("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It reports every busy moment.
    server = create_server(
        create_app(site),
        sockets=[listener],
        threads=16,
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=_LARGEST_REQUEST,
        inbuf_overflow=2_000_000,  # A hand-in stays in memory, so a full disk gets our own words.
        url_prefix=urlsplit(site.url).path,
        clear_untrusted_proxy_headers=False,  # The app reads them, only ever to refuse.
        ident="",
    )
    with closing(site):
        site.start()
        when_ready()
        server.run()
