"""Worked examples about an invented town, written and drawn for this project."""
