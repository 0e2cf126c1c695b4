"""Keeping what is worked out from a file until the file is edited."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from paleoannot.lipd import Column, Dataset, Table

Part = TypeVar("Part", bound=Dataset | Table | Column)
Result = TypeVar("Result")


def until_edited(work_out: Callable[[Part], Result]) -> Callable[[Part], Result]:
    """The result is kept on the part itself. A weak cache would be kept alive by results that refer to it."""
    key = f"{work_out.__module__}.{work_out.__name__}"

    @wraps(work_out)
    def kept(part: Part) -> Result:
        revision = part.revision if isinstance(part, Dataset) else part.dataset.revision
        held: tuple[int, Result] | None = vars(part).get(key)
        if held is None or held[0] != revision:
            held = vars(part)[key] = revision, work_out(part)
        return held[1]

    return kept
