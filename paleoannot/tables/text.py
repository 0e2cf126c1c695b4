"""Text tables: bytes to text, the choice of separator, and text to rows."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from paleoannot.errors import PaleoannotError
from paleoannot.tables.numbers import looks_like_number
from paleoannot.text import decode_with_encoding

SPACES = " "  # As a separator: any run of white space.
SEPARATORS = ("\t", ";", "|", ",")
LONGEST_LINE = 1_000_000

Line = tuple[int, str]  # With its number, from 1.
Fit = Callable[[list[list[str]]], Any]  # How well some rows suit the caller: more is better.


_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_CUT_NUMBER = re.compile(r"^[,;]-?\d|\d[,;]$")
_NOT_TEXT = "it is not text, or its encoding has to be named"


def known_encoding(name: str) -> str:
    """Python's name for an encoding that a user named."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise PaleoannotError(f"there is no encoding called {name}; try utf-8, cp1252 or mac-roman") from None
    return codecs.lookup(name).name


def to_text(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding. Raises ValueError with the reason."""
    try:
        text, used = (
            (data.decode(known_encoding(encoding)), encoding) if encoding else decode_with_encoding(data)
        )
    except UnicodeError:
        raise ValueError(f"it is not {encoding} text" if encoding else _NOT_TEXT) from None
    if text[:4096].rstrip("\0").count("\0") > 1:
        raise ValueError(_NOT_TEXT)
    return text.removeprefix("\ufeff").rstrip("\0\x1a").replace("\0", "\ufffd"), used


def split_lines(text: str) -> list[str]:
    """Unlike `splitlines`, only at the line ends that editors show."""
    lines = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")
    return lines if lines[-1] else lines[:-1]


def stream_lines(stream: io.BufferedReader, encoding: str | None = None) -> Iterator[Line]:
    """The lines of a file too large to hold. One that reaches LONGEST_LINE is cut there.

    Raises UnicodeError at bytes that are not in the encoding, which is judged by the stream's buffer.
    """
    start = stream.peek()
    whole_characters = start[: start.rfind(b"\n") // 2 * 2] if len(start) >= io.DEFAULT_BUFFER_SIZE else start
    used = known_encoding(encoding) if encoding else decode_with_encoding(whole_characters)[1]
    with io.TextIOWrapper(stream, used) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            rest = line
            while len(rest) == LONGEST_LINE and rest[-1] != "\n":
                rest = text.readline(LONGEST_LINE)
            yield number, line.removeprefix("\ufeff") if number == 1 else line


def split_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Raises csv.Error at a cell that is too long, as after a quote left open."""
    if separator == SPACES:
        return (
            [quoted or bare for quoted, bare in _WORD.findall(line)] if '"' in line else line.split()
            for line in lines
        )
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def stream_rows(lines: Iterator[Line], separator: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Rows by their first line. A broken row costs only that line: those it swallowed are read again."""
    waiting: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := (waiting.popleft() if waiting else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield taken[0][0], row
                taken.clear()
        except csv.Error as error:
            waiting.extendleft(reversed(taken[1:]))
            yield taken[0][0], error
        else:
            return


def best_separator(
    lines: Sequence[str], fit: Fit | None = None, among: Sequence[str] = SEPARATORS, always: str = SPACES
) -> str:
    """The separator whose rows best suit `fit`, or else look most like numbers. Give a sample of lines.

    One of `among` is tried only if the lines hold it, or if it is `always`. Of equals, the first wins.
    """
    joined = "".join(lines)
    present = [separator for separator in among if separator in joined or separator == always]
    if len(present) < 2:
        return present[0] if present else ","

    def score(separator: str) -> tuple[Any, ...]:
        try:
            rows = [[*map(str.strip, row)] for row in split_rows(lines, separator)]
        except csv.Error:
            rows = []
        split = [row[:40] for row in rows if len(row) > 1]
        of_numbers = sum(_holds_numbers(row, separator) for row in split)
        return fit(rows) if fit else 0, of_numbers, 0 if separator == SPACES else len(split)

    return max(present, key=score)


def _holds_numbers(row: list[str], separator: str) -> bool:
    if separator != "," and (cut := sum(map(bool, map(_CUT_NUMBER.search, row)))):
        return len(row) - cut > 2  # Or else it only pads another separator.
    others = [cell for cell in row if not looks_like_number(cell)]
    if separator == SPACES:
        return len(others) * 2 <= len(row) and not any('"' in cell for cell in others)
    are_run_together = (cell and all(map(looks_like_number, re.split(r"[\s;]+", cell))) for cell in others)
    return len(others) < len(row) and not any(are_run_together)
