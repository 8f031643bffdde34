"""What goes out before the work comes in: the starter, its handout and the autograder."""
