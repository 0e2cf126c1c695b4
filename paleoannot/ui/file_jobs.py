"""Running a job on many files from a screen, a round at a time, so that it can be shown and stopped."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from textual import events

from paleoannot.errors import PaleoannotError
from paleoannot.ui.base_app import BaseApp, run
from paleoannot.ui.content import BLANK, ERROR, INK, Lines, bar, line
from paleoannot.ui.dialogs import Dialog
from paleoannot.ui.screen import FEW_FILES, Hints
from paleoannot.ui.tuning import keep_loaded
from paleoannot.workers import WORTH_WORKERS, for_each_file

Result = TypeVar("Result")
Jobs = Mapping[Path, tuple[Any, ...]]
Results = list[tuple[Path, Result | PaleoannotError]]


def round_size(in_workers: bool) -> int:
    return 64 if in_workers else 6


async def one_round(job: Callable[..., Result], jobs: Jobs, in_workers: bool) -> Results[Result]:
    results = await asyncio.to_thread(lambda: list(for_each_file(job, jobs, in_workers)))
    if in_workers:
        keep_loaded()  # Results pile up by the million and are seldom garbage.
    return results


async def run_on_files(
    app: BaseApp,
    heading: str,
    job: Callable[..., Result],
    jobs: Jobs,
    then: Callable[[Results[Result]], object],
    writes: bool = False,
) -> None:
    """`job(path, *jobs[path])` for each file; `then` is given the results.

    If the user stops it, `then` is given those so far if the job `writes`, and otherwise is not called.
    """
    if len(jobs) <= FEW_FILES:
        await run(partial(then, await one_round(job, jobs, False)))
    else:
        await app.push_screen(Progress(heading, job, jobs, then, writes))


class Progress(Dialog):
    most_width, most_height = 72, 0

    def __init__(
        self, heading: str, job: Callable[..., Any], jobs: Jobs, then: Callable[[Any], object], writes: bool
    ) -> None:
        super().__init__(heading)
        self._job_of_each, self._jobs, self._then, self._writes = job, jobs, then, writes
        self._results: Results[Any] = []
        self._is_stopping = False

    def on_mount(self) -> None:
        self.app.run_worker(self._work())  # The app's, since it outlasts this screen.

    def hints(self) -> Hints:
        return {"close": "stop"}

    def body(self, width: int, height: int) -> Lines:
        done, total = len(self._results), len(self._jobs)
        count = " stopping…" if self._is_stopping else f" {done:,} of {total:,} files"
        return [BLANK, line((bar(done / total, max(width - 22, 1)), INK), count)]

    async def take_input(self, event: events.Event) -> None:
        """No key may edit or quit while files are being written."""
        self._is_stopping |= isinstance(event, events.Key) and event.key in ("escape", "ctrl+c", "ctrl+q")

    async def _work(self) -> None:
        app, waiting, in_workers = self.main, iter(self._jobs.items()), len(self._jobs) >= WORTH_WORKERS
        app.is_working = True
        while not self._is_stopping and (batch := dict(islice(waiting, round_size(in_workers)))):
            self._results += await one_round(self._job_of_each, batch, in_workers)
            self.redraw()
        app.is_working = False
        is_wanted = self._writes or len(self._results) == len(self._jobs)
        stopped = partial(app.say, "Stopped. Nothing was changed.")
        try:
            await self.do_close(partial(self._then, self._results) if is_wanted else stopped)
        except PaleoannotError as error:  # No key is being handled by now, which would have shown it.
            app.say(str(error), ERROR)
        app.redraw()
