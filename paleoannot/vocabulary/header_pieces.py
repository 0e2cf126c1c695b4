"""Cutting a header such as `d2HleafwaxC29err` into the pieces that mean something."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from paleoannot import names
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, doubtful
from paleoannot.vocabulary.qualifiers import expansion, qualifier, quantities_spelled
from paleoannot.vocabulary.taxa import Taxon, listed_words, taxon

_CUT = re.compile(
    r"(?<![A-Za-z0-9])|(?![A-Za-z0-9])"  # beside a separator or a sign
    r"|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"  # camelCase
    r"|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])"
    r"|(?<=[A-Z0-9d][A-Z])(?=[a-z])|(?<=1[38][oc])|(?<=2h)"  # d18O|sw, dD|wax, but not T|err
    r"|(?<=[TP])(?=an+om|mean|avg|min|max)"
    r"|(?<=[a-z0-9][a-z0-9][a-z])(?=(?:anom(?:aly)?|err(?:or)?|uncertainty|mean|sd|sw|wax|carb|org)(?![a-z]))"
    r"|(?<=[a-z])(?=d18[Oo]|d13[Cc]|d2[Hh])|(?<=[DH])(?=C\d\d)|(?<=age)(?=copRa|lin[IR]|clam)"
)
_SEPARATORS = frozenset(' _.,;:()[]{}*?"')
_MINUS_SIGMAS = re.compile(r"(?i)-[12] ?(?:s[de]?\b|sig|std)")  # The 2 counts sigmas, and is no -2.
_MOST_CUTS = 9
_ALIKE = 0.87  # One slip in eight letters.
_SHORT_ENDINGS = ("id", "no", "sd", "se", "lo", "hi", "up")
_ION = re.compile(r"(Na|K|Mg|Ca|Cl|F|Br|NH4|NO3|SO4) ?\^?\d?[+-]+")
_ANIONS = {"Cl": "chloride", "F": "fluoride", "Br": "bromide"}
_USUAL = "that is its usual meaning, but no listed spelling"


class Piece(NamedTuple):
    """Part of a header. It may be a quantity, a qualifier, both or neither."""

    text: str
    quantities: tuple[Match, ...] = ()  # The usual meaning first. They need not be terms.
    role: str = ""
    value: str = ""
    taxon: Taxon | None = None
    is_guess: bool = False  # Cut out of a longer word, or spelt out from an abbreviation.

    @property
    def name(self) -> str:
        return self.quantities[0].term if self.quantities else ""

    @property
    def known(self) -> bool:
        return bool(self.quantities or self.role)

    @property
    def cost(self) -> float:
        """Less than an unknown letter. A guess must not swallow what could be read exactly."""
        if self.taxon and not self.taxon.is_listed:
            return 0.19
        if self.role or not self.quantities or self.quantities[0].kind == "same":
            return 0.1
        return 0.15


class Splitter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.identify = lru_cache(maxsize=32768)(self._identify)
        self._is_plain_word = lru_cache(maxsize=8192)(self._plain_word)

    def __call__(self, text: str) -> list[Piece]:
        """The reading that leaves the fewest characters unknown, and then has the fewest pieces."""
        cuts = [found.start() for found in _CUT.finditer(text)]
        best: dict[int, tuple[float, list[Piece]]] = {len(text): (0, [])}
        for index in range(len(cuts) - 2, -1, -1):
            start, following = cuts[index], cuts[index + 1]
            cost, rest = best[following]
            if _is_separator(text, start):
                best[start] = cost, rest
                continue
            word = text[start:following]
            unglued = (self._unglued(word) or self._made_out(word)) if len(word) > 4 else []
            best[start] = (
                (cost + sum(0.3 if each.known else len(each.text) for each in unglued), [*unglued, *rest])
                if unglued
                else (cost + len(word) + 0.1, [Piece(word), *rest])
            )
            for end in cuts[index + 1 : index + 1 + _MOST_CUTS]:
                if text[end - 1] in " _.,;:([":
                    continue
                if text[start] == "-" and _MINUS_SIGMAS.match(text, start) and end > following:
                    break
                piece = self.identify(text[start:end])
                if piece.known and (cost := best[end][0] + piece.cost) <= best[start][0]:
                    # The 2s of temp2s need not be two sigma.
                    is_guess = (
                        piece.role == "sigma"
                        and len(piece.text) == 2
                        and text[start - 1 : start].islower()
                        and piece.text[0].isdigit()
                    )
                    best[start] = cost, [piece._replace(is_guess=True) if is_guess else piece, *best[end][1]]
        return [each for piece in best[0][1] for each in self._expanded(piece)]

    def _expanded(self, piece: Piece) -> list[Piece]:
        if piece.role != "abbreviation":
            return [piece]
        return [each._replace(is_guess=True) for each in self(piece.value)]

    def _unglued(self, word: str, most: int = 4) -> list[Piece]:
        """Words that were written with nothing between them, as in `calibratedage`."""
        if (whole := self.identify(word)).known:
            return [whole._replace(is_guess=True)]
        for cut in range(len(word) - 2, 2, -1) if most > 1 and len(word) < 32 and word.isalpha() else ():
            rest = self._unglued(word[cut:], most - 1) if (first := self.identify(word[:cut])).known else []
            if rest and (len(rest[0].text) > 2 or rest[0].text.lower() in _SHORT_ENDINGS):
                return [first._replace(is_guess=True), *rest]
        return []

    def _made_out(self, word: str) -> list[Piece]:
        """A slip, as in `ucertainty`, or a common word with an unknown tail, as in `tempdekens`."""
        table, lowered = vocab_table("headings"), word.lower()
        alike = [
            each for each in table["misspelt"] if abs(len(each) - len(word)) < 2 and each[0] == lowered[0]
        ]
        if close := get_close_matches(lowered, alike, 1, _ALIKE):
            return [self.identify(close[0])._replace(is_guess=True)]
        if stem := re.match(table["stems"], lowered):
            return [self.identify(stem[0])._replace(is_guess=True), Piece(word[stem.end() :])]
        return []

    def _identify(self, text: str) -> Piece:
        found, said = self._quantities(text), qualifier(text)
        if not (found and found[0].safe) and (phrase := expansion(text)):
            return (
                Piece(text, (), "abbreviation", phrase)
                if not said or text.isupper()
                else Piece(text, (), *said)
            )
        if said:
            return Piece(text, found, *said)
        about = self._lexicon.terms.get(found[0].term) if found else None
        is_listed_taxon = about and about.taxon and found[0].term not in listed_words("not_abundances")
        named = taxon(text, self._is_plain_word)
        if named or (is_listed_taxon and "/" not in text):
            return Piece(
                text,
                found,
                "taxon",
                " ".join(text.replace("_", " ").split()),
                named or Taxon("", False, False),
            )
        return Piece(text, found)

    def _plain_word(self, word: str) -> bool:
        listed = self._lexicon.respelled(word)
        is_term = listed and listed[0].safe and not self._lexicon.terms[listed[0].term].taxon
        return bool(is_term or qualifier(word) or quantities_spelled(word) or expansion(word))

    def _quantities(self, text: str) -> tuple[Match, ...]:
        terms = self._lexicon.terms
        element = elements.element(text, terms)
        listed = self._lexicon.listed(text) or ([element] if element else self._lexicon.respelled(text))
        # Listed headers that are themselves made of pieces are better read piece by piece.
        found = [
            match
            for match in listed[:1]
            if match.safe
            and "ncertainty" not in match.term
            and not {"measurementMaterial", names.UNITS} & {*match.adds}
        ]
        guessed = [*quantities_spelled(text), *([element.term] if element else ())]
        if not found and not guessed:
            if (pair := elements.ratio(text)) and "/".join(pair) in terms:
                return tuple(elements.read_ratio(text, terms))
            guessed = self._chemical(text)
        return (*found, *(doubtful(name, _USUAL, 0.9) for name in guessed))

    def _chemical(self, text: str) -> list[str]:
        """An ion, an element in any letter case, or a ratio that has no term."""
        if ion := _ION.fullmatch(text):
            return [_ANIONS.get(ion[1]) or self.identify(ion[1]).name]
        if symbol := elements.symbol_in_any_case(text):
            match = elements.element(elements.NAMES[symbol], self._lexicon.terms)
            return [match.term if match else elements.NAMES[symbol]]
        if written := elements.likely_ratio(text):
            return [written]
        above, _, below = (part.strip(" _") for part in text.partition("/"))
        if not above or not below or "/" in below:
            return []
        sides = self.identify(above), self.identify(below)
        is_ratio = all((side.quantities or side.taxon) and side.role != "aside" for side in sides)
        return [f"{above}/{below}"] if is_ratio else []


def _is_separator(text: str, place: int) -> bool:
    """A hyphen joins words, but before a number or a spread, or at either end, it may be a minus."""
    if text[place] != "-":
        return text[place] in _SEPARATORS
    after = text[place + 1 :].lstrip()
    return (
        place > 0 and after[:1].isalpha() and not after.lower().startswith(("sd", "std", "sig", "err", "unc"))
    )
