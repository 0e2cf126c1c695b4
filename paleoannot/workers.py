"""Running one job on many files, across cores."""

import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any, TypeVar

from paleoannot.errors import PaleoannotError

Result = TypeVar("Result")

# Starting the workers takes as long as this many files do.
WORTH_WORKERS = 100
_FORKING_GAIN = 4  # A copy of this process has nothing to import, and pays for itself that much sooner.
_MOST_WORKERS = 6
_MOST_FILES_A_TASK = 16
_OBJECTS_A_FILE = 200_000
_IDLE_SECONDS = 60
_QUIET = "ignore:resource_tracker"
_inherited: list[tuple[Callable[..., Any], Path, tuple[Any, ...]]] = []  # A copy's jobs, never pickled.


def for_each_file(
    job: Callable[..., Result],
    arguments: Mapping[Path, tuple[Any, ...]],
    background: bool = False,
    worth: int = WORTH_WORKERS,
) -> Iterator[tuple[Path, Result | PaleoannotError]]:
    """`job(path, *arguments[path])` for each file, in order. A file that fails gives its error.

    Fewer files than are `worth` the workers are done in this process, unless it is to be in the
    `background`, where the keyboard must not wait.
    """
    if not background and len(arguments) >= max(worth // _FORKING_GAIN, 2) and _can_fork():
        return _surviving_a_worker(_in_copies(job, [*arguments.items()]), list(arguments))
    if len(arguments) < worth and not background:
        return (_attempt(job, path, rest) for path, rest in arguments.items())
    from joblib import Parallel, cpu_count, delayed

    # Or joblib's clean-up process would print over the shell after the app was killed.
    if _QUIET not in (filters := os.environ.get("PYTHONWARNINGS", "")):
        os.environ["PYTHONWARNINGS"] = f"{filters},{_QUIET}".lstrip(",")
    logging.getLogger("concurrent.futures").addFilter(_is_no_shutdown)
    own_settings = sorted(item for item in os.environ.items() if item[0].startswith("PALEOANNOT_"))
    parallel = Parallel(
        n_jobs=max(2, min(cpu_count(), _MOST_WORKERS)),
        return_as="generator",
        max_nbytes=None,
        idle_worker_timeout=_IDLE_SECONDS,
        initializer=_start_worker,
        # Workers are reused while these stay the same.
        initargs=(os.getpid(), Path.cwd(), own_settings),
    )
    # Starting a process needs the real stderr, which Textual replaces.
    with redirect_stderr(sys.__stderr__):
        results: Iterator[tuple[Path, Result | PaleoannotError]] = parallel(
            delayed(_attempt)(job, path, rest) for path, rest in arguments.items()
        )
    return _surviving_a_worker(results, list(arguments))


def _is_no_shutdown(record: logging.LogRecord) -> bool:
    """After quitting in mid-read, joblib tries to hand out more files, and would print a traceback."""
    return not (record.exc_info and type(record.exc_info[1]).__name__ == "ShutdownExecutorError")


def _can_fork() -> bool:
    """A copy has none of this process's other threads, and would wait for ever on a lock that one held."""
    is_alone = threading.active_count() == 1 and sys.modules.keys().isdisjoint(("onnxruntime", "torch"))
    return sys.platform == "linux" and is_alone and len(os.sched_getaffinity(0)) > 1


def _in_copies(
    job: Callable[..., Result], tasks: Sequence[tuple[Path, tuple[Any, ...]]]
) -> Iterator[tuple[Path, Result | PaleoannotError]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    count = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
    pool = ProcessPoolExecutor(count, get_context("fork"), _start_copy, (os.getpid(), job, tasks))
    size = min(len(tasks) // (16 * count) + 1, _MOST_FILES_A_TASK)
    try:
        yield from pool.map(_attempt_inherited, range(len(tasks)), chunksize=size)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_copy(parent: int, job: Callable[..., Any], tasks: Sequence[tuple[Path, tuple[Any, ...]]]) -> None:
    _inherited[:] = [(job, *task) for task in tasks]
    _start_worker(parent)


def _attempt_inherited(number: int) -> tuple[Path, Any]:
    return _attempt(*_inherited[number])


def _surviving_a_worker(
    results: Iterator[tuple[Path, Result | PaleoannotError]], paths: list[Path]
) -> Iterator[tuple[Path, Result | PaleoannotError]]:
    done = 0
    try:
        for result in results:
            done += 1
            yield result
    except BrokenExecutor:
        cause = "a worker process ended before it was known to be done, perhaps for lack of memory"
        yield from ((path, PaleoannotError(f"{path}: {cause}")) for path in paths[done:])


def _attempt(
    job: Callable[..., Result], path: Path, rest: tuple[Any, ...]
) -> tuple[Path, Result | PaleoannotError]:
    try:
        with _collected_once():
            return path, job(path, *rest)
    except PaleoannotError as error:
        return path, PaleoannotError(str(error))  # Without its traceback, which holds the whole file.
    except Exception as error:  # One odd file must not stop thousands.
        return path, PaleoannotError(f"{path}: paleoannot failed on this file ({error!r})")


@contextmanager
def _collected_once() -> Iterator[None]:
    """A file's objects all die together. Looking through them as they are made takes a tenth of the time."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_A_FILE)
    try:
        yield
    finally:
        gc.collect(1)
        gc.set_threshold(*thresholds)


def _start_worker(parent: int, *_: object) -> None:
    """A worker stays off the terminal, yields to the keyboard, and ends with its parent."""
    gc.freeze()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    with suppress(AttributeError, OSError):
        os.nice(5)

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # Elsewhere a process keeps its parent's id, and the idle timeout ends it.
        threading.Thread(target=follow_parent, daemon=True).start()
