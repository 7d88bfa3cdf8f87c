"""Claims, evidence, checks, predictions and the jobs that make them."""
