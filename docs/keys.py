"""Write docs/keys.md from the registry of actions: `python docs/keys.py`."""

from itertools import groupby
from pathlib import Path

from paleoannot.ui.actions import Keymap, all_actions

INTRODUCTION = """# Keys

`?` lists the keys that work where you are, and `:` finds any action by its name.
To change a key, or to give one, use the name in the last column in your [settings](reference.md#settings).
"""


def page() -> str:
    keymap, text = Keymap({}), INTRODUCTION
    for group, actions in groupby(all_actions().values(), lambda action: action.group):
        text += f"\n## {group}\n\n| Key | What it does | Name |\n|---|---|---|\n"
        for action in sorted(actions, key=lambda action: not action.keys):
            keys = ", ".join(f"`{key}`" for key in keymap.shown(action.name))
            text += f"| {keys} | {action.help} | `{action.name}` |\n"
    return text


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8", newline="\n")
