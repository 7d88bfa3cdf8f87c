"""Review: the queue, labels, agreement and datasets."""
