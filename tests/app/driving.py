"""Run the app under Pilot, and read its screen."""

from contextlib import asynccontextmanager

from paleoannot.ui.app import PaleoannotApp


@asynccontextmanager
async def running(*paths, size=(80, 24)):
    app = PaleoannotApp(list(paths))
    async with app.run_test(size=size) as pilot:
        await app.screen.ready()
        await pilot.pause()
        yield pilot


def screen_text(pilot):
    screen = pilot.app.screen
    return "\n".join(strip.text.rstrip() for strip in screen._compositor.render_strips())


async def search(pilot, text):
    """Take the first result for `text`."""
    await pilot.press("slash", *text, "enter")


async def go_to(pilot, column, field=None):
    await pilot.press("c", *column, "enter")
    if field:
        await pilot.press("g", *field, "enter")


async def save(pilot):
    await pilot.press("s", "enter")


def question(pilot):
    return pilot.app.screen.stepper.question
