"""Time `hogstaff serve` for a class of 1,000 in its last minute, and measure its memory (Linux).

python benchmarks/course_site.py [--students N] [--rush N]

Everyone works alone, which is the most work for the staff's pages, and has five earlier hand-ins.
Those take their results from 40 files that are really marked. All that is timed is really marked.
"""

from __future__ import annotations

import argparse
import csv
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
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

from class_grading import replace, resident_megabytes, typical_files
from timing import ROOT, TYPICAL_FILE, report

from hogkit.grading.submit import SiteLink
from hogstaff import record
from hogstaff.commands.serve import set_up
from hogstaff.marking.official import Official

EARLIER, REALLY_MARKED = 5, 40
PAGES = (
    *("staff/", "staff/pairs/", "staff/pairs/7", "staff/reports/class.html"),
    *("course/", "course/links", "leaderboard"),
)


def store_class(folder: Path, size: int) -> None:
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
            for n, person in enumerate(marked.people * EARLIER):
                kind = (person.number + n // size // 3) % REALLY_MARKED
                text = f"{texts[kind]}# Draft {n}.\n"
                sent = now - timedelta(days=EARLIER - n / size)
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
    def __init__(self, link: str) -> None:
        self._opener = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
        )
        self._address = link.partition("in/")[0]
        self._opener.open(link).close()
        self.page = ""

    def seconds(self, path: str, form: dict[str, str] | None = None) -> float:
        started, data = time.monotonic(), form and urllib.parse.urlencode(form).encode()
        with self._opener.open(self._address + path, data or None) as reply:
            self.page = reply.read().decode()
        return time.monotonic() - started

    def save_a_mark(self, mark: int) -> float:
        self.seconds("staff/pairs/9")
        form = dict(re.findall(r'name="(csrf_token|file|seen-oral-9)" value="(.*?)"', self.page))
        return self.seconds("staff/pairs/9", {**form, "oral-9": str(mark % 20)})


def staff_pages(browser: Browser, marks: Path, rounds: int) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for n, path in enumerate(PAGES * rounds):
        found.setdefault("saving a mark", []).append(browser.save_a_mark(n))
        with closing(record.Record(marks)) as stored:
            stored.set("benchmark", n)  # So that the page can't use what the last one read.
        found.setdefault(path, []).append(browser.seconds(path))
    return found


def rush(links: Sequence[str], texts: Iterator[str], browser: Browser) -> dict[str, list[float]]:
    """Hand a file in for each of LINKS within a minute, while someone watches the staff's pages."""
    with ThreadPoolExecutor(len(links)) as pool:
        delays = [60 * n / len(links) for n in range(len(links))]
        futures = [pool.submit(hand_in, *each) for each in zip(links, texts, delays)]
        watched: list[float] = []
        while not all(future.done() for future in futures):
            time.sleep(5)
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
    with open(folder / "marks" / "links.csv", encoding="utf-8-sig", newline="") as file:
        first, _, *links = (row["link"] for row in csv.DictReader(file))
    peaks = [0.0]

    def watch() -> None:
        while True:
            peaks.append(resident_megabytes(pid))
            time.sleep(0.25)

    threading.Thread(target=watch, daemon=True).start()
    texts, browser = (f"{text}# New.\n" for text in typical_files(size + 40)), Browser(first)
    print(f"{'seconds':40}count   median    worst")
    idle = [hand_in(link, next(texts), 1)[1] for link in links[-20:]]
    say("a result, when idle", idle)
    firsts = [browser.seconds(f"staff/pairs/{number}") for number in (7, 9, 20, 30, 40)]
    first_view = say("a marking page, with questions to set", firsts)
    slowest = max(
        say(path, each) for path, each in staff_pages(browser, folder / "marks", 3).items()
    )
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
        "a marking page under 1 s while it sets its questions": first_view < 1,
        "staff pages under 1 s in the rush too": worst["staff page"] < 1,
        f"memory under 1 GB ({max(peaks):.0f} MB)": max(peaks) < 1000,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--rush", type=int, default=300, help="hand-ins in the last minute")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        store_class(folder := Path(scratch), args.students)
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
