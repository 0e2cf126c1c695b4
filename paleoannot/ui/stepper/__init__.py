"""The screen that steps through one file."""
