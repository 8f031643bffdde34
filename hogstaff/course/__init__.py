"""The optional course file: a few lines of YAML that every command follows."""

from hogstaff.course.reading import read_course
from hogstaff.course.settings import GAMES, Course

__all__ = ["GAMES", "Course", "read_course"]
