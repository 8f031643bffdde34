"""The grading engine. It knows no game."""
