"""Time `hogstaff serve` for a class of 1,000 in its last minute, and measure its memory (Linux).

python benchmarks/course_site.py [--students N] [--rush N] [--earlier N]

Everyone works alone, which is the most work for the staff's pages, and has earlier hand-ins.
Those take their results from 40 files that are really marked. All that is timed is really marked.
"""

from __future__ import annotations

import argparse
import csv
import itertools
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path

from class_grading import replace, resident_megabytes, typical_files
from filelock import FileLock, Timeout
from timing import ROOT, TYPICAL_FILE, report

from hogkit.engine.submit import SiteLink
from hogstaff import record
from hogstaff.commands.serve import set_up
from hogstaff.marking.official import Official

REALLY_MARKED = 40
SAVE, FIRST_VIEW = "saving a mark", "a marking page, with questions to set"
PAGES = (
    *("staff/", "staff/pairs/", "staff/pairs/7", "staff/reports/class.html"),
    *("course/", "course/links", "leaderboard", SAVE, FIRST_VIEW),
)


def store_class(folder: Path, size: int, earlier: int) -> None:
    now, roster, course = datetime.now(timezone.utc), folder / "roster.csv", folder / "course.yaml"
    rows = (f"{1000 + n},Student Number{n},s{n}@example.edu\n" for n in range(size))
    roster.write_text("".join(["id,name,email\n", *rows]))
    course.write_text(f"due: {now + timedelta(days=1):%Y-%m-%d %H:%M}\ntimezone: UTC\n")
    with record.open_record(folder / "marks", create=True) as stored:
        marked = set_up(stored, "hog", course, roster, ["Tess Tutor"])
        official = Official.probed(stored.get("seed"), marked.course, folder)
        texts = list(typical_files(REALLY_MARKED))
        results = [official.grade("hog", "hog.py", text.encode()) for text in texts]
        with stored.transaction():
            for n, person in enumerate(marked.people * earlier):
                kind = (person.number + n // size // 3) % REALLY_MARKED
                text = f"{texts[kind]}# Draft {n}.\n"
                sent = now - timedelta(days=earlier - n / size)
                record.receive(marked, person, text.encode(), text, sent)
                file = record.File("hog.py", stored.keep(text.encode()))
                results[kind].notes = [f"Draft {n}."]  # So that no cache serves two.
                record.save_result(stored, file, marked.fingerprint, results[kind])


def hand_in(link: str, text: str, delay: float = 0) -> tuple[float, float]:
    """Return the seconds to the receipt, and to the result, asking as `--submit` does."""
    time.sleep(delay)
    site, started = SiteLink(link, ""), time.monotonic()
    site.ask("hog")
    number = site.ask("hog?name=hog.py", text.encode())["number"]
    receipt = time.monotonic() - started
    lines = site.wait_for(number)["lines"]
    assert "mark sheet" in str(lines[0]), lines
    return receipt, time.monotonic() - started


class Browser:
    _marks, _unseen = itertools.count(), itertools.count(20, 7)

    def __init__(self, link: str) -> None:
        self._opener = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
        )
        self._address = link.partition("in/")[0]
        self._opener.open(link).close()
        self.page, self._own = "", next(self._unseen)

    def seconds(self, path: str, form: dict[str, str] | None = None) -> float:
        """PATH may be any of PAGES. The time for a form takes in the page that follows it."""
        if path == SAVE:
            return self.seconds(f"staff/pairs/{self._own}", self.filled_in())
        self.path = f"staff/pairs/{next(self._unseen)}" if path == FIRST_VIEW else path
        started, data = time.monotonic(), form and urllib.parse.urlencode(form).encode()
        with self._opener.open(self._address + self.path, data or None) as reply:
            self.page = reply.read().decode()
        return time.monotonic() - started

    def filled_in(self) -> dict[str, str]:
        self.seconds(f"staff/pairs/{self._own}")
        form = dict(re.findall(r'name="(csrf_token|file|seen-oral-\d+)" value="(.*?)"', self.page))
        return {**form, f"oral-{self._own}": str(next(self._marks) % 20)}

    def seconds_to_questions(self) -> float:
        """With the pauses that the page's own script makes."""
        started, pause = time.monotonic(), 0.2
        self.seconds(FIRST_VIEW)
        while 'class="question"' not in self.page:
            time.sleep(pause)
            self.seconds(self.path)
            pause *= 1.5
        return time.monotonic() - started


def change(marks: Path) -> None:
    """Write to the record, so that no page can use what the last one read."""
    with closing(record.Record(marks)) as stored:
        stored.set("benchmark", time.time())


def staff_pages(browser: Browser, marks: Path, rounds: int) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for path in PAGES * rounds:
        change(marks)
        found.setdefault(path, []).append(browser.seconds(path))
    return found


def marking_together(browsers: Sequence[Browser]) -> list[float]:
    """Each saves a mark or opens a new pair every few seconds, where a TA takes ten minutes."""

    def mark(browser: Browser, pause: float) -> list[float]:
        seconds = []
        for path in (SAVE, FIRST_VIEW) * 4:
            time.sleep(pause)
            seconds.append(browser.seconds(path))
        return seconds

    with ThreadPoolExecutor(len(browsers)) as pool:
        return [*itertools.chain(*pool.map(mark, browsers, itertools.count(3, 0.5)))]


