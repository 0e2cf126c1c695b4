"""Chemical elements and their ratios, where the symbol and the order are the meaning."""

import re
from collections.abc import Collection

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.matches import Match, certain, doubtful
from paleoannot.vocabulary.spelling import key

NAMES: dict[str, str] = vocab_table("elements")["names"]
_SYMBOLS = {spelling.lower(): symbol for symbol, name in NAMES.items() for spelling in (symbol, name)}

_SEPARATED = re.compile(r"([A-Za-z]+)(?: ?[/:_-] ?| to | )([A-Za-z]+)")
_JOINED = re.compile(r"([A-Z][a-z]?)([A-Z][a-z])|([A-Z][a-z])([A-Z])|([A-Za-z]{2})([A-Za-z]{2})")
_WITH_MASSES = re.compile(r"(\d{0,3})([A-Za-z]{1,2})(\d{0,3}) ?([/:_.]|) ?(\d{0,3})([A-Za-z]{1,2})(\d{0,3})")
_USUALLY_BELOW = ("Ca", "Al", "Ti", "Sr", "Fe", "Rb", "Zr", "Si", "Mn", "Na", "Th", "Mg", "Ba", "K", "U")
_ALSO_WORDS = (
    "as",
    "be",
    "co",
    "la",
    "ho",
    "mo",
    "cd",
    "pr",
    "tm",
    "er",
    "tb",
    "ta",
    "se",
    "ce",
    "nd",
    "ar",
    "sm",
)


def element(text: str, terms: Collection[str]) -> Match | None:
    """The term for an element's symbol, in its own case, or for its name."""
    symbol = text if text in NAMES else _SYMBOLS.get(key(text), "") if len(text) > 2 else ""
    if not symbol:
        return None
    term = next((term for term in (NAMES[symbol], NAMES[symbol].title(), symbol) if term in terms), None)
    if term and text in vocab_table("elements")["ambiguous"]:
        return doubtful(term, f"{text} has other meanings too", 0.9)
    return certain(term) if term else None


def symbol_in_any_case(text: str) -> str:
    """`Ti` from `Ti`, `ti`, `TI` or `titanium`, unless it may as well be a word."""
    is_plain = len(text) > 1 and text.lower() not in _ALSO_WORDS
    return text if text in NAMES else _SYMBOLS.get(text.lower(), "") if is_plain else ""


def likely_ratio(text: str) -> str:
    """Such as `U/Ca` from `UCa`, or `87Sr/86Sr` from `Sr87_Sr86`."""
    joined = re.fullmatch(r"([A-Z][a-z]?)\d*([A-Z][a-z]?)|(?!mica)([a-z]{2})(ca)", text)
    if joined:
        above, below = (_SYMBOLS.get(part.lower()) for part in joined.groups() if part)
        return f"{above}/{below}" if above and below in _USUALLY_BELOW and not text.isupper() else ""
    if not (found := _WITH_MASSES.fullmatch(text)):
        return ""
    above, below = (_SYMBOLS.get(found[place].lower()) for place in (2, 6))
    masses = found[1] or found[3], found[5] or found[7]
    # `Ca_mg` is calcium in milligrams, but `mg/ca` is a ratio.
    is_cased = len(found[6]) > 1 or found[0].isupper() or found[6].isupper()  # `w/o` is no ratio.
    is_plain = (
        (found[4] in ("/", ":") and is_cased)
        or min(map(len, masses)) > 1
        or (found[6].istitle() and below in _USUALLY_BELOW)
    )
    return f"{masses[0]}{above}/{masses[1]}{below}" if above and below and found[4] and is_plain else ""


def is_plain(text: str) -> bool:
    """Whether this is a symbol that means nothing else."""
    return len(text) == 2 and text in NAMES and text not in vocab_table("elements")["ambiguous"]


def is_element(term: str) -> bool:
    return term in NAMES or (len(term) > 2 and term.lower() in _SYMBOLS)


def ratio(text: str) -> tuple[str, str] | None:
    """The symbols above and below the line, from `Mg/Ca`, `mg_ca`, `mgca` or `magnesium:calcium`."""
    found = _SEPARATED.fullmatch(text) or _JOINED.fullmatch(text)
    if not found or (found[2] == "mg" and found[1].istitle()):  # `Ca_mg` is calcium in milligrams.
        return None
    above, below = (_SYMBOLS.get(key(part)) for part in found.groups() if part)
    return (above, below) if above and below else None


def read_ratio(text: str, terms: Collection[str]) -> list[Match]:
    """The ratio itself, or else the terms nearest to it, none of which is the same."""
    pair = ratio(text)
    if not pair:
        return []
    above, below = pair
    if f"{above}/{below}" in terms:
        return [certain(f"{above}/{below}")]
    if f"{below}/{above}" in terms:
        return [doubtful(f"{below}/{above}", f"the inverse of {above}/{below}", 0.9)]
    if "/" not in text:
        return []
    return [
        doubtful(
            term, f"a different ratio from {above}/{below}", 0.6 if term.startswith(f"{above}/") else 0.5
        )
        for term in terms
        if term.startswith(f"{above}/") or term.endswith(f"/{below}")
    ]
