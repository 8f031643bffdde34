"""Pig's referee, checks and exact odds."""
