"""The published systems, as recipes over shared parts. See docs/systems.md.

This module, `options`, `backbones` and `card` load no model library.
"""

TWITTER_COMMS = "twitter-comms"
# Mean F1 on Factify's test set, as published.
FACTIFY_SCORES = {
    "baseline": 0.5310,
    "logically": 0.7682,
    "yet": 0.7559,
    "truthformers": 0.7486,
    "uofa-truth": 0.7481,
    "pre-cofact": 0.7459,
    "greeny": 0.7428,
    "gpts": 0.6946,
    "tyche": 0.6920,
}
NAMES = (*FACTIFY_SCORES, TWITTER_COMMS)


class TrainingError(Exception):
    """The rows or the options cannot give a model. The message says what to change."""
