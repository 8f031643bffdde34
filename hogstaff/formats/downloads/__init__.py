"""Reading a class's submissions from one file, a folder, or a course system's download."""

from hogstaff.formats.downloads.recognise import read_submissions
from hogstaff.people import Student, Submission

__all__ = ["Student", "Submission", "read_submissions"]
