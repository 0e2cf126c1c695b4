"""Products of units with prefixes and powers, as in `g cm-2 ka-1` or `grams per cubic centimetre`.

Nothing cancels: mmol/mol, mg/g and permil are equal as numbers, and different terms.
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from paleoannot.locations import vocab_table

_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "m": 1e-3, "c": 1e-2, "d": 0.1, "k": 1e3, "M": 1e6, "G": 1e9}
_PREFIX_WORDS = {"pico": "p", "nano": "n", "micro": "u", "milli": "m", "centi": "c", "deci": "d", "kilo": "k"}


class _Unit(NamedTuple):
    base: str
    power: int
    size: float


_POWER_WORDS = {"square": 2, "sq": 2, "cubic": 3}
_PIECE = re.compile(r"([A-Za-z#]+)(?:\^|\*\*)?(-?\d)?(?![\d^])")


class Product(NamedTuple):
    """Symbols and their powers above and below the line."""

    above: tuple[tuple[str, int], ...]
    below: tuple[tuple[str, int], ...]

    def factors(self) -> list[tuple[_Unit, int]]:
        signed = [*self.above, *((symbol, -power) for symbol, power in self.below)]
        return [(_tables()[1][symbol], power) for symbol, power in signed]

    @property
    def size(self) -> float:
        size = 1.0
        for unit, power in self.factors():
            size *= unit.size**power
        return size

    @property
    def dimension(self) -> tuple[tuple[str, int], ...]:
        return _dimension(self)


@lru_cache(maxsize=1024)
def _dimension(product: Product) -> tuple[tuple[str, int], ...]:
    powers: Counter[tuple[str, bool]] = Counter()
    for unit, power in product.factors():
        powers[unit.base, power > 0] += unit.power * power
    return tuple(sorted((base, power) for (base, _), power in powers.items()))


@lru_cache(maxsize=1)
def _tables() -> tuple[dict[str, str], dict[str, _Unit]]:
    """Each spelling's symbol, and each symbol's unit."""
    symbols: dict[str, str] = {}
    units: dict[str, _Unit] = {}
    for symbol, entry in vocab_table("unit_words")["symbols"].items():
        unit, prefixed = (
            _Unit(entry["of"], entry.get("power", 1), entry.get("size", 1)),
            entry.get("prefixes"),
        )
        spellings = [symbol, *entry.get("spellings", ())]
        spellings += [f"{word}s" for word in spellings if len(word) > 2 or word == "yr"]
        for prefix, factor in _PREFIXES.items() if prefixed else ():
            units[prefix + symbol] = unit._replace(size=unit.size * factor)
            for short in (word for word in spellings if len(word) < 5):
                symbols.setdefault(prefix + short, prefix + symbol)
        for name, prefix in _PREFIX_WORDS.items() if prefixed else ():
            symbols.update({name + word: prefix + symbol for word in spellings})
        units[symbol] = unit
        symbols.update(dict.fromkeys(spellings, symbol))
    return symbols | {"micron": "um", "microns": "um", "millennium": "kyr"}, units


def _symbol(word: str) -> str | None:
    symbols = _tables()[0]
    if word in symbols:
        return symbols[word]
    # Capitals are harmless, except that M is mega where m is milli.
    if len(word) > 1 and (word.isupper() or word.istitle()) and (word[0] != "M" or len(word) > 4):
        return symbols.get(word.lower())
    return None


def _unglued(word: str) -> list[str] | None:
    """One unit, or two written without a space, as in `gcm-2`."""
    if symbol := _symbol(word):
        return [symbol]
    for cut in range(len(word) - 1, 0, -1):
        if (first := _symbol(word[:cut])) and (second := _symbol(word[cut:])):
            return [first, second]
    return None


def _factors(text: str) -> list[tuple[str, int]] | None:
    if _PIECE.sub("", text).strip(" .*") or text.strip("*") != text:
        return None
    factors: list[tuple[str, int]] = []
    raised = 1
    for word, power in _PIECE.findall(text):
        if word.lower() in _POWER_WORDS:
            raised = _POWER_WORDS[word.lower()]
            continue
        symbols = _unglued(word)
        if not symbols or (len(symbols) > 1 and not power):
            return None
        factors += [(symbol, 1) for symbol in symbols[:-1]]
        factors.append((symbols[-1], raised * int(power or 1)))
        raised = 1
    return factors if raised == 1 and factors else None


@lru_cache(maxsize=4096)
def parse(text: str) -> Product | None:
    """None if any part is not a unit, or if it is unclear what stands below the line."""
    text = re.sub(r"(?<![A-Za-z])ccm?\b", "cm3", text)
    text = re.sub(r"[(\[{](-?\d)[)\]}]", r"\1", text)
    text = re.sub(r"\bmicro ", "micro", text)
    if "/" not in text and "-" not in text:
        text = text.replace("_", "/")
    above: Counter[str] = Counter()
    below: Counter[str] = Counter()
    for place, part in enumerate(re.split(r"/|[ _]per[ _]", text.replace(" Per ", " per "))):
        part = part.replace("_", " ").strip()
        grouped = part.startswith("(") and part.endswith(")")
        factors = _factors(part[1:-1] if grouped else part)
        if not factors or (place and ((len(factors) > 1 and not grouped) or factors[0][1] < 0)):
            return None
        for symbol, power in factors:
            (above if (power > 0) == (place == 0) else below)[symbol] += abs(power)
    return Product(tuple(sorted(above.items())), tuple(sorted(below.items())))
