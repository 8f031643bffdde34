"""The optional course file: a few lines of YAML that every command follows."""

from hogstaff.course.reading import add_course_argument, read_course
from hogstaff.course.settings import FORMAT, GAMES, Course

__all__ = ["FORMAT", "GAMES", "Course", "add_course_argument", "read_course"]
