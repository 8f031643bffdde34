"""What submissions share with each other and with our solution, for a person to read."""

from hogstaff.similar.earlier import kept_earlier
from hogstaff.similar.ranking import SOLUTION, Passage, shared_passages

__all__ = ["SOLUTION", "Passage", "kept_earlier", "shared_passages"]
