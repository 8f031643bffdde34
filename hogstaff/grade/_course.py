"""Stands in for hogstaff.course until that has these."""

from dataclasses import asdict, dataclass

from hogkit.grading.assignment import load_assignment
from hogstaff import course

GAMES = ("hog", "pig")


@dataclass(frozen=True)
class Course(course.Course):
    due = None
    timezone = ""
    late_penalty = 0

    def assignment(self, game):
        return load_assignment(game)

    def to_data(self):
        return {}

    @classmethod
    def from_data(cls, _):
        return cls()


def read_course(path):
    return Course(**asdict(course.read_course(path)))


def add_course_argument(parser):
    parser.add_argument("--course")
