"""The screens for curating many files at once."""
