"""Reading a column header as a quantity with qualifiers. It is safe only if every piece is accounted for."""

import re
from collections.abc import Callable
from functools import lru_cache

from paleoannot.names import UNITS
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.header_facts import MATERIAL, Facts, is_sampled, uncertainty_term
from paleoannot.vocabulary.header_pieces import Piece, split
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, best_first, certain, doubt, doubtful
from paleoannot.vocabulary.qualifiers import is_foraminifer, qualifier
from paleoannot.vocabulary.units import dimension

_TRAILING_BRACKETS = re.compile(r"(.+?)[ _,]*(?:\(([^()]+)\)|\[([^\[\]]+)\])")
_ION = re.compile(r"(Na|K|Mg|Ca|Cl|F|Br|NH4|NO3|SO4) ?\^?\d?[+-]+")
# Without brackets, only units that cannot be taken for another word: not g, mg, SI or count.
_BARE_UNITS = re.compile(r"[cmu]?m|yr .*|percent|permil|pp[mb]|degC|cps|peak area|practical .*|.+/.+")
# Terms that are ordinary words in other headers: `Pinus count` is about Pinus.
_WEAK = re.compile("composite|concentration|core|count|index|percent|sampleID|section|site|material")
# `Mg/Ca SST` is a temperature and `SST notes` are notes: the other quantity only says of what.
_LEADING = {"notes": 0, "temperature": 1, "salinity": 1}


class HeaderReader:
    def __init__(self, lexicon: Lexicon, read_units: Callable[[str], Match | None]) -> None:
        self._lexicon = lexicon
        self._read_units = read_units
        self._identify = lru_cache(maxsize=16384)(self._piece)

    def forget(self) -> None:
        """Call when the lexicon has grown."""
        self._identify.cache_clear()

    def __call__(self, text: str) -> list[Match]:
        if found := self._alone(text):
            return found
        if (charged := _ION.fullmatch(text)) and (found := self._lexicon.listed(charged[1])):
            return [doubt(match, "the sign may be an ion's charge") for match in found]
        if is_foraminifer(text) and "foraminifera" in self._lexicon.terms:
            return [doubtful("foraminifera", "one species, and it does not say what was measured", 0.9)]
        units = None
        if bracketed := _TRAILING_BRACKETS.fullmatch(text):
            units = self._read_units((bracketed[2] or bracketed[3]).strip())
            text = bracketed[1] if units else text
        pieces = split(text, self._identify)
        hyphenated = text.count("-") > sum(piece.text.count("-") for piece in pieces)
        found = self._interpret(pieces, units, hyphenated)
        return [match for match in found if match.term in self._lexicon.terms]

    def _alone(self, text: str) -> list[Match]:
        """A quantity with nothing said about it."""
        terms = self._lexicon.terms
        if element := elements.element(text, terms):
            return [element]
        return self._lexicon.respelled(text) or elements.read_ratio(text, terms)

    def _piece(self, text: str, at_an_end: bool) -> Piece:
        found = self._lexicon.listed(text) or self._alone(text)
        quantity = found[0] if found and _is_quantity(found[0], text) else None
        units = self._read_units(text) if at_an_end or text in "%‰" else None
        bare = units if units and _BARE_UNITS.fullmatch(units.term) else None
        return Piece(text, quantity, qualifier(text), bare)

    def _interpret(self, pieces: list[Piece], units: Match | None, hyphenated: bool) -> list[Match]:
        subjects = sorted((piece for piece in pieces if piece.quantity), key=_prominence)
        subject = subjects[0] if subjects else None
        quantity = subject.quantity if subject else _implied_by_units(pieces)
        facts = Facts(quantity, hyphenated)
        if units:
            facts.take_units(units, bracketed=True)
        for piece in pieces:
            if piece is not subject:
                facts.take(piece)
        if subject and facts.is_share and subject.text in elements.NAMES:
            # `P` could be precipitation, but `P (%)` is phosphorus.
            quantity = elements.element(elements.NAMES[subject.text], self._lexicon.terms) or quantity
        if quantity and _WEAK.fullmatch(quantity.term) and len(pieces) > 1:
            quantity = doubt(quantity, "it is only part of the text")

        found = _readings(quantity, facts)
        for rank, piece in enumerate(subjects[1:]):
            if piece.quantity and len(piece.text) > 1:
                found.append(doubt(piece.quantity, "it is only part of the text", 0.58 - rank / 100))
        return best_first(found)


def _is_quantity(match: Match, text: str) -> bool:
    """Listed headers that are themselves made of pieces are better read piece by piece."""
    if "ncertainty" in match.term or MATERIAL in match.adds or UNITS in match.adds:
        return False
    return match.safe or len(text) > 2 or text in elements.NAMES


def _time_term(units: str) -> str:
    return "age14C" if "14C" in units else {"age": "age", "calendar year": "year"}.get(dimension(units), "")


def _implied_by_units(pieces: list[Piece]) -> Match | None:
    """A column headed `cal yr BP` holds ages. One headed `CE` may hold a coefficient of efficiency."""
    for piece in pieces:
        if piece.units and (term := _time_term(piece.units.term)):
            return certain(term) if len(piece.text) > 3 else doubtful(term, "it names only units", 0.9)
    return None


def _readings(quantity: Match | None, facts: Facts) -> list[Match]:
    trouble = facts.trouble or (quantity.reason if quantity else "")
    score = 0.45 + 0.47 * facts.understood
    if facts.spread:
        term, unclear = uncertainty_term(facts.spread, quantity.term if quantity else "")
        adds = facts.about_uncertainty()
        found = [
            doubtful(term, trouble or unclear, score, adds) if trouble or unclear else certain(term, adds)
        ]
        side = next((side for side in ("High", "Low") if side in term), "")
        for near in (f"uncertainty{side}", f"uncertainty{side}1s", f"uncertainty{side}95", "uncertainty"):
            found.append(doubtful(near, "another kind of uncertainty", 0.6))
        return [*found, doubt(quantity, "it looks like an uncertainty of this", 0.62)] if quantity else found
    if not quantity:
        return []
    adds = facts.about_quantity()
    if not trouble:
        return [certain(quantity.term, adds, quantity.via)]
    found = [doubtful(quantity.term, trouble, score, adds, quantity.via)]
    # `age (AD)` is a year, and `year (BP)` an age.
    if quantity.term in ("age", "year") and (fitting := _time_term(adds.get(UNITS, ""))):
        found.append(doubtful(fitting, f"its units are {adds[UNITS]}", score + 0.01, adds))
    return found


def _prominence(piece: Piece) -> tuple[int, ...]:
    """Which of several quantities the header is about; the first wins a tie."""
    assert piece.quantity
    term = piece.quantity.term
    short = len(piece.text) < 3 and not is_sampled(term)
    weak = bool(_WEAK.fullmatch(term))
    return bool(piece.qualifier or piece.units), short, weak, not piece.quantity.safe, _LEADING.get(term, 2)
