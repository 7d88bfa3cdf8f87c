"""The desk's own model: training candidates, proving them and putting them to work. See docs/train.md."""
