"""A graded class for the gradebook's tests: a real download, with results that the test dictates.

Each submitted file holds its own marks, as "17 3", or one of: fault, review, refused, waiting.
A `review` has 10 for correctness and 4 undecided.
"""

import contextlib
import io

from helpers import rows_of

from hogkit.grading import results
from hogstaff.cli import main
from hogstaff.course import read_course
from hogstaff.formats.downloads import read_submissions
from hogstaff.grade.store import save_class


def _result(game, text):
    if text == "refused":
        return results.Result(game, f"{game}.py", refusal=results.Failure("Line 1 is not Python."))
    status = {"fault": results.FAULT, "review": results.REVIEW}.get(text)
    points, style = (10, 2) if status else map(float, text.split()[:2])
    status = status or results.PASSED
    check = results.CheckResult("1.1", "all", status, points, 14 if text == "review" else 34)
    problem = results.ProblemResult(1, "play", status, [check])
    return results.Result(game, f"{game}.py", [problem], results.StyleResult(2, "style", style, 6))


class Course:
    def __init__(self, root):
        self.root, self.out, self.runs = root, root / "marks", 0
        self.scores = self.out / "scores.csv"
        self.settings = None

    def follow(self, text):
        """Grade under the course file TEXT from now on."""
        self.settings = read_course(self.file("course.yaml", text))

    def grade(self, files, game="hog"):
        self.runs += 1
        source = self.root / f"download{self.runs}"
        for name, text in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text, encoding="utf-8")
        submissions = read_submissions(source, game)
        graded = save_class(self.out, game, submissions, "test", self.settings)
        for entry, submission in zip(graded.submissions, submissions):
            if not entry.reason and (text := submission.read().decode()) != "waiting":
                entry.save(text, _result(game, text))
        return graded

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
        return self.grade({f"{who}_9000_{game}.py": text for who, text in marks.items()}, game)

    def moodle(self, marks, game="hog"):
        files = {f"{who}_assignsubmission_file/{game}.py": text for who, text in marks.items()}
        return self.grade(files, game)

    def file(self, name, content):
        path = self.root / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def gradebook(self, *flags, **files):
        return self.hogstaff("gradebook", *flags, **files)

    def hogstaff(self, command, *flags, **files):
        """Run the command. Each keyword is an option, with the content of the file to give it."""
        for option, content in files.items():
            flags += (f"--{option}", self.file(f"{option}.csv", content))
        printed = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            status = main([command, str(self.out), *map(str, flags)])
        self.said = printed.buffer.getvalue().decode()
        return status

    def totals(self, by="id", column="total"):
        return {row[by]: row[column] for row in rows_of(self.out / "totals.csv")}

    def upload(self):
        return (self.out / "upload.csv").read_bytes().decode()
