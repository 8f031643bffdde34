"""The strategy lab: exact odds, a coach and a map."""

from hogkit.hog.rules import BASELINE

USUAL = "final_strategy"
RIVAL = f"always_roll({BASELINE})"
