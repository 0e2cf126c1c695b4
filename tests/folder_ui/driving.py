"""Run the app on a folder under Pilot."""

import asyncio
from contextlib import asynccontextmanager

from paleoannot.ui.folder.folder import folder_of
from paleoannot.ui.folder.lists import ProgressDialog
from tests.app.driving import running, screen_text


async def settled(pilot):
    """Wait for the work behind the screens, and return what is shown."""
    compilation = folder_of(pilot.app).compilation
    async with asyncio.timeout(60):
        while True:
            await pilot.pause(0.01)
            reading = compilation.unread > bool(folder_of(pilot.app).open_file)
            if not (reading or isinstance(pilot.app.screen, ProgressDialog)) and compilation.queue.is_current:
                await pilot.pause(0.01)
                return screen_text(pilot)


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        text = await settled(pilot)
    return text


@asynccontextmanager
async def curating(folder, size=(80, 24)):
    async with running(folder, size=size) as pilot:
        await settled(pilot)
        yield pilot


async def find_decision(pilot, words):
    await pilot.press("b", "f", *words, "enter")
    await pilot.app.screen.ranked()
    pilot.app.screen.redraw()
    return await settled(pilot)
