"""Comparing two copies of a file or a folder, and merging one into the other."""
