"""Hog's referee, checks and exact odds."""
