"""The commands for many files, as functions. A file that fails is a warning, and the rest are still done."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from paleoannot.editing.backups import Run
from paleoannot.editing.draft import Draft, Saved
from paleoannot.editing.outputs import plan_outputs
from paleoannot.errors import PaleoannotError, warn
from paleoannot.locations import user_path
from paleoannot.workers import for_each_file

Paths = Path | str | Iterable[Path | str]
Result = TypeVar("Result")


def todo(paths: Paths, standard: str = "") -> list[dict[str, Any]]:
    """The open questions, as `todo --json` gives them."""
    from paleoannot.compilation.surveys import surveyed

    places = _places(paths)
    asking = surveyed(places, plan_outputs(places, None))
    found = asking.todo(standard)
    warn(asking.failures.values())
    return [each.to_json() for each in found]


def standardize(paths: Paths, sure: bool = False) -> list[Saved]:
    """Make the respellings and, with `sure`, take the sure answers. Saves in place."""
    from paleoannot.compilation.surveys import surveyed
    from paleoannot.questions.standardize import standardize as change

    places = _places(paths)
    files = plan_outputs(places, None)
    edits = surveyed(places, files).take_sure() if sure else {}
    return _save({path: partial(change, sure=edits.get(path, ())) for path in files})


def diff(old: Path | str, new: Path | str) -> list[dict[str, Any]]:
    """What differs between two files or folders, as `diff --json` gives it."""
    from paleoannot.compilation.comparing import diffs

    return [each.to_json() for each in _sound(diffs.diff(user_path(old), user_path(new)))]


def merge(
    mine: Path | str, theirs: Path | str, base: Path | str | None = None, take: Sequence[str] | str = ()
) -> list[dict[str, Any]]:
    """Save their edits into mine. Gives the conflicts, in which mine is kept unless `take` has the field."""
    from paleoannot.compilation.comparing.merging import merges
    from paleoannot.questions.recording import amend_logs
    from paleoannot.questions.saving import making

    place, earlier = user_path(mine), None if base is None else user_path(base)
    changes, conflicts = {}, []
    for each in _sound(
        merges(plan_outputs([place], None), user_path(theirs), earlier, is_folder=place.is_dir())
    ):
        edits, left = each.taking([take] if isinstance(take, str) else take)
        conflicts += [{"file": str(each.path)} | conflict.to_json() for conflict in left]
        if edits:
            changes[each.path] = making(edits)
    for saved in _save(changes):
        amend_logs(saved.path, saved.name, saved.edits)
    return conflicts


def report(
    paths: Paths,
    output: Path | str,
    title: str = "",
    standards: Sequence[str] = (),
    where: str = "",
    force: bool = False,
) -> None:
    """Write one web page about the files."""
    from paleoannot.exporting.report.writing import write_report

    written = write_report(_places(paths), user_path(output), title, standards, where, force)
    warn([*filter(None, [written.trouble]), *written.failures])


def _places(paths: Paths) -> list[Path]:
    return [*map(user_path, [paths] if isinstance(paths, (str, Path)) else paths)]


def _save(changes: Mapping[Path, Callable[[Draft], object]]) -> list[Saved]:
    """The files that changed."""
    from paleoannot.questions.saving import change_file

    run = Run.start("python")
    outcomes = for_each_file(change_file, {path: (change, path, run) for path, change in changes.items()})
    saves = [outcome.saved for outcome in _sound(outcome for _, outcome in outcomes)]
    run.finish()
    warn(warning for saved in saves for warning in saved.warnings)
    return [saved for saved in saves if saved.changes]


def _sound(results: Iterable[Result | PaleoannotError]) -> Iterator[Result]:
    """A failure that is the only result is raised."""
    failures, has_any = [], False
    for each in results:
        if isinstance(each, PaleoannotError):
            failures.append(each)
        else:
            has_any = True
            yield each
    if len(failures) == 1 and not has_any:
        raise failures[0]
    warn(failures)
