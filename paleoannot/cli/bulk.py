"""`paleoannot standardize`, `replay` and `restore`."""

from collections import Counter
from pathlib import Path

import click

from paleoannot.cli.bulk_run import BulkRun, dry_run_option
from paleoannot.cli.options import ANY_PATH, out_option, paths_argument
from paleoannot.cli.output import progress, say, tell
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted

_LEFT_SHOWN = 15


@click.command()
@paths_argument
@dry_run_option
@out_option
def standardize(paths: tuple[Path, ...], dry_run: bool, out: Path | None) -> None:
    """Respell values in standard terms, where that is safe.

    Only `same` and `adds` matches are applied, and each author's spelling is kept beside the
    new one. It ends with what is left for a person.
    """
    from paleoannot.curation.compilation.standardize import standardize as change

    run = BulkRun("standardize", paths, out, dry_run)
    left: Counter[tuple[str, str]] = Counter()
    for _, doubtful in run.change(dict.fromkeys(run.targets, change)):
        left.update(doubtful)
    run.report()
    _report_left(left)
    raise SystemExit(int(run.failed))


@click.command()
@click.argument("log", type=ANY_PATH)
@paths_argument
@dry_run_option
@out_option
def replay(log: Path, paths: tuple[Path, ...], dry_run: bool, out: Path | None) -> None:
    """Make the decisions in a log again, on other files.

    LOG is a decision log from the app, or a folder that was curated in it. A decision applies
    only to columns with the same value, the same context and values of the same kind.
    """
    from paleoannot.curation.compilation.decisions import find_log, read_log
    from paleoannot.curation.compilation.replay import Rules
    from paleoannot.curation.compilation.wording import question_for_author

    rules = Rules(read_log(find_log(log)))
    run = BulkRun("replay", paths, out, dry_run)
    left: Counter[tuple[str, str]] = Counter()
    for path, replayed in run.change(dict.fromkeys(run.targets, rules.replay)):
        left.update(replayed.left)
        for topic, cell in replayed.asked:
            say(f"{path}: ask the author: {question_for_author(topic, cell)}")
    run.report()
    _report_left(left)
    raise SystemExit(int(run.failed))


def _report_left(left: Counter[tuple[str, str]]) -> None:
    if not left:
        say("Nothing is left for a person: every written value is standard or decided.")
        return
    say(f"Left for a person: {counted(left.total(), 'cell')} with {counted(len(left), 'distinct value')}.")
    for (field, text), count in left.most_common(_LEFT_SHOWN):
        say(f"{count:8,}  {field}: '{text[:80]}'")
    if len(left) > _LEFT_SHOWN:
        say(f"{'':10}and {len(left) - _LEFT_SHOWN:,} more")
    tell("To decide on them, open the folder with `paleoannot FOLDER` and press b.")


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH...]")
@click.option("--run", "run_name", metavar="NAME", help="A run that --list shows. Default: the latest.")
@click.option("--list", "list_runs", is_flag=True, help="List the runs whose originals are kept.")
@click.option("--force", is_flag=True, help="Also restore files that have changed since; those are kept too.")
@dry_run_option
def restore(
    paths: tuple[Path, ...], run_name: str | None, list_runs: bool, force: bool, dry_run: bool
) -> None:
    """Put files back as they were before a run.

    A run is one standardize, apply or replay, or one sitting in the app on a folder. PATH
    limits it to the files there. The originals of the last 20 runs are kept, up to 2 GB.
    """
    from paleoannot.curation.compilation import originals

    found = ((run, [*originals.kept_under(run, list(paths))]) for run in originals.runs())
    runs = ((run, kept) for run, kept in found if kept)
    if list_runs:
        for run, kept in runs:
            say(f"{run.name}  {counted(len(kept), 'file')}")
        return
    # Restoring twice must not undo the restore.
    wanted = (
        (run, kept)
        for run, kept in runs
        if (run.name == run_name if run_name else not run.name.endswith(originals.RESTORE))
    )
    if not (chosen := next(wanted, None)):
        place = f" of files in {', '.join(map(str, paths))}" if paths else ""
        raise PaleoannotError(
            f"no originals{place} are kept" + (f" from a run {run_name}" if run_name else "")
        )
    undoing = None if dry_run else originals.Run.start(originals.RESTORE)
    restored = failed = 0
    for each in progress(chosen[1], "files"):
        try:
            if isinstance(each, PaleoannotError):
                raise each
            if originals.restore(each, undoing, force):
                say(f"{each.file}: {'would be restored' if dry_run else 'restored'}")
                restored += 1
        except PaleoannotError as error:
            tell(f"paleoannot: {error}")
            failed += 1
    if restored or failed:
        tell(
            f"{'Would restore' if dry_run else 'Restored'} {counted(restored, 'file')} from {chosen[0].name}."
        )
    else:
        tell(f"The files of {chosen[0].name} are back already. --list shows earlier runs.")
    if undoing and restored:
        tell(f"To undo this: paleoannot restore --run {undoing.name}")
        if not failed:  # Else the run that is only partly restored might be the one to go.
            originals.drop_old_runs(undoing)
    raise SystemExit(int(bool(failed)))
