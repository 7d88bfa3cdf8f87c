"""One module per measurement on a check."""
