"""Opening files in the workbench: the ranked options first, and then all that can wait."""

import asyncio
from importlib import import_module

from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import all_actions
from paleoannot.ui.content import WARNING
from paleoannot.ui.tuning import keep_loaded
from paleoannot.ui.workbench.background import Background
from paleoannot.ui.workbench.open_files import OpenFiles
from paleoannot.ui.workbench.screen import TABS, Workbench
from paleoannot.ui.workbench.study import Study
from paleoannot.vocabulary import load_vocabulary


async def open_files(bench: Workbench, is_one: bool) -> None:
    """Keys wait for it. Raises PaleoannotError if the one file cannot be read."""
    app = bench.main
    files = bench.files = OpenFiles(app, bench.places)
    bench.background, bench.study = Background(app, files, bench.near_cursor), Study(bench)
    if is_one:
        files.add(bench.places)
        await asyncio.to_thread(_rank_one, files)
    else:
        await bench.background.find_files(bench.places)
    try:
        files.session.load_log()
    except PaleoannotError as error:
        app.say(str(error), WARNING)
    await asyncio.to_thread(import_module, f"paleoannot.ui.workbench.{bench.tab.lower()}")
    bench.is_loaded = True
    bench.redraw()
    await bench.wait_for_refresh()
    # Before any other thread starts: two that import a package and its part can each get half of the other.
    await asyncio.to_thread(lambda: (import_module("paleoannot.checks"), all_actions()))
    bench.run_worker(bench.background.work())
    bench.run_worker(asyncio.to_thread(_warm_up, files), exit_on_error=False)
    paths = [path for path in files.compilation.files if path not in app.workspace.pending]
    recalled = await asyncio.to_thread(app.workspace.recall, paths)
    bench.redraw()
    if recalled or recalled.messages:
        from paleoannot.ui.leaving import offer_to_resume

        await offer_to_resume(app, recalled)


def _rank_one(files: OpenFiles) -> None:
    files.workspace.draft(next(iter(files.compilation.files)))
    files.session.refresh()


def _warm_up(files: OpenFiles) -> None:
    """Does once, ahead of the keys, whatever is slow the first time."""
    files.session.decider.load()
    for field in (vocabulary := load_vocabulary()).fields:
        vocabulary.search(field, "a")
    for tab in TABS:
        import_module(f"paleoannot.ui.workbench.{tab.lower()}")
    keep_loaded()
