"""Chemical elements and their ratios, where the symbol and the order are the meaning."""

import re
from collections.abc import Collection

from paleoannot.vocabulary.matches import Match, certain, doubtful
from paleoannot.vocabulary.spelling import key

_TABLE = """
H hydrogen Li lithium Be beryllium B boron C carbon N nitrogen O oxygen F fluorine Na sodium Mg magnesium
Al aluminum Si silicon P phosphorus S sulfur Cl chlorine Ar argon K potassium Ca calcium Sc scandium
Ti titanium V vanadium Cr chromium Mn manganese Fe iron Co cobalt Ni nickel Cu copper Zn zinc Ga gallium
Ge germanium As arsenic Se selenium Br bromine Rb rubidium Sr strontium Y yttrium Zr zirconium Nb niobium
Mo molybdenum Ag silver Cd cadmium Sn tin Sb antimony I iodine Cs cesium Ba barium La lanthanum Ce cerium
Pr praseodymium Nd neodymium Sm samarium Eu europium Gd gadolinium Tb terbium Dy dysprosium Ho holmium
Er erbium Tm thulium Yb ytterbium Lu lutetium Hf hafnium Ta tantalum W tungsten Re rhenium Hg mercury
Tl thallium Pb lead Bi bismuth Ra radium Th thorium Pa protactinium U uranium
""".split()  # noqa: SIM905
NAMES = dict(zip(_TABLE[::2], _TABLE[1::2], strict=True))
_SYMBOLS = {spelling.lower(): symbol for symbol, name in NAMES.items() for spelling in (symbol, name)}
# In a paleoclimate table these are as often precipitation, salinity, a count, a year, the Common Era...
_TWO_FACED = frozenset(["P", "S", "N", "Y", "H", "O", "I", "W", "Ce", "Pr", "Tm", "Er", "Tb", "Ta", "Se"])

_SEPARATED = re.compile(r"([A-Za-z]+)(?: ?[/:_-] ?| to | )([A-Za-z]+)")
_JOINED = re.compile(r"([A-Z][a-z]?)([A-Z][a-z])|([A-Z][a-z])([A-Z])|([A-Za-z]{2})([A-Za-z]{2})")


def element(text: str, terms: Collection[str]) -> Match | None:
    """The term for an element's symbol, in its own case, or for its name."""
    symbol = text if text in NAMES else _SYMBOLS.get(key(text), "") if len(text) > 2 else ""
    if not symbol:
        return None
    term = next((term for term in (NAMES[symbol], NAMES[symbol].title(), symbol) if term in terms), None)
    if term and text in _TWO_FACED:
        return doubtful(term, f"{text} has other meanings too", 0.9)
    return certain(term) if term else None


def ratio(text: str) -> tuple[str, str] | None:
    """The symbols above and below the line, from `Mg/Ca`, `mg_ca`, `mgca` or `magnesium:calcium`."""
    found = _SEPARATED.fullmatch(text) or _JOINED.fullmatch(text)
    if not found:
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
