"""`paleoannot [PATH...]` and `paleoannot demo`."""

import gc
import os
import sys
from pathlib import Path

import click

from paleoannot.cli.options import ANY_PATH, models_option
from paleoannot.cli.output import tell
from paleoannot.errors import PaleoannotError

_FIRST_SAMPLE = "Ocn-RedSea.Felis.2000.lpd"


@click.command("open")
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH...]")
@models_option
def open_(paths: tuple[Path, ...], models: Path | None) -> None:
    """Open the app on files or folders (the default command)."""
    _run(list(paths), models)


@click.command()
@models_option
def demo(models: Path | None) -> None:
    """Open the app on a scratch copy of real sample files."""
    import shutil
    import tempfile
    from importlib.util import find_spec

    _require_terminal()
    pylipd = find_spec("pylipd")  # Found, not imported: importing it takes seconds.
    if not (
        pylipd and pylipd.origin and (samples := [*Path(pylipd.origin).with_name("data").rglob("*.lpd")])
    ):
        raise PaleoannotError("the sample files come with pylipd, and the installed one has none")
    folder = Path(tempfile.mkdtemp(prefix="paleoannot-demo-"))
    copies = {Path(shutil.copyfile(sample, folder / sample.name)): sample for sample in samples}
    try:
        # Trying things out teaches the real ranking nothing.
        with tempfile.TemporaryDirectory() as state:
            os.environ["PALEOANNOT_STATE"] = state
            _run([folder], models, folder / _FIRST_SAMPLE if folder / _FIRST_SAMPLE in copies else None)
    finally:
        if all(
            path in copies and path.read_bytes() == copies[path].read_bytes() for path in folder.iterdir()
        ):
            shutil.rmtree(folder)
        else:
            tell(f"The samples you changed are in {folder}")


def _run(paths: list[Path], models: Path | None, first: Path | None = None) -> None:
    # Start-up makes many objects and no garbage; looking for some costs a tenth of its time.
    gc.disable()
    from paleoannot.lipd import find_files, read

    dataset = read(paths[0]) if len(paths) == 1 and not os.path.isdir(paths[0]) else None  # noqa: PTH112
    if paths and not any(find_files(paths)):
        raise PaleoannotError(f"{', '.join(map(str, paths))}: no .lpd files there")
    _require_terminal()
    # At Textual's usual 60 frames a second, a key waits up to 17 ms just for the next frame.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    from paleoannot.ui.app import PaleoannotApp

    app = PaleoannotApp(paths, models, first)
    if dataset:
        app.workspace.draft(dataset.path, dataset)
    gc.freeze()
    gc.enable()
    app.run()
    for message in app.farewell:
        tell(message)
    if app.return_code:
        sys.exit(app.return_code)


def _require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError(
            "the app needs a terminal. In a script, use suggest, set, check or standardize."
        )
