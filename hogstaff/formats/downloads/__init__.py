"""Reading a class's submissions from one file, a folder, or a course system's download."""

from hogstaff.formats.downloads.bundles import Submission, key_for, text_digest, text_of
from hogstaff.formats.downloads.canvas import attachment_id
from hogstaff.formats.downloads.recognise import is_before, read_submissions

__all__ = [
    "Submission",
    "attachment_id",
    "is_before",
    "key_for",
    "read_submissions",
    "text_digest",
    "text_of",
]
