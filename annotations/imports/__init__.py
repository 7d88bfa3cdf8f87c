"""Brings a file's rows onto the desk as checks, with any labels that it holds."""
