"""Measure every model figure in docs/accuracy.md: python -m benchmarks.models DATA"""

import argparse
from pathlib import Path

from benchmarks import model_accuracy, model_speed
from factcheck.verifier_setup import configured_verifier
from verifier.catalog import PROFILES


def main() -> None:
    names = [*model_accuracy.MEASURES, *model_speed.MEASURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--profile", choices=PROFILES, default="standard")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--reference", type=Path, help="the plain pipeline's script, to time beside predict")
    options = parser.parse_args()
    verifier = configured_verifier(options.profile)
    for name in options.only:
        if name in model_accuracy.MEASURES:
            figures = model_accuracy.MEASURES[name](verifier, options.data)
        else:
            figures = model_speed.MEASURES[name](options)
        for title, value in figures:
            print(f"| {title} | {value} |", flush=True)


if __name__ == "__main__":
    main()
