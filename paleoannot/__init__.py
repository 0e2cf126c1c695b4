"""Annotate LiPD files from the keyboard."""

__version__ = "0.1.0"
