"""The models behind Factcheck Desk, as a plain library."""
