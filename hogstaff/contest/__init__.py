"""The class contest: every final_strategy against every other, with exact odds."""
