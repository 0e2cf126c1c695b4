"""The one registry of actions. It feeds the keys, the key bar, help, the palette and docs/keys.md.

A screen has an action if it, or one of its parts, has a method `do_NAME`. A `@command` in ui/commands/
is an action of the workbench that brings its own code.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from textual.keys import format_key

from paleoannot.errors import PaleoannotError

if TYPE_CHECKING:
    from paleoannot.ui.workbench.screen import Workbench

Run = TypeVar("Run", bound="Callable[[Workbench], object]")


class Action(NamedTuple):
    name: str
    keys: str  # Textual's names, between commas. Empty if it is only in the palette.
    label: str
    help: str
    cli: str = ""  # The command that does the same without the app.
    group: str = "Commands"
    run: Callable[[Workbench], object] | None = None
    when: Callable[[Workbench], object] | None = None


_GROUPS: dict[str, list[tuple[str, str, str, str]]] = {
    "Answering": [
        ("accept", "enter", "take", "Take or open what is highlighted; else move on"),
        ("pick", "1,2,3,4,5,6,7,8,9,0", "choose", "Take the option with that number"),
        ("search", "slash", "search", "Search the terms, or type an answer. In a list, filter"),
        ("none_applies", "minus", "none applies", "Answer that none applies"),
        ("not_known", "exclamation_mark", "not known", "Answer that it is not known"),
        ("keep", "equals_sign", "keep as written", "Keep what is written"),
        ("clear", "x,delete", "clear", "Clear this field, or leave this out"),
        ("remove", "X", "remove", "Remove this interpretation, publication, grant or table"),
        ("add", "plus", "add", "Add an interpretation or a table"),
        ("edit", "e", "edit", "Edit any field of this column or data set"),
        ("mend", "m", "mend", "Mend what needs no judgement"),
        ("move_earlier", "less_than_sign", "earlier", "Move this publication, grant or interpretation up"),
        ("move_later", "greater_than_sign", "later", "Move it down"),
    ],
    "Selecting": [
        ("select", "space", "select", "Select this row, or let it go"),
        ("select_all", "a", "select all", "Select every row, or none"),
        ("filter", "f", "filter", "Show only what matches a filter"),
        ("unfold", "o", "open group", "Open a group, or close it"),
        ("order", "O", "order", "Put the rows in another order"),
    ],
    "Moving": [
        ("up", "up,k", "up", "The row or option above"),
        ("down", "down,j", "down", "The row or option below"),
        ("previous_column", "left", "previous", "The previous question, cell or section"),
        ("next_column", "right", "next", "The next question, cell or section"),
        ("page_up", "pageup", "page up", "A page up"),
        ("page_down", "pagedown", "page down", "A page down"),
        ("first", "home", "first", "The first row"),
        ("last", "end", "last", "The last row"),
        ("next_tab", "tab", "next tab", "The next tab, table or field"),
        ("previous_tab", "shift+tab", "previous tab", "The one before"),
        ("next_open", "n", "next open", "The next question that needs you"),
        ("next_file", "right_square_bracket", "next file", "The next file or sheet"),
        ("previous_file", "left_square_bracket", "previous file", "The one before"),
        ("close", "escape", "back", "Back: close what is open, then drop the selection and the filter"),
    ],
    "In the preview of a spreadsheet": [
        ("toggle_header", "h", "header", "Take this row into the header, or out of it"),
        ("change_range", "R", "range", "Change the table's range of cells"),
        ("chronology", "d", "dates", "Mark this table as a chronology, or as data"),
        ("turn", "t", "turn", "Turn the table round, so that its rows become columns"),
        ("keep_only", "", "keep only this table", "Leave out every other table"),
        ("send_to_file", "", "send to the next file", "Write this table into the next file"),
        ("spread", "", "split into files", "Give each sheet its own file, then each table, then all one"),
        ("encoding", "", "change the encoding", "Read the text in another encoding"),
    ],
    "Everywhere": [
        ("undo", "u", "undo", "Undo the last change"),
        ("redo", "r", "redo", "Redo the change last undone"),
        ("save", "s,ctrl+s", "save", "Review the changes, then save"),
        ("help", "question_mark,f1", "keys", "Show the keys"),
        ("command_palette", "colon", "commands", "Find any action by its name"),
        ("quit", "q,ctrl+c,ctrl+q", "quit", "Quit, asking first if anything is unsaved"),
    ],
}
ACTIONS = {each[0]: Action(*each, "", group) for group, rows in _GROUPS.items() for each in rows}

# Names that settings may hold from earlier versions, by the action that now does the job.
_FORMER_NAMES = {
    "accept": "open go_on edit_section",
    "accept_all": "accept_chain take_all",
    "add": "add_interpretation add_range",
    "checklist": "next_standard previous_standard own_standard",
    "clear": "drop_column forget_verdict",
    "close": "overview clear_filter leave_preview",
    "duplicates": "same",
    "edit": "column_form dataset_form heading go_to_field edit_left edit_right cite",
    "filter": "filter_by",
    "first": "first_row",
    "keep": "leave leave_all different",
    "last": "last_row",
    "mend": "mend_all",
    "next_column": "skip next_group",
    "next_file": "next_sheet next_open_file",
    "next_open": "remarks queue",
    "next_tab": "next_table",
    "none_applies": "missing",
    "previous_column": "back previous_group",
    "previous_file": "previous_sheet",
    "previous_tab": "previous_table",
    "remove": "remove_interpretation drop_table",
    "save": "write_new",
    "select": "widen",
    "unfold": "split members",
    "table": "go_to_column",
    "ask": "ask_in_words",
}
_NEEDED_IN_A_BOX = ("accept", "close", "up", "down", "quit")  # Where letters are text. They keep their keys.


def command(
    name: str,
    label: str,
    help: str,
    keys: str = "",
    cli: str = "",
    when: Callable[[Workbench], object] | None = None,
) -> Callable[[Run], Run]:
    """Make `function(bench)`, which may be async, an action of the workbench."""

    def register(function: Run) -> Run:
        ACTIONS[name] = Action(name, keys, label, help, cli, run=function, when=when)
        return function

    return register


def has_a_file(bench: Workbench) -> object:
    return bench.place


@cache
def all_actions() -> dict[str, Action]:
    """With the commands, which the first frame does not wait for."""
    from pkgutil import iter_modules

    for module in iter_modules(import_module("paleoannot.ui.commands").__path__):
        import_module(f"paleoannot.ui.commands.{module.name}")
    return ACTIONS


class Keymap:
    def __init__(self, own: dict[str, str]) -> None:
        """`own` is the user's keys by action. Raises PaleoannotError for a name that never was one."""
        now = {old: name for name, olds in _FORMER_NAMES.items() for old in olds.split()}
        self._own: dict[str, list[str]] = {}
        self._replaced = own.keys() - {*now, *_NEEDED_IN_A_BOX}
        for name, keys in own.items():
            if name not in now and name not in ACTIONS and name not in all_actions():
                raise PaleoannotError(
                    f"unknown command {name}; the commands are {', '.join(sorted(ACTIONS))}"
                )
            self._own.setdefault(now.get(name, name), []).extend(key.strip() for key in keys.split(","))

    def keys(self, name: str) -> list[str]:
        usual = "" if name in self._replaced or name not in ACTIONS else ACTIONS[name].keys
        return [*dict.fromkeys([*self._own.get(name, ()), *filter(None, usual.split(","))])]

    def actions(self, key: str, character: str | None = None) -> list[str]:
        """Those that a key may stand for, the user's own first."""
        found = [name for name, keys in self._own.items() if key in keys or character in keys]
        return found + [
            n for n, each in ACTIONS.items() if key in each.keys.split(",") and key in self.keys(n)
        ]

    def shown(self, name: str) -> list[str]:
        """Enter is spelled out, since its sign is unknown to many and missing from some fonts."""
        keys = [key if key == "enter" else format_key(key) for key in self.keys(name)]
        return [f"{keys[0]}-{keys[-1]}"] if name == "pick" else [key.replace("^", "ctrl+") for key in keys]
