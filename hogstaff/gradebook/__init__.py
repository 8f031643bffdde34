"""From the code marks and the TAs' score sheets to totals and the course gradebook."""
