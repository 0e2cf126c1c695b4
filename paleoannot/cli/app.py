"""The commands that open the app: `paleoannot [PATH...]`, `demo`, and `new` in a terminal."""

from __future__ import annotations

import os
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.options import ANY_PATH, models_option, with_wildcards
from paleoannot.cli.output import tell
from paleoannot.errors import PaleoannotError
from paleoannot.ui.tuning import starting_up

if TYPE_CHECKING:
    from paleoannot.importing.unattended import Options
    from paleoannot.ui.app import PaleoannotApp

_TO_ANNOTATE, _AS_WORKBOOK = "RC24_08GC.Arbuszewski.2013.lpd", "MD03-2601.Kim.2012.lpd"


@click.command("open")
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH...]", callback=with_wildcards)
@models_option
def open_(paths: tuple[Path, ...], models: Path | None) -> None:
    """Open the app on LiPD files, folders or spreadsheets (the default command)."""
    with starting_up():
        if others := [path for path in paths if path.suffix.lower() != ".lpd" and not os.path.isdir(path)]:  # noqa: PTH112
            from paleoannot.tables.reading import is_table

            others = [*filter(is_table, others)]
        if others and len(others) < len(paths):
            raise click.UsageError(
                f"give {others[0]} alone, or add it to a file with `paleoannot new --add-to`"
            )
        if others:
            _require_terminal("`paleoannot new --yes`")
            app = _importing_app(others, models, None, None, None, None)
        else:
            if not (_has_terminal() and len(paths) == 1 and os.path.isfile(paths[0])):  # noqa: PTH113
                _refuse_if_unusable(paths)  # The app reads a lone file after its first frame.
            _require_terminal()
            from paleoannot.ui.app import PaleoannotApp

            app = PaleoannotApp([*paths], models)
    _run(app)


def _refuse_if_unusable(paths: tuple[Path, ...]) -> None:
    from paleoannot.lipd import find_files, read

    if len(paths) == 1 and not os.path.isdir(paths[0]):  # noqa: PTH112
        read(paths[0])
    elif paths and not any(find_files(paths)):
        raise PaleoannotError(f"{', '.join(map(str, paths))}: no .lpd files there")


def run_import(
    paths: list[Path],
    models: Path | None,
    options: Options,
    output: Path | None,
    out: Path | None,
    add_to: Path | None,
) -> None:
    with starting_up():
        app = _importing_app(paths, models, options, output, out, add_to)
    _run(app)


def _importing_app(
    paths: list[Path],
    models: Path | None,
    options: Options | None,
    output: Path | None,
    out: Path | None,
    add_to: Path | None,
) -> PaleoannotApp:
    """The sources are read first, so that a bad one is refused before the screen is taken."""
    from paleoannot.importing.unattended import Options, open_source
    from paleoannot.lipd import read
    from paleoannot.ui.app import PaleoannotApp
    from paleoannot.ui.importing.opening import preview_addition, preview_sources

    options = options or Options()
    sources = [open_source(path, options) for path in paths]
    if add_to is None:
        return PaleoannotApp(
            [],
            models,
            opening=partial(preview_sources, sources=sources, options=options, output=output, folder=out),
        )
    if output or options.fields:
        raise click.UsageError("with --add-to, -o and --set need --yes")
    read(add_to)
    return PaleoannotApp([], models, partial(preview_addition, path=add_to, sources=sources, options=options))


@click.command()
@models_option
def demo(models: Path | None) -> None:
    """Try the app on scratch copies of real files, and on a raw workbook."""
    import shutil
    import tempfile
    from importlib.util import find_spec

    _require_terminal()
    pylipd = find_spec("pylipd")  # Found, not imported: importing it takes seconds.
    if not (
        pylipd and pylipd.origin and (samples := [*Path(pylipd.origin).with_name("data").rglob("*.lpd")])
    ):
        raise PaleoannotError("the sample files come with pylipd, and the installed one has none")
    scratch = Path(tempfile.mkdtemp(prefix="paleoannot-demo-"))
    (folder := scratch / "samples").mkdir()
    copies = {Path(shutil.copyfile(sample, folder / sample.name)): sample for sample in samples}
    record, raw = (
        folder / name if folder / name in copies else min(copies) for name in (_TO_ANNOTATE, _AS_WORKBOOK)
    )
    workbook = scratch / "core.xlsx"
    models = models.resolve() if models else None
    try:
        # Trying things out teaches the real ranking nothing.
        with tempfile.TemporaryDirectory() as state, chdir(scratch):
            os.environ["PALEOANNOT_STATE"] = state
            with starting_up():
                from paleoannot.ui.app import PaleoannotApp
                from paleoannot.ui.importing.demo import offer_samples

                opening = partial(offer_samples, folder=folder, record=record, raw=raw, workbook=workbook)
                app = PaleoannotApp([], models, opening=opening)
            _run(app, is_scratch=True)
    finally:
        files = {path for path in scratch.rglob("*") if path.is_file()} - {
            workbook,
            workbook.with_suffix(".bib"),
        }
        if all(path in copies and path.read_bytes() == copies[path].read_bytes() for path in files):
            shutil.rmtree(scratch)
        else:
            tell(f"What you made or changed is in {scratch}")


def _run(app: PaleoannotApp, is_scratch: bool = False) -> None:
    """Scratch state goes with the run, so nothing is then said of originals or unsaved answers."""
    app.run()
    for message in app.farewell if app.return_code or not is_scratch else ():
        tell(message)
    if app.return_code:
        sys.exit(app.return_code)


def _has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def _require_terminal(instead: str = "suggest, set, check or standardize") -> None:
    if not _has_terminal():
        raise click.UsageError(f"the app needs a terminal. In a script, use {instead}.")
