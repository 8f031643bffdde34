"""A class that goes through the real commands, with results that the test dictates.

Each submitted file holds its own marks, as "17 3", or one of: fault, review, refused, waiting.
A `review` has 10 for correctness and 4 undecided.
"""

import contextlib
import csv
import io
from unittest import mock

from helpers import rows_of

from hogkit.engine import results
from hogstaff import pool
from hogstaff.cli import main
from hogstaff.marking.official import Official
from hogstaff.record import MarkedClass, open_record


def _result(game, text):
    if text == "refused":
        return results.Result(game, f"{game}.py", refusal=results.Failure("Line 1 is not Python."))
    status = {"fault": results.FAULT, "review": results.REVIEW}.get(text)
    points, style = (10, 2) if status else map(float, text.split()[:2])
    status = status or results.PASSED
    check = results.CheckResult("1.1", "all", status, points, 14 if text == "review" else 34)
    problem = results.ProblemResult(1, "play", status, [check])
    return results.Result(game, f"{game}.py", [problem], results.StyleResult(2, "style", style, 6))


def _attachment(who):
    user = who.rpartition("_")[2]
    return f"9{user:0>3}" if user.isdigit() else "9000"


def in_turn(work, jobs, *_):
    """Stands in for the pool, which takes a while to start."""
    return ((job, work(job)) for job in jobs if job[-1] != b"waiting")


class Course:
    def __init__(self, root, judge=_result):
        self.root, self.out, self.runs, self.judge = root, root / "marks", 0, judge
        self.scores = self.out / "scores.csv"
        self.settings = None
        self.results = {}  # For files that don't hold their own marks, by their text.

    def follow(self, text):
        """Grade under the course file TEXT from now on."""
        self.settings = self.file("course.yaml", text)

    def grade(self, files, game="hog", *flags, **options):
        """Mark a new download, which holds FILES."""
        self.runs += 1
        self.download = self.root / f"download{self.runs}"
        for name, text in files.items():
            self.file(self.download / name, text)
        flags += ("--course", self.settings) if self.settings else ()
        return self.run("grade", game, self.download, "--out", self.out, *flags, **options)

    def start_again(self):
        """Mark what comes next into a new folder."""
        self.out = self.root / f"marks{self.runs}"
        self.scores = self.out / "scores.csv"

    def gradescope(self, *submissions, game="hog", times=()):
        """Each submission is its marks, then (sid, name) or (sid, name, email) for each student."""
        files, lines = {}, []
        for n, (marks, *students) in enumerate(submissions, 1):
            files[f"submission_{n}/{game}.py"] = marks
            lines += [f"submission_{n}:", *(f"  :created_at: {time}" for time in times[n - 1 : n])]
            lines += ["  :submitters:"]
            for sid, name, *email in students:
                lines += [f"  - :name: {name!r}", f"    :sid: '{sid}'"]
                lines += [f"    :email: {address}" for address in email]
        return self.grade({**files, "submission_metadata.yml": "\n".join(lines)}, game)

    def canvas(self, marks, game="hog"):
        """Each student's attachment has an id of its own."""
        files = {f"{who}_{_attachment(who)}_{game}.py": text for who, text in marks.items()}
        return self.grade(files, game)

    def moodle(self, marks, game="hog"):
        files = {f"{who}_assignsubmission_file/{game}.py": text for who, text in marks.items()}
        return self.grade(files, game)

    def file(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def gradebook(self, *flags, **files):
        return self.hogstaff("gradebook", *flags, **files)

    def regrade(self, student, text, reason="a colon"):
        return self.hogstaff("regrade", student, self.file("mended.py", text), "--reason", reason)

    def hogstaff(self, command, *flags, **files):
        return self.run(command, self.out, *flags, **files)

    def run(self, *words, **files):
        """Run a command. Each keyword is an option, with the content of the file to give it."""
        for option, content in files.items():
            name = "course.yaml" if option == "course" else f"{option}.csv"
            words += (f"--{option}", self.file(name, content))
        printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        with contextlib.ExitStack() as stack:
            stack.enter_context(contextlib.redirect_stdout(printed))
            stack.enter_context(contextlib.redirect_stderr(printed))
            stack.enter_context(mock.patch.object(pool, "map_on_all_cores", in_turn))
            stack.enter_context(mock.patch.object(Official, "grade", self._dictated))
            if words[0] != "oral":
                stack.enter_context(mock.patch.object(Official, "probed", self._unprobed))
            status = main(list(map(str, words)))
        self.said = " ".join(printed.buffer.getvalue().decode().split())
        return status

    def _dictated(self, game, _, data):
        return self.results.get(data.decode()) or self.judge(game, data.decode())

    def _unprobed(self, seed, course, *_):
        return Official(seed, course, (), {})

    @contextlib.contextmanager
    def marked(self):
        with open_record(self.out) as record:
            yield MarkedClass(record)

    def type_in(self, ids, sheet=None, **cells):
        """Change cells in the rows with these IDS, and save the sheet as a spreadsheet would."""
        sheet = sheet or self.scores
        rows = [{**row, **cells} if row["id"] in ids else row for row in rows_of(sheet)]
        with open(sheet, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])

    def column(self, name="correctness", file="grades.csv"):
        return {row["id"]: row[name] for row in rows_of(self.out / file)}

    def page(self, name="class.html"):
        return (self.out / name).read_text(encoding="utf-8")

    def totals(self, by="id", column="total"):
        return {row[by]: row[column] for row in rows_of(self.out / "totals.csv")}

    def upload(self):
        return (self.out / "upload.csv").read_bytes().decode()
