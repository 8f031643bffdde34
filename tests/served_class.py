"""A class behind a real `hogstaff serve`, and the people who visit it."""

import http.cookiejar
import json
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from contextlib import closing, contextmanager
from datetime import datetime, timedelta, timezone
from email.message import Message
from typing import NamedTuple

from bs4 import BeautifulSoup
from helpers import HOST_FLAGS, ROOT, classic, edited, flat, rows_of, run

from hogstaff.record import MarkedClass, Record, receive

HOG, PIG = classic("hog"), classic("pig")
STOPS = edited(HOG, ("pig_out = True", "return 1"))
BROKEN = edited(HOG, ("if num_rolls == 0:", "if num_rolls = 0:"))
# It may be right, but nothing shows whom it calls the winner.
UNDECIDED = edited(PIG, ("The computer wins.", "Hal it is."), ("You win!", "Kim it is."))
TAS = ("Tess Tutor", "Theo Tutor")


def ago(**time):
    return datetime.now(timezone.utc) - timedelta(**time)


def due(**time_ago):
    return f"due: {ago(**time_ago):%Y-%m-%d %H:%M}\ntimezone: UTC\nlate_penalty: 10%\n"


def roster(*teams):
    """Each team is first names with spaces between. Those are the ids too."""
    rows = [
        f"{name.lower()},{name} Example,{name.lower()}@example.edu,{n if ' ' in team else ''}\n"
        for n, team in enumerate(teams, 1)
        for name in team.split()
    ]
    return "id,name,email,pair\n" + "".join(rows)


def eventually(look, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Reply(NamedTuple):
    status: int
    url: str
    headers: Message
    data: bytes

    @property
    def html(self):
        return self.data.decode()

    @property
    def soup(self):
        return BeautifulSoup(self.html, "html.parser")

    @property
    def text(self):
        return flat(self.soup.body.get_text())

    @property
    def json(self):
        return json.loads(self.data)

    def fields(self, form="#marking"):
        """Return what a browser would send for FORM, with nothing changed."""
        return {
            tag["name"]: tag.get("value", tag.text)
            for tag in self.soup.select(f"{form} :is(input, textarea)[name]:not([disabled])")
            if tag.get("type") not in ("radio", "checkbox") or tag.has_attr("checked")
        }


class Visitor:
    def __init__(self, address, link="", headers=()):
        self.address, self.token, self.headers = address, link.rpartition("/")[2], dict(headers)
        self._opener = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()),
            urllib.request.ProxyHandler({}),
        )
        token = link and self.get(f"/in/{self.token}").soup.find("input", {"name": "csrf_token"})
        self.csrf = token["value"] if token else ""

    def get(self, path, data=None, **headers):
        if path.startswith("/api/") and self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        request = urllib.request.Request(self.address + path, data, {**self.headers, **headers})
        try:
            reply = self._opener.open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return Reply(reply.status, reply.url, reply.headers, reply.read())

    def post(self, path, fields=(), **more):
        form = {"csrf_token": self.csrf, **dict(fields), **more}
        return self.get(path, urllib.parse.urlencode(form).encode())

    def upload(self, content, name="hog.py", path="/hand-ins", **fields):
        parts = [
            (f'name="{key}"', value) for key, value in {"csrf_token": self.csrf, **fields}.items()
        ]
        parts.append((f'name="file"; filename="{name}"', content))
        body = b"".join(
            f"--cut\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode()
            + (value if isinstance(value, bytes) else value.encode())
            + b"\r\n"
            for head, value in parts
        )
        kind = {"Content-Type": "multipart/form-data; boundary=cut"}
        return self.get(path, body + b"--cut--\r\n", **kind)

    def hand_in(self, text, name="hog.py"):
        """Upload TEXT, wait for its result, and return the receipt's number."""
        reply = self.upload(text, name)
        assert reply.status == 200, reply.text
        return self.wait(int(reply.url.rpartition("/")[2]))

    def wait(self, number):
        eventually(lambda: 'http-equiv="refresh"' not in self.get(f"/hand-ins/{number}").html)
        return number

    def counting(self):
        link = self.get("/work").soup.select_one("tr:has(.badge.good) a")
        return link and int(link.text.split()[1])

    def mark(self, person, page=None, **changes):
        """Save PERSON's marking page, as it was at PAGE. A change names a box by its start."""
        fields = (page or self.get(f"/staff/pairs/{person}")).fields()
        boxes = [*fields, *(name.removeprefix("seen-") for name in fields)]
        for start, text in changes.items():
            found = (n for n in boxes if n.replace("-", "_").startswith(start))
            fields[start if start in fields else next(found, start)] = text
        return self.post(f"/staff/pairs/{person}", fields)

    def errand(self):
        def finished():
            reply = self.get("/course/errand")
            return "still running" not in reply.text and reply.text

        return eventually(finished)


class Served:
    def __init__(self, folder, game="hog", course="", teams=()):
        self.folder, self.game, self.out = folder, game, folder / "marks"
        self.flags = ["--port", "0", "--tas", *TAS]
        for flag, text in (("course.yaml", course), ("roster.csv", teams and roster(*teams))):
            if text:
                (folder / flag).write_text(text, encoding="utf-8")
                self.flags += [f"--{flag.partition('.')[0]}", folder / flag]

    def start(self, *flags, env=None):
        words = ["serve", self.game, "--out", self.out, *self.flags, *flags, *HOST_FLAGS]
        self.flags = []  # The folder remembers them.
        with open(self.folder / "log.txt", "wb") as log:
            command = [sys.executable, "-m", "hogstaff", *map(str, words)]
            self.process = subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log, env=env)
        eventually(lambda: "Serving at" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.address = self.links["instructor"].partition("/in/")[0]
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    @contextmanager
    def running(self, *flags, **options):
        try:
            yield self.start(*flags, **options)
        finally:
            self.stop()
        assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return (self.folder / "log.txt").read_text(encoding="utf-8")

    @property
    def links(self):
        """By first name, in small letters."""
        rows = rows_of(self.out / "links.csv")
        return {row["id"] or row["name"].split()[0].lower(): row["link"] for row in rows}

    def visitor(self, name=""):
        return Visitor(self.address, name and self.links[name])

    @contextmanager
    def marked(self):
        with closing(Record(self.out)) as record:
            yield MarkedClass(record)

    def person(self, name):
        with self.marked() as marked:
            return marked.called(name)[0].number

    def backdate(self, name, text, time):
        """Hand TEXT in as if it had come at TIME, and wait for its result."""
        with self.marked() as marked:
            number = receive(marked, marked.called(name)[0], text.encode(), text, time)
        return self.visitor(name).wait(number)

    def hogstaff(self, command, *flags):
        return run("-m", "hogstaff", command, self.out, *flags)

    def totals(self, column="total"):
        self.visitor("instructor").get("/course/download/totals")
        return {row["id"]: row[column] for row in rows_of(self.out / "totals.csv")}

    def submit(self, text, *words, home="home", stdin=""):
        """Run --submit, with the standard library alone."""
        (file := self.folder / f"{self.game}.py").write_text(text, encoding="utf-8")
        env = dict.fromkeys(("HOME", "USERPROFILE"), str(self.folder / home))
        words = (f"{self.game}_grader.py", "--file", file, "--submit", *words)
        return run("-S", *words, stdin=stdin, env=env)
