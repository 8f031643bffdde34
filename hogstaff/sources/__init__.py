"""Reading a class's submissions from one file, a folder, or a course system's download."""

from hogstaff.people import Student, Submission
from hogstaff.sources.recognise import read_submissions

__all__ = ["Student", "Submission", "read_submissions"]
