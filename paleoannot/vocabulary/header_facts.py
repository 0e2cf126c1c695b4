"""What a header's qualifiers say about its quantity, and whether all of it can be written down."""

import re
from collections import defaultdict
from functools import cached_property

from paleoannot.locations import vocab_table
from paleoannot.names import UNITS
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.epochs import present_in, read_epoch
from paleoannot.vocabulary.header import Header
from paleoannot.vocabulary.header_pieces import Piece
from paleoannot.vocabulary.header_units import Units
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, certain, doubt, doubtful
from paleoannot.vocabulary.quantities import units_confirm, units_suit
from paleoannot.vocabulary.units import dimension

MATERIAL = "measurementMaterial"
INFERRED = "inferredMaterial"
STATISTIC = "summaryStatistic"

_ISOTOPE = re.compile(r"d\d+[A-Z][a-z]?|dD|deuterium ?[Ee]xcess")
_ELEMENT_RATIO = re.compile(r"[A-Z][a-z]?/[A-Z][a-z]?")
_ERRORS = ("error", "sigma", "vague sigma")
_SPREADS = (*_ERRORS, "side", "minus", "extreme", "level")
_TIMES = ("age", "age14C", "year")
_BOUND_OR_EXTREME = "a bound of the estimate, or an extreme in its own right?"


def is_isotope(name: str) -> bool:
    return bool(_ISOTOPE.fullmatch(name))


def is_sampled(term: str) -> bool:
    """Whether this is measured on a material that the header may name."""
    return bool(_ISOTOPE.fullmatch(term) or _ELEMENT_RATIO.fullmatch(term))


