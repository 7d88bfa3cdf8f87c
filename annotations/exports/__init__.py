"""Checks leaving the desk: as a table, for another tool, or as a frozen dataset."""
