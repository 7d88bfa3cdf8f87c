"""One module for each kind of file. Each has a `read` that gives a `Sheet`."""