class Facts:
    def __init__(
        self,
        quantity: Match | None,
        main: Piece | None,
        pieces: list[Piece],
        units: Units,
        skipped: list[str],
        is_hyphenated: bool,
    ) -> None:
        self._quantity, self._main, self._pieces = quantity, main, pieces
        self._name = quantity.term if quantity else ""
        self._adds = dict(quantity.adds) if quantity else {}
        self._said: dict[str, list[str]] = defaultdict(list)  # By role.
        self._spread: list[Piece] = []
        self._unread: list[str] = []
        self._unwritten = list(skipped)  # Understood, perhaps, but with no field to go to.
        self._trouble = ""
        for piece in pieces:
            if piece is not main:
                self._take(piece)
        self._units = self._on_its_clock(units, skipped)
        self._take_units()
        if is_hyphenated and len(self._said["material"] + self._said["taxon"] + self._said["water"]) > 1:
            self._trouble = "it may be the difference between two materials"
            self._adds = {name: fact for name, fact in self._adds.items() if name not in (MATERIAL, INFERRED)}
        if any(piece.is_guess for piece in pieces):
            self._trouble = self._trouble or "it is shortened, or its words are run together"
        if self._unread or self._unwritten:
            self._trouble = self._trouble or f"it also says “{' '.join(self._unread + self._unwritten)}”"

    def _take(self, piece: Piece) -> None:
        role, value, name = piece.role, piece.value, self._name
        self._said[role].append(value)
        if piece.text in ("+", "-", "minus", "plus") and self._is_arithmetic(piece):
            self._unread.append(piece.text)
        elif role in _SPREADS and self._can_spread(piece):
            self._spread.append(piece)
        # A europium anomaly is a ratio to its neighbours, and no departure from a mean.
        elif role == "statistic" and not (value == "anomaly" and elements.is_element(name)):
            self._add(STATISTIC, value)
        elif role in ("material", "taxon", "variety") and (is_sampled(name) or not name):
            self._add(MATERIAL, value)
            if piece.taxon and not piece.taxon.is_listed:
                self._trouble = f"{value} may be no taxon"
        elif (role == "water" and is_isotope(name)) or (
            role == "place" and name in ("temperature", "salinity", "pH") and INFERRED not in self._adds
        ):
            self._add(INFERRED, value)
        elif role == "model" and name == "age":
            self._add("method", value)
        elif (role == "datum" and is_isotope(name)) or (value == "air" and name == "d15N"):
            self._add("datum", value.upper())
        elif role == "logarithm":
            self._add(STATISTIC, value)
            self._trouble = "a logarithm: the values are on another scale"
        elif role != "filler" and not (piece.text.lower() == "ratio" and "/" in name):
            (self._unwritten if piece.known else self._unread).append(piece.text)

    def _can_spread(self, piece: Piece) -> bool:
        """Not the `upper` of a sample's top, a note about an error, or the `old` of `old_depth`."""
        if piece.text.lower().startswith(("old", "young")):
            return self._name in ("", *_TIMES)
        return self._name != "notes" and (
            piece.role in _ERRORS or self._name not in ("depthTop", "depthBottom")
        )

    def _is_arithmetic(self, sign: Piece) -> bool:
        """As in `silt + clay`, and unlike `T+SD` or `error -`."""
        return sign is not self._pieces[-1] and not any(
            piece.role in (*_ERRORS, "level") for piece in self._pieces
        )

    def _add(self, name: str, value: str) -> None:
        known = self._adds.get(name, value)
        if known != value and name not in (MATERIAL, STATISTIC):
            self._trouble = self._trouble or f"it names both {known} and {value}"
        self._adds[name] = value if known == value else f"{known} {value}"

    def _on_its_clock(self, units: Units, remarks: list[str]) -> Units:
        """The rest of the header may say how years are counted: `Age [a] (b2k)`, `14C age (yr BP)`."""
        if units.likely_term == "year":
            epochs = (match.term for remark in remarks for match in read_epoch(remark) if match.safe)
            units = next((Units(units.written, None, term) for term in epochs), units)
        if units.likely_term in ("yr BP", "yr ka") and present_in(units.written) not in (None, 1950, 2000):
            return units._replace(likely_term="")  # Other tools take both to count from 1950.
        on_its_clock = {"yr BP": "yr 14C BP", "yr ka": "", **({} if self._spread else {"year": "yr 14C BP"})}
        if self._name == "age14C" and units.likely_term in on_its_clock:
            return units._replace(likely_term=on_its_clock[units.likely_term])
        return units

    def _take_units(self) -> None:
        written, match, likely = self._units
        if not match:
            self._trouble = self._trouble or (written and f"{written} is no plain spelling of any units")
            return
        # Elsewhere `m` or `cm` may be a word of another kind.
        fits = (units_confirm if dimension(match.term) == "length" else units_suit)(self._name, match.term)
        if self._name and not (fits and likely == match.term):
            self._trouble = self._trouble or f"{match.term} does not suit {self._name}"
        self._adds[UNITS] = match.term
        for name, value in match.adds.items():
            self._add(name, value)

    def _about_uncertainty(self) -> dict[str, str]:
        """LiPDverse names what an uncertainty belongs to as its material."""
        adds = dict(self._adds)
        if self._name and self._name not in vocab_table("roles")["roles"]["label"]:
            is_inferred = self._name in ("age", "year", *vocab_table("roles")["terms"]["reconstructed"])
            name = INFERRED if is_inferred else MATERIAL
            subject = self._main.text if self._main and "_" in self._name else self._name
            adds[name] = f"{adds.get(name, '')} {subject}".strip()
        if extreme := self._extreme:
            adds.setdefault(STATISTIC, extreme)
        return adds

    @property
    def _extreme(self) -> str:
        if [piece.role for piece in self._spread] != ["extreme"]:
            return ""
        return "maximum" if self._side == "High" else "minimum"

    @property
    def _side(self) -> str:
        sides = set()
        for piece in self._spread:
            side = re.sub(r"\d.*", "", piece.value)
            is_reversed = self._name == "year" and piece.text.lower().startswith(("old", "young"))
            sides.add({"High": "Low", "Low": "High"}[side] if is_reversed else side)
        return min(sides - {""}) if len(sides - {""}) == 1 else ""

    def _uncertainty(self) -> tuple[str, str]:
        """The term for these words about a spread, and what makes it a guess."""
        roles, side = [piece.role for piece in self._spread], self._side
        sigmas = {piece.value for piece in self._spread if piece.role == "sigma"}
        levels = {re.sub("High|Low", "", p.value) for p in self._spread if p.role == "level"} - {""}
        if "vague sigma" in roles and not sigmas and not levels:
            is_double = (
                any(piece.text.startswith("2") for piece in self._spread) or "2" in self._said["number"]
            )
            term = "uncertainty1s" if not is_double else "uncertainty2s"
            return (
                f"uncertainty{side}{'95' if is_double else '1s'}" if side else term,
                "it need not be a standard deviation",
            )
        if roles.count("error") > 1:
            return f"uncertainty{side}", "it may be the uncertainty of an uncertainty"
        if len(sigmas | levels) > 1 or (not side and {*roles} - {*_ERRORS, "level"}):
            return f"uncertainty{side}", "it names several bounds"
        if "level" in roles:
            width = min(levels, default="")
            term = "uncertainty2s" if width == "95" and not side else f"uncertainty{side}{width}"
            return (
                term if term != "uncertainty90" else "uncertainty",
                "a percentile or the width of an interval?",
            )
        if sigmas == {"2"} and side:
            return f"uncertainty{side}95", "two sigma is near 95%, and no term says it exactly"
        term = f"uncertainty{side}{min(sigmas)}s" if sigmas else f"uncertainty{side}"
        if "minus" in roles or "vague sigma" in roles:
            return (
                term,
                "a minus sign or a hyphen?" if "minus" in roles else "it need not be a standard deviation",
            )
        if {*roles} == {"side"} or ("extreme" in roles and self._name != "age"):
            return term, _BOUND_OR_EXTREME
        return term, ""

    @cached_property
    def matches(self) -> list[Match]:
        quantity = self._quantity
        trouble = self._trouble or (quantity.reason if quantity else "")
        known = sum(len(piece.text) for piece in self._pieces if piece.known) + len(self._units.written)
        score = 0.45 + 0.47 * known / max(1, known + 2 * sum(map(len, self._unread)))
        if self._spread:
            (term, unclear), adds, side = self._uncertainty(), self._about_uncertainty(), self._side
            trouble = trouble or unclear
            near = (f"uncertainty{side}", f"uncertainty{side}1s", f"uncertainty{side}95", "uncertainty")
            return [
                doubtful(term, trouble, score, adds) if trouble else certain(term, adds),
                *(doubtful(each, "another kind of uncertainty", 0.6) for each in near),
                *([doubt(quantity, "it looks like an uncertainty of this", 0.62)] if quantity else ()),
            ]
        if not quantity:
            return []
        if not trouble:
            return [certain(quantity.term, self._adds, quantity.via)]
        other_meanings = (
            doubt(match, trouble, score - 0.1) for match in (self._main.quantities if self._main else ())
        )
        found = [doubtful(quantity.term, trouble, score, self._adds, quantity.via), *other_meanings]
        if self._main and self._main.taxon and self._main.taxon.group:
            found.append(
                doubtful(self._main.taxon.group, "one taxon, and it does not say what was measured", 0.8)
            )
        return found

    def header(self, lexicon: Lexicon) -> Header:
        said, main, name, units = self._said, self._main, self._name, self._units
        roles = {piece.role for piece in self._spread}
        # Tmax is a quantity in its own right, and so is `upper silt`. Ages have no such extremes.
        is_spread = bool(roles - {"extreme", "side", "minus"}) or (
            bool(roles) and (name in _TIMES or not (self._unread or (name and "extreme" in roles)))
        )
        term = self._uncertainty()[0] if is_spread else name
        facts = dict(self._adds)
        if self._extreme:
            facts[STATISTIC] = f"{facts.get(STATISTIC, '')} {self._extreme}".strip()
        named = main if main and main.taxon else next((each for each in self._pieces if each.taxon), None)
        species = " ".join([named.value, *said["variety"]]) if named else ""
        is_abundance = bool(named) and named is main
        if named and named.taxon and named.taxon.has_species and is_sampled(name) and len(said["taxon"]) == 1:
            facts["sensorSpecies"] = species
        if (
            name in _TIMES
            and units.likely_term != "yr b2k"
            and (present := present_in(units.written)) not in (None, 1950)
        ):
            facts["datum"] = str(present)
        facts.pop(UNITS, None)
        statistics = self._adds.get(STATISTIC, "")
        treatment = " ".join(dict.fromkeys(said["treatment"]))
        is_error = not self._side and bool(roles & {*_ERRORS, "level"})
        is_exact = self.matches and self.matches[0].safe and self.matches[0].term == term
        return Header(
            term=term if term in lexicon.terms else "",
            quantity=species if is_abundance else name,
            fit="" if not term else "exact" if is_exact else "part" if self._unread else "whole",
            meanings=tuple(dict.fromkeys(match.term for match in main.quantities)) if main else (),
            taxon=species,
            taxon_group=named.taxon.group if named and named.taxon else "",
            material=" ".join(said["material"] + said["vague material"]),
            place=self._adds.get(INFERRED, "") or " ".join(said["place"] + said["water"]),
            statistic=f"{statistics} {self._extreme}".strip(),
            season=next(iter(said["season"]), "Annual" if "annual" in statistics else ""),
            method=" ".join(said["model"] + said["method"]),
            treatment=treatment,
            spread="" if not is_spread else "error" if is_error or "error" in roles else "bound",
            side="High" if self._side == "High" else "Low" if self._side else "",
            units=units.written,
            units_term=units.match.term if units.match else "",
            likely_units=units.likely_term,
            datum=facts.get("datum", "") or " ".join(said["datum"]),
            ratio=elements.ratio(re.sub(r"\d", "", name)) or () if "/" in name else (),
            unread=tuple(self._unread),
            facts=facts,
        )
