"""Printing for every command: results on stdout, messages and progress on stderr."""

import errno
import json
import os
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

import click

from paleoannot.errors import PaleoannotError
from paleoannot.text import printable

Item = TypeVar("Item")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def say(line: str = "") -> None:
    _write(printable(line))


def say_json(record: dict[str, Any]) -> None:
    _write(json.dumps(record))


def _write(line: str) -> None:
    """When the reader of a pipe has gone, as `head` does, there is nothing more to do."""
    try:
        click.echo(line)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Else the flush at exit fails too.
        if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the second.
            raise SystemExit(1) from None
        raise PaleoannotError(f"the output cannot be written ({error.strerror})") from error


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterable[Item]:
    """A bar on stderr, only on a terminal and only once the work has proved slow."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would keep the workers from being forked.
    bar: Iterable[Item] = tqdm(items, unit=f" {unit}", total=total, leave=False, delay=0.5)
    return bar
