"""Reading a column header as a quantity with qualifiers. It is safe only if every piece is accounted for."""

import re
from collections.abc import Callable
from functools import lru_cache

from paleoannot.names import UNITS
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.header_facts import Facts, is_sampled, uncertainty_term
from paleoannot.vocabulary.header_pieces import Piece, split
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, best_first, certain, doubt, doubtful
from paleoannot.vocabulary.qualifiers import qualifier
from paleoannot.vocabulary.units import dimension

_TRAILING_BRACKETS = re.compile(r"(.+?)[ _,]*(?:\(([^()]+)\)|\[([^\[\]]+)\])")
# Without brackets, only units that cannot be taken for another word: not g, mg, SI or count.
_BARE_UNITS = re.compile(r"[cmu]?m|yr .*|percent|permil|pp[mb]|degC|cps|practical .*|.+/.+")
# Terms that serve as ordinary words in other headers, so that a neighbour is more likely the subject.
_WEAK = frozenset(
    [
        "composite",
        "concentration",
        "core",
        "count",
        "index",
        "percent",
        "sampleID",
        "section",
        "site",
        "material",
    ]
)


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
        units = None
        if bracketed := _TRAILING_BRACKETS.fullmatch(text):
            units = self._read_units((bracketed[2] or bracketed[3]).strip())
            text = bracketed[1] if units else text
        pieces = split(text, self._identify)
        return [match for match in self._interpret(pieces, units) if match.term in self._lexicon.terms]

    def _alone(self, text: str) -> list[Match]:
        """A quantity with nothing said about it."""
        terms = self._lexicon.terms
        if element := elements.element(text, terms):
            return [element]
        return self._lexicon.respelled(text) or elements.read_ratio(text, terms)

    def _piece(self, text: str, at_an_end: bool) -> Piece:
        found = self._lexicon.listed(text) or self._alone(text)
        quantity = found[0] if found and "ncertainty" not in found[0].term else None
        if quantity and not quantity.safe and len(text) < 3 and text not in elements.NAMES:
            quantity = None
        units = self._read_units(text) if at_an_end or text in "%‰" else None
        return Piece(
            text, quantity, qualifier(text), units if units and _BARE_UNITS.fullmatch(units.term) else None
        )

    def _interpret(self, pieces: list[Piece], units: Match | None) -> list[Match]:
        subjects = sorted((piece for piece in pieces if piece.quantity), key=_prominence)
        subject = subjects[0] if subjects else None
        # `error_high` has no subject, and neither has `mean_error`.
        others = [piece for piece in pieces if piece is not subject]
        quantity = subject.quantity if subject else None
        facts = Facts(quantity)
        if units:
            facts.take_units(units, bracketed=True)
        for piece in others:
            facts.take(piece)
        if subject and quantity and not quantity.safe and facts.is_share:
            quantity = self._as_element(subject.text) or quantity
        trouble = facts.trouble or (quantity.reason if quantity else "")

        found = []
        if facts.spread:
            term, unclear = uncertainty_term(facts.spread, quantity.term if quantity else "")
            found.append(self._verdict(term, facts.about_uncertainty(), trouble or unclear, facts, ""))
            found += [doubt(certain(near), "another kind of uncertainty", 0.6) for near in _near(term)]
            if quantity:
                found.append(doubt(quantity, "it looks like an uncertainty of this", 0.62))
        elif quantity:
            found.append(self._verdict(quantity.term, facts.about_quantity(), trouble, facts, quantity.via))
        for rank, piece in enumerate(subjects[1:]):
            if piece.quantity and len(piece.text) > 1:
                found.append(doubt(piece.quantity, "it is only part of the text", 0.58 - rank / 100))
        return best_first(found)

    def _as_element(self, text: str) -> Match | None:
        """`P` could be precipitation, but `P (%)` is phosphorus."""
        name = elements.NAMES.get(text, "")
        return elements.element(name, self._lexicon.terms) if name else None

    @staticmethod
    def _verdict(term: str, adds: dict[str, str], trouble: str, facts: Facts, via: str) -> Match:
        if not trouble:
            return certain(term, adds, via)
        if UNITS in adds and not dimension(adds[UNITS]):
            del adds[UNITS]
        return doubtful(term, trouble, 0.45 + 0.47 * facts.understood, adds, via)


def _prominence(piece: Piece) -> tuple[bool, ...]:
    """Which of several quantities the header is about; the first wins a tie."""
    assert piece.quantity
    term = piece.quantity.term
    short = len(piece.text) < 3 and not is_sampled(term)
    return bool(piece.qualifier or piece.units), short, term in _WEAK, not piece.quantity.safe


def _near(term: str) -> list[str]:
    side = next((side for side in ("High", "Low") if side in term), "")
    return [f"uncertainty{side}", f"uncertainty{side}1s", f"uncertainty{side}95", "uncertainty"]
