"""The autograder that staff upload to Gradescope."""
