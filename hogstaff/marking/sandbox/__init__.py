"""Containing submitted code on Linux, and finding out how well that works on this host."""
