"""The help page and the palette, both made from the registry of actions."""

from itertools import groupby

from paleoannot.ui.actions import Action, all_actions
from paleoannot.ui.content import ACCENT, BLANK, MUTED, Lines, fit, line, paragraphs, wrapped
from paleoannot.ui.dialogs import Chooser, Item, Page
from paleoannot.ui.screen import KeyScreen

_KEY_WIDTH, _LABEL_WIDTH = 14, 32


def _usable(screen: KeyScreen) -> list[Action]:
    return [action for action in all_actions().values() if screen.handler(action.name)]


def help_page(screen: KeyScreen) -> Page:
    keys = {each: " ".join(screen.main.keymap.shown(each.name)[:2]) for each in _usable(screen)}

    def lines(width: int) -> Lines:
        found = [
            each for text in screen.introduction.split("\n\n") for each in (*wrapped(text, width), BLANK)
        ]
        for group, actions in groupby(filter(keys.get, keys), lambda action: action.group):
            rows = (line(fit((keys[each], ACCENT), _KEY_WIDTH), each.help) for each in actions)
            found += [line((group, "bold")), *paragraphs(rows, width, indent=_KEY_WIDTH), BLANK]
        return found

    return Page("Help", lines)


def palette(screen: KeyScreen) -> Chooser:
    """Those that have no key come first, since this is the way to them."""
    items = []
    for action in sorted(_usable(screen), key=lambda each: bool(each.keys)):
        is_plain = action.group == "Moving" or action.name in ("pick", "accept", "command_palette")
        if not is_plain and (handler := screen.handler(action.name)):
            key = "".join(screen.main.keymap.shown(action.name)[:1])
            label = fit(line(action.label[0].upper() + action.label[1:], (f"  {key}", ACCENT)), _LABEL_WIDTH)
            items.append(Item(line(label, (action.help, MUTED)), handler))
    return Chooser("Commands", items)
