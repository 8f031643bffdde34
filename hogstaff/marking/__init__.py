"""Running submitted code. The contained worker imports this package, so it imports nothing."""
