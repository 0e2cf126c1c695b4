"""The help page and the palette, both made from the registry of actions."""

from itertools import groupby

from paleoannot.ui.actions import Action, all_actions
from paleoannot.ui.content import ACCENT, BLANK, MUTED, Lines, fit, line, paragraphs, wrapped
from paleoannot.ui.dialogs import Chooser, Item, Page
from paleoannot.ui.screen import KeyScreen

_KEY_WIDTH, _LABEL_WIDTH = 14, 30


def _usable(screen: KeyScreen) -> list[Action]:
    return [action for action in all_actions().values() if screen.handler(action.name)]


def help_page(screen: KeyScreen) -> Page:
    keys = {each: " ".join(screen.main.keymap.shown(each.name)[:2]) for each in _usable(screen)}
    first, *rest = screen.introduction.split("\n\n")

    def lines(width: int) -> Lines:
        found = [*wrapped(first, width), BLANK]
        for group, actions in groupby(filter(keys.get, keys), lambda action: action.group):
            rows = (line(fit((keys[each], ACCENT), _KEY_WIDTH), each.help) for each in actions)
            found += [line((group, "bold")), *paragraphs(rows, width, indent=_KEY_WIDTH), BLANK]
        return found + [each for text in rest for each in (*wrapped(text, width), BLANK)]

    return Page("Help", lines)


def palette(screen: KeyScreen) -> Chooser:
    """The commands come first, since this is the only way to most of them."""
    items = []
    for action in sorted(_usable(screen), key=lambda each: not each.run):
        is_plain = action.group == "Moving" or action.name in ("pick", "accept", "command_palette")
        if not is_plain and (handler := screen.handler(action.name)):
            key = "".join(screen.main.keymap.shown(action.name)[:1])
            label = line(action.label[0].upper() + action.label[1:], (f"  {key}", ACCENT))
            about = action.help + f". In a shell: paleoannot {action.cli}" * bool(action.cli)
            items.append(Item(line(fit(label, _LABEL_WIDTH), (action.help, MUTED)), handler, about))
    return Chooser("Commands", items)
