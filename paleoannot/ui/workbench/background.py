"""Reading, ranking and comparing the files behind the workbench, in pieces that keys never wait for."""

import asyncio
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from itertools import islice
from pathlib import Path
from threading import Thread

from paleoannot.lipd import find_files
from paleoannot.ui.base_app import BaseApp
from paleoannot.ui.content import WARNING
from paleoannot.ui.tuning import keep_loaded
from paleoannot.ui.workbench.open_files import OpenFiles

_SLICE_SECONDS = 0.003
_SHOW_SECONDS = 0.5
_QUIET_SECONDS = 0.25  # Edited files are read again once the keys pause for so long.


async def in_slices(steps: Iterable[object]) -> None:
    """Run through `steps` on the event loop, pausing often enough for a key to be handled in full."""
    started = time.monotonic()
    for _ in steps:
        if time.monotonic() - started > _SLICE_SECONDS:
            await asyncio.sleep(_SLICE_SECONDS)
            started = time.monotonic()


async def _unless_quitting(work: Callable[[], None]) -> None:
    """In a thread that quitting does not wait for, as it would for one of asyncio's."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            work()
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    outcome.set_running_or_notify_cancel()
    Thread(target=run, daemon=True).start()
    await asyncio.wrap_future(outcome)


class Background:
    def __init__(self, app: BaseApp, files: OpenFiles, first: Callable[[], Iterable[Path]]) -> None:
        """The files that `first` gives are read before the rest."""
        self._app, self._files, self._first = app, files, first
        self.key_at = 0.0
        self._is_comparing = self._is_awaited = False
        self._woken, self._is_idle = asyncio.Event(), asyncio.Event()

    async def find_files(self, places: list[Path]) -> None:
        found = find_files(places)
        while batch := await asyncio.to_thread(list, islice(found, 20_000)):
            self._files.add(batch)

    @property
    def is_behind(self) -> bool:
        compilation = self._files.compilation
        return bool(compilation.unread or compilation.needs_comparing or self._is_comparing)

    def wake(self) -> None:
        if self.is_behind:
            self._is_idle.clear()
            self._woken.set()

    async def caught_up(self) -> None:
        self.wake()
        if self.is_behind:
            self._is_awaited = True
            await self._is_idle.wait()

    def status(self) -> str:
        compilation = self._files.compilation
        total, unread = len(compilation.files), compilation.unread
        if unread > 1:
            return f"{'ranking' if compilation.is_summarized else 'reading'} {total - unread:,} of {total:,}"
        return "comparing the files" if self._is_comparing and total > 1 else ""

    async def work(self) -> None:
        compilation = self._files.compilation
        try:
            while await self._woken.wait():
                while self._is_busy():
                    await asyncio.sleep(0.01)
                if compilation.needs_comparing and compilation.is_summarized and not self._is_comparing:
                    self._is_comparing = True
                    self._app.run_worker(self._compare())
                if compilation.unread:
                    await self._read_some()
                else:
                    self._woken.clear()
                    if not self.is_behind:
                        self._is_awaited = False
                        self._is_idle.set()
        finally:
            self._is_idle.set()

    async def _read_some(self) -> None:
        """What has been read is shown while the rest of the batch is under way."""
        compilation, done = self._files.compilation, 0
        batch = compilation.next_batch(self._first())
        reading = asyncio.ensure_future(_unless_quitting(lambda: batch.found.extend(batch.results())))
        while not reading.done() or done < len(batch.found):
            await asyncio.wait([reading], timeout=_SHOW_SECONDS)
            found = batch.found[done:]
            await in_slices(compilation.absorb(batch, found))
            await in_slices(self._files.session.queue.regroup())
            if (done := done + len(found)) > 1:
                keep_loaded()  # Results pile up by the million and are seldom garbage.
            self._app.redraw()
        reading.result()

    def _is_busy(self) -> bool:
        """With keys, which a thread would slow, or with a job that the user is waiting for."""
        is_small = self._files.compilation.unread <= 1 and not self._is_awaited
        return self._app.is_working or (is_small and time.monotonic() - self.key_at < _QUIET_SECONDS)

    async def _compare(self) -> None:
        compilation = self._files.compilation
        comparison = compilation.comparison()
        await _unless_quitting(comparison.run)
        compilation.absorb_comparison(comparison)
        self._is_comparing = False
        if compilation.trouble:
            self._app.say(compilation.trouble, WARNING)
        self._woken.set()
        self._app.redraw()
