"""Finds what says the same thing, or shows the same photo. The desk and `factcheck match` both use it."""
