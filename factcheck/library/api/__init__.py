"""Everything that the pages can do, as JSON."""
