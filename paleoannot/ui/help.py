"""The help page, built from the screen's real bindings."""

from textual.content import Content

from paleoannot.ui.content import ACCENT, fit, line, wrapped
from paleoannot.ui.dialogs import Page
from paleoannot.ui.screen import KeyScreen

_KEY_WIDTH = 14


def help_page(screen: KeyScreen) -> Page:
    commands = [(" ".join(keys), binding.tooltip) for keys, binding in screen.all_commands if binding.tooltip]

    def lines(width: int) -> list[Content]:
        rows = [line(fit((keys, ACCENT), _KEY_WIDTH), text) for keys, text in commands]
        keys = [each for row in rows for each in wrapped(row, width, indent=_KEY_WIDTH)]
        paragraphs = screen.INTRODUCTION.split("\n\n")
        return keys + [each for text in paragraphs for each in (Content(), *wrapped(text, width))]

    return Page("Help", lines)
