"""The one screen for any number of files. Its tabs are views of one selection."""
