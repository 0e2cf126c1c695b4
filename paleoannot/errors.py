"""The one kind of error that users see, and the warnings that Python's callers get."""

import warnings
from collections.abc import Iterable


class PaleoannotError(Exception):
    """A fault in the user's input or surroundings. Its message names the file and the cause."""


def warn(messages: Iterable[object]) -> None:
    for message in messages:
        warnings.warn(str(message), stacklevel=3)
