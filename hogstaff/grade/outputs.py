"""The names of what `hogstaff grade` writes for people to open."""

from hogstaff.outputs import claim

__all__ = ["CLASS_PAGE", "FEEDBACK", "GRADES", "claim"]  # The first release had claim here.

GRADES = "grades.csv"
CLASS_PAGE = "class.html"
FEEDBACK = "feedback"
