"""Run the app under Pilot, press its keys, and read its screen."""

import asyncio
from contextlib import asynccontextmanager

from click.testing import CliRunner
from textual import events
from textual.keys import _character_to_key

from paleoannot.cli.main import cli
from paleoannot.ui.app import PaleoannotApp
from paleoannot.ui.file_jobs import Progress
from paleoannot.ui.workbench.screen import TABS, Workbench

PATIENCE = 15
FIELDS = ["name", "units", "proxy", "interpretation", "detail", "season", "direction", "kind", "source"]


@asynccontextmanager
async def running(*paths, size=(80, 24), opening=None):
    async with PaleoannotApp(list(paths), opening=opening).run_test(size=size) as pilot:
        await press(pilot)
        yield pilot


async def press(pilot, *keys):
    """A key is a character, or Textual's name for it. Returns the screen once the work behind it is done."""
    async with asyncio.timeout(PATIENCE):
        for key in keys:
            character = key if len(key) == 1 else {"space": " "}.get(key)
            await pilot.app.on_event(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
            while pilot.app.screen_stack and isinstance(pilot.app.screen, Progress):
                await asyncio.sleep(0.01)
    return await settled(pilot)


async def paste(pilot, text, *keys):
    await pilot.app.on_event(events.Paste(str(text)))
    return await press(pilot, *keys)


async def command(pilot, words, *keys):
    """From the palette."""
    return await press(pilot, ":", *words, "enter", *keys)


async def search(pilot, text):
    """Take the first result for `text`."""
    return await press(pilot, "/", *text, "enter")


async def save(pilot):
    return await press(pilot, "s", "enter")


async def settled(pilot):
    app = pilot.app
    async with asyncio.timeout(PATIENCE):
        while app.return_code is None:
            top = app.top
            if top:
                await top.ready()
            if isinstance(top, Workbench) and top.is_loaded:
                await top.background.caught_up()
                screen_text(pilot)
            waiting = [w for w in app.workers if w.group not in ("default", "study") and not w.is_finished]
            if top and top is app.top and not waiting:
                return screen_text(pilot)
            await asyncio.sleep(0.005)
    return ""


def screen_text(pilot):
    return "\n".join(each.plain.rstrip() for each in pilot.app.top.draw(*pilot.app.size))


def prose(text):
    """Without frames and line breaks."""
    return " ".join(text.replace("│", " ").split())


def bench_of(pilot):
    return next(screen for screen in pilot.app.screen_stack if isinstance(screen, Workbench))


async def tab(pilot, name):
    return await press(pilot, *["tab"] * ((TABS.index(name) - TABS.index(bench_of(pilot).tab)) % len(TABS)))


async def cell(pilot, row, field):
    """Go to it in the Columns tab. Rows are counted from 0."""
    await tab(pilot, "Columns")
    return await press(pilot, "home", *["down"] * row, *["left"] * 10, *["right"] * FIELDS.index(field))


async def answer(pilot, row, field, text):
    await cell(pilot, row, field)
    return await press(pilot, "enter", "/", *text, "enter")


async def narrow(pilot, query):
    await press(pilot, "f", "ctrl+u")
    return await paste(pilot, query, "enter")


def edits(pilot):
    return [edit for own in pilot.app.workspace.pending.values() for edit in own]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)
