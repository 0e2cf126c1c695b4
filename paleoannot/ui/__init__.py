"""Screens and widgets. The only layer that may use Textual."""
