"""Signed messages that tell another system of a prediction or a final label."""
