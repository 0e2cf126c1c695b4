"""The `paleoannot` command. Each subcommand's module is imported when it is asked for."""

from __future__ import annotations

import io
import sys
from importlib import import_module
from typing import TYPE_CHECKING

import click

from paleoannot import __version__
from paleoannot.cli.output import tell
from paleoannot.errors import PaleoannotError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Command -> "module:attribute" under paleoannot.cli.
COMMANDS = {
    "open": "app:open_",
    "demo": "app:demo",
    "new": "new:new",
    "suggest": "suggest:suggest",
    "set": "set:set_",
    "update": "revise:update",
    "remove": "revise:remove",
    "check": "check:check",
    "duplicates": "duplicates:duplicates",
    "match": "match:match",
    "classify": "classify:classify",
    "standardize": "standardize:standardize",
    "todo": "todo:todo",
    "replay": "replay:replay",
    "questions": "questions:questions",
    "select": "select:select",
    "diff": "compare:diff",
    "merge": "compare:merge",
    "restore": "restore:restore",
    "export": "sheets:export",
    "apply": "sheets:apply",
    "report": "report:report",
    "convert": "convert:convert",
    "vocab": "vocab:vocab",
    "learned": "learned:learned",
    "train": "training:train",
    "evaluate": "training:evaluate",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, attribute = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"paleoannot.cli.{module}"), attribute)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Anything that names no command is a path for the app."""
        named = args and args[0] in (*COMMANDS, "-h", "--help", "--version")
        return super().parse_args(
            ctx, args if named or (ctx.resilient_parsing and not args) else ["open", *args]
        )

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        commands = super().shell_complete(ctx, incomplete)
        return commands or [CompletionItem(incomplete, type="file")]


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    options_metavar="",
    subcommand_metavar="[PATH...] | COMMAND [ARGS]...",
)
@click.version_option(__version__, prog_name="paleoannot", message="%(prog)s %(version)s")
def cli() -> None:
    """Make, annotate and check LiPD files from the keyboard.

    Give a .lpd file, a folder or a spreadsheet to open the app; with no PATH it shows a file picker.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows pipes default to a code page with no δ.
    try:
        # On Windows click would expand ~ and * in values too. Paths expand themselves.
        cli(prog_name="paleoannot", windows_expand_args=False)
    except PaleoannotError as error:
        tell(f"paleoannot: {error}")
        sys.exit(1)