def once_renewing(marks: Path, delay: float) -> None:
    """Return DELAY seconds after the site has begun to renew the folder's files."""
    change(marks)
    with suppress(Timeout):
        while True:
            with FileLock(marks / record.FOLDER / "lock", timeout=0):
                pass
            time.sleep(0.02)
    time.sleep(delay)


def rush(links: Sequence[str], texts: Iterator[str], browser: Browser) -> dict[str, list[float]]:
    """Hand a file in for each of LINKS within a minute, while someone watches the staff's pages."""
    with ThreadPoolExecutor(len(links)) as pool:
        delays = [60 * n / len(links) for n in range(len(links))]
        futures = [pool.submit(hand_in, *each) for each in zip(links, texts, delays)]
        watched: list[float] = []
        while not all(future.done() for future in futures):
            time.sleep(2)
            watched.append(browser.seconds(PAGES[len(watched) % len(PAGES)]))
    receipts, results = zip(*(future.result() for future in futures))
    ends = [delay + seconds for delay, seconds in zip(delays, results)]
    return {"receipt": [*receipts], "result": [*results], "end": ends, "staff page": watched}


def beside_loops(links: Sequence[str], texts: Iterator[str]) -> list[float]:
    """Problem 6 has the longest limit, so a loop there is the worst."""
    right = TYPICAL_FILE.read_text(encoding="utf-8")
    endless = replace(right, "    return best\n", "    while True:\n        pass\n")
    with ThreadPoolExecutor(4) as pool:
        loops = [pool.submit(hand_in, links[n], f"{endless}# {n}\n") for n in range(4)]
        time.sleep(2)
        seconds = [hand_in(link, next(texts), 2)[1] for link in links[4:]]
        print(f"The four that loop took up to {max(one.result()[1] for one in loops):.0f} s")
    return seconds


def say(what: str, seconds: Sequence[float]) -> float:
    middle, worst = statistics.median(seconds), max(seconds)
    print(f"{what:40}{len(seconds):5}{middle:9.2f}{worst:9.2f}", flush=True)
    return worst


def measure(folder: Path, pid: int, size: int) -> dict[str, bool]:
    marks = folder / "marks"
    with open(marks / "links.csv", encoding="utf-8-sig", newline="") as file:
        first, _, *links = (row["link"] for row in csv.DictReader(file))
    peaks = [0.0]

    def watch() -> None:
        while True:
            peaks.append(resident_megabytes(pid))
            time.sleep(0.25)

    threading.Thread(target=watch, daemon=True).start()
    texts, browser = (f"{text}# New.\n" for text in typical_files(size + 60)), Browser(first)
    print(f"{'seconds':40}count   median    worst")
    idle = [hand_in(link, next(texts), 1)[1] for link in links[-20:]]
    say("a result, when idle", idle)
    say("a marking page's new questions", [browser.seconds_to_questions() for _ in range(8)])
    slowest = max(say(path, each) for path, each in staff_pages(browser, marks, 4).items())
    together = say("four who mark at once", marking_together([Browser(first) for _ in range(4)]))
    renewing: dict[str, list[float]] = {"staff page": [], "receipt": []}
    for n, path in enumerate(PAGES):
        once_renewing(marks, n / 10)
        renewing["staff page"].append(browser.seconds(path))
        renewing["receipt"].append(hand_in(links[-30 - n], next(texts))[0])
    beside = max(say(f"while files are renewed: {what}", each) for what, each in renewing.items())
    busy = rush(links[:size], texts, browser)
    worst = {what: say(f"in the rush: {what}", seconds) for what, seconds in busy.items()}
    prompt = sum(seconds < 1 for seconds in busy["receipt"]) / size
    delayed = say("a result, beside four endless loops", beside_loops(links[-14:], texts))
    return {
        "a typical result under 2 s when idle": statistics.median(idle) < 2,
        f"99% of receipts under 1 s ({prompt:.1%})": prompt >= 0.99,
        "all results within 3 minutes of the first hand-in": worst["end"] < 180,
        "four endless loops delay others by under 30 s": delayed < 30,
        "staff pages under 1 s": slowest < 1,
        "staff pages under 1 s for four at once": together < 1,
        "pages and receipts under 1 s while files are renewed": beside < 1,
        "staff pages under 1 s in the rush too": worst["staff page"] < 1,
        f"memory under 1 GB ({max(peaks):.0f} MB)": max(peaks) < 1000,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--rush", type=int, default=300, help="hand-ins in the last minute")
    parser.add_argument("--earlier", type=int, default=5, help="hand-ins that each has already")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        store_class(folder := Path(scratch), args.students, args.earlier)
        flags = ["serve", "hog", "--out", str(folder / "marks"), "--port", "0"]
        command = [sys.executable, "-m", "hogstaff", *flags]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
            try:
                started = time.monotonic()
                next(line for line in server.stdout or () if line.startswith("Serving"))
                print(f"It started in {time.monotonic() - started:.1f} s")
                return report(measure(folder, server.pid, args.rush))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
