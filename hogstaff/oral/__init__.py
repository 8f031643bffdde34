"""Oral evaluation sheets. The contained worker imports this package, so it imports nothing."""
