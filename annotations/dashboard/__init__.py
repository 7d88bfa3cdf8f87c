"""How review is going, and how good the model is."""
