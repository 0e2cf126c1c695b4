"""`paleoannot duplicates`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from paleoannot.cli.changing import dry_run_option
from paleoannot.cli.options import ANY_PATH, paths_argument
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.compilation.resolving import Resolution, Resolved


@click.command()
@paths_argument
@click.option(
    "--resolve", is_flag=True, help="Keep one file of each record, fill its gaps, set the others aside."
)
@click.option(
    "--keep",
    multiple=True,
    type=ANY_PATH,
    metavar="PATH",
    help="Keep this file, or this folder's files, even where a copy holds more.",
)
@json_option
@dry_run_option
def duplicates(
    paths: tuple[Path, ...], resolve: bool, keep: tuple[Path, ...], as_json: bool, dry_run: bool
) -> None:
    """List the records that stand in several files, and resolve them.

    A file is set aside by adding .duplicate to its name, and `restore` takes it all back. A copy that
    holds series, values or ages which the kept file lacks stays, unless --keep decides it.
    """
    from paleoannot.compilation import resolving
    from paleoannot.compilation.compilation import Compilation
    from paleoannot.editing.backups import Run
    from paleoannot.editing.outputs import plan_outputs
    from paleoannot.settings import load_settings

    load_settings()  # A fault there is reported once, not for every file.
    compilation = Compilation(plan_outputs(paths, None))
    kept = resolving.files_under(keep, compilation.files)
    compilation.read_all(partial(progress, unit="files", total=len(compilation.files)))
    failures = compilation.unreadable
    planned = resolving.plan(compilation, compilation.duplicates, kept)
    clear, unclear = ([each for each in planned if each.is_clear == is_so] for is_so in (True, False))
    run, done = Run.start(resolving.COMMAND) if resolve and not dry_run else None, 0
    outcomes = resolving.resolve(clear, run) if resolve else ((each, None) for each in clear)
    for each, outcome in (*progress(outcomes, "files", len(clear)), *((each, None) for each in unclear)):
        if isinstance(outcome, PaleoannotError):
            failures.append(str(outcome))
            continue
        done += each.is_clear
        say_json(_record(each, outcome)) if as_json else _print(each, outcome)
    for failure in filter(None, (*failures, compilation.trouble)):
        tell(f"paleoannot: {failure}")
    files = f"{done:,} of {counted(len(compilation.files), 'file')}"
    if not planned:
        tell(f"No record stands twice in {counted(len(compilation.files), 'file')}.")
    elif not resolve:
        tell(f"--resolve would set aside {files}.")
    else:
        tell(f"Set aside {files}." if run else f"Would set aside {files}; nothing was written.")
    if unclear:
        tell(f"For {counted(len(unclear), 'pair')}, the copy holds something of its own: choose with --keep.")
    if run and run.finish():
        tell("Nothing is deleted, and `paleoannot restore` takes this back.")
    raise SystemExit(int(bool(failures)))


def _print(each: Resolution, outcome: Resolved | None) -> None:
    losses = f"; it alone has {'; '.join(each.losses)}" if each.losses else ""
    if outcome and outcome.aside:
        say(f"{each.other}: set aside for {each.keep}{losses}")
    else:
        say(f"{each.other}: {'a copy of' if each.is_clear else 'shares a record with'} {each.keep}{losses}")
    for line in (*(c.sentence for c in outcome.saved.changes), *outcome.saved.warnings) if outcome else ():
        say(f"  {line}")


def _record(each: Resolution, outcome: Resolved | None) -> dict[str, Any]:
    return {
        "file": str(each.other),
        "keep": str(each.keep),
        "only_here": each.losses,
        "clear": each.is_clear,
        "set_aside": str(outcome.aside) if outcome and outcome.aside else None,
        "filled": [change.sentence for change in outcome.saved.changes] if outcome else [],
    }
