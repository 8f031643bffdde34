"""A fictional class, taken through the real commands."""
