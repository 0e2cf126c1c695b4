"""What to ask, in what order, and what is sure."""
