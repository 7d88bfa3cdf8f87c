"""Learns from people's labels, and measures whether that helped. See docs/train.md.

This module and `folder` load no model library.
"""

FEWEST_TO_TRAIN = 20
FEWEST_TO_COMPARE = 30
FEWEST_TO_TUNE = 100
