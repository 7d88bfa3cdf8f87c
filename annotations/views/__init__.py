"""Pages for finding, reading and reviewing checks."""
