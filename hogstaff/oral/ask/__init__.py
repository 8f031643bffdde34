"""The kinds of question, one to a module, and what they use to tell of a run."""
