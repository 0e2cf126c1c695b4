"""Printing for every command: results on stdout, messages and progress on stderr."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

import click

from paleoannot.text import printable

Item = TypeVar("Item")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def say(line: str = "") -> None:
    click.echo(printable(line))


def say_json(record: dict[str, Any]) -> None:
    click.echo(json.dumps(record))


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterable[Item]:
    """A bar on stderr, only on a terminal and only once the work has proved slow."""
    from tqdm import tqdm

    bar: Iterable[Item] = tqdm(items, unit=f" {unit}", total=total, disable=None, leave=False, delay=0.5)
    return bar
