"""The API for checks and their review."""
