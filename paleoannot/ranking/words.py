"""Cutting headers and prose into the pieces that the model reads."""

import re
import unicodedata
from functools import lru_cache

_GREEK = str.maketrans({"δ": "d", "Δ": "D", "∂": "d", "μ": "u", "‰": " permil ", "°": " deg"})
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+|%")
_LONGEST_TEXT = 600


def plain(text: str) -> str:
    """`δ¹⁸O` becomes `d18O`. Only the start of a very long text is kept."""
    start = text[:_LONGEST_TEXT]
    return start if start.isascii() else unicodedata.normalize("NFKC", start).translate(_GREEK)


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """`tempJuly_P09` gives temp, july, p09."""
    return tuple(_WORD.findall(_CAMEL_HUMP.sub(" ", plain(text)).casefold()))


@lru_cache(maxsize=8192)
def squeezed(text: str) -> str:
    """Letters and digits only, so that `sea@surface` and `Sea surface` are equal."""
    return "".join(words(text))


def letter_runs(text: str) -> list[str]:
    """Every run of three characters, with the edges of words marked."""
    marked = f" {' '.join(words(text))[:60]} "
    return [marked[start : start + 3] for start in range(len(marked) - 2)]


def shape(text: str) -> str:
    """`KLP04b` has the shape A0a."""
    return re.sub(
        r"(.)\1+", r"\1", re.sub(r"\d", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", text[:40])))
    )[:5]


@lru_cache(maxsize=8192)
def stems(text: str) -> tuple[str, ...]:
    """Words cut short enough that `alkenone` and `alkenones` meet."""
    return tuple(word.removesuffix("s")[:7] if len(word) > 3 else word for word in words(text))
