"""The one form, and what it edits: an open file, or one that is about to be written."""
