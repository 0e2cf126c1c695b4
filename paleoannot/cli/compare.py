"""`paleoannot diff` and `paleoannot merge`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.changing import Changing, dry_run_option, force_option
from paleoannot.cli.options import ANY_PATH, out_option
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

if TYPE_CHECKING:
    from paleoannot.compilation.comparing.fields import Conflict


@click.command()
@click.argument("old", type=ANY_PATH)
@click.argument("new", type=ANY_PATH)
@json_option
def diff(old: Path, new: Path, as_json: bool) -> None:
    """Show what differs between two files or two folders, in values and in metadata.

    Files and columns are paired by their ids, names or values. The exit status is 1 if anything differs.
    """
    from paleoannot.compilation.comparing import diffs

    files: dict[Path, None] = {}
    count, failed = 0, False
    for each in diffs.diff(old, new):
        if isinstance(each, PaleoannotError):
            tell(f"paleoannot: {each}")
            failed = True
            continue
        if as_json:
            say_json(each.to_json())
        else:
            if each.file not in files:
                say(str(each.file))
            say(f"  {each.sentence}")
        files[each.file] = None
        count += 1
    if count or not failed:
        tell(
            f"{counted(count, 'difference')} in {counted(len(files), 'file')}."
            if count
            else "They do not differ."
        )
    raise SystemExit(int(bool(count or failed)))


@click.command()
@click.argument("mine", type=ANY_PATH)
@click.argument("theirs", type=ANY_PATH)
@click.option("--base", type=ANY_PATH, help="The file or folder as it was before either of you edited it.")
@click.option(
    "--take",
    multiple=True,
    metavar="FIELD",
    help="Take theirs in conflicts over this field, such as units or values; or in all.",
)
@dry_run_option
@out_option
@force_option
@json_option
def merge(
    mine: Path,
    theirs: Path,
    base: Path | None,
    take: tuple[str, ...],
    dry_run: bool,
    out: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Take another person's edits of a file or a folder into MINE.

    Without --base it only fills gaps. A conflict keeps mine and is named, and the exit status is then 1.
    Values that differ are always a conflict.
    """
    from paleoannot.compilation.comparing.merging import merges
    from paleoannot.editing.outputs import start_of
    from paleoannot.questions.saving import making

    run = Changing("merge", [mine], out, dry_run, force, sentences=not mine.is_dir(), as_json=as_json)
    starts = {path: start_of(path, target, force) for path, target in run.targets.items()}
    # With --out, the files that they left alone are copied too.
    changes = dict.fromkeys(run.targets if out else (), making(()))
    left: dict[Path, list[Conflict]] = {}
    for each in progress(merges(run.targets, theirs, base, None, starts, mine.is_dir()), "files"):
        if isinstance(each, PaleoannotError):
            run.fail(each)
            continue
        edits, left[each.path] = each.taking(take)
        if edits:
            changes[each.path] = making(edits)
    for _ in run.change(changes):
        pass
    for path, conflict in ((path, conflict) for path, conflicts in left.items() for conflict in conflicts):
        if as_json:
            say_json({"file": str(path)} | conflict.to_json())
        else:
            say(f"{path}: conflict: {conflict.sentence}")
    run.report()
    if count := sum(map(len, left.values())):
        tell(f"Mine is kept in {counted(count, 'conflict')}. --take FIELD takes theirs, or merge in the app.")
    raise SystemExit(int(bool(run.failed or count)))
