"""A module for each command: arguments in, words out."""
