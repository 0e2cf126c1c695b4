"""The one parser of headers. It finds the units, cuts the rest into pieces, and picks what they are about."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from paleoannot.locations import vocab_table
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.header import Header
from paleoannot.vocabulary.header_facts import Facts, is_isotope, is_sampled
from paleoannot.vocabulary.header_pieces import Piece, Splitter
from paleoannot.vocabulary.header_units import Units, UnitsFinder
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matches import Match, best_first, certain, doubt, doubtful
from paleoannot.vocabulary.qualifiers import CHAIN, season
from paleoannot.vocabulary.quantities import units_suit
from paleoannot.vocabulary.spelling import LONGEST, clean
from paleoannot.vocabulary.units import dimension

_WEAK = frozenset(vocab_table("headings")["weak"].split())
# At the end they say what the column is: `TEX86 source` holds references.
_LABELS = ("reference", "method", "name", "flag", "type", "sampleID", "ageType")
# `Mg/Ca SST` is a temperature: the other quantity only says from what.
_INFERRED = ("temperature", "deltaTemperature", "salinity", "pH")
_TIMES = ("age", "year", "age14C")
_ENDS = dict.fromkeys(("up", "upper", "min"), "Top") | dict.fromkeys(
    ("lower", "low", "down", "max"), "Bottom"
)
_LONGEST_REMARK = 48
_FOOTNOTE = re.compile("[ᵃᵇᶜᵈᵉᶠᵍʰ†‡]")
_ACCENT = re.compile("[\u0300-\u036f]")
_NAMELESS = re.compile(r"[Cc]olumn [A-Z]{1,3}")


class HeaderParser:
    def __init__(self, lexicon: Lexicon, understand_units: Callable[[str], list[Match]]) -> None:
        self._lexicon = lexicon
        self._split = Splitter(lexicon)
        self._part = UnitsFinder(
            understand_units, lambda text: any(piece.name for piece in self._split(text))
        )
        self.parse = lru_cache(maxsize=16384)(self._parse)

    def forget(self) -> None:
        """Call when the lexicon has grown."""
        self.parse.cache_clear()
        self._split.identify.cache_clear()

    def matches(self, text: str) -> list[Match]:
        """The terms that the text may stand for. One is safe only if every piece can be written down."""
        terms = self._lexicon.terms
        element = elements.element(text, terms)
        whole = [element] if element else self._lexicon.respelled(text) or elements.read_ratio(text, terms)
        return whole or [match for match in self.parse(text).matches if match.term in terms]

    def _parse(self, text: str) -> Header:
        text = " ".join(text[:LONGEST].split())
        rest, units, remarks = self._part(text)
        pieces = [] if _NAMELESS.fullmatch(rest) else self._split(_plain(rest))
        pieces = _without_strays(pieces, units)
        aside, skipped = self._remarks(remarks, after_taxon=bool(pieces and pieces[-1].taxon))
        main = _main(pieces, units) or _main(aside if all(piece.known for piece in pieces) else [], units)
        quantity = self._refined(main, [*pieces, *aside], units) or _implied(pieces, units, self._lexicon)
        is_hyphenated = rest.count("-") > sum(piece.text.count("-") for piece in pieces)
        facts = Facts(quantity, main, [*pieces, *aside], units, skipped, is_hyphenated)
        others = [piece.quantities[0] for piece in (*pieces, *aside) if piece.name and piece is not main]
        partly = [doubt(match, "it is only part of the text", 0.58) for match in others]
        return facts.header(self._lexicon)._replace(
            subject=rest.strip(" _,;:") or text,
            remarks="; ".join(remarks),
            others=tuple(dict.fromkeys(match.term for match in others if match.term not in _WEAK)),
            matches=tuple(best_first([*facts.matches, *partly])),
        )

    def _remarks(self, remarks: list[str], after_taxon: bool) -> tuple[list[Piece], list[str]]:
        """The pieces that bear on the header, and the remarks in prose, which are about other things."""
        pieces, skipped = [], []
        for remark in remarks:
            if "-" in remark and (months := season(remark)):
                pieces.append(Piece(remark, (), *months))
            elif after_taxon and self._split.identify(f"ruber {remark}").taxon:
                pieces.append(Piece(remark, (), "variety", f"({remark})"))
            else:
                found = self._split(clean(remark[:_LONGEST_REMARK]))
                is_short = len(found) < 4 and all(piece.known for piece in found)
                pieces += [
                    piece
                    for piece in found
                    if is_short or (len(piece.text) > 2 and not piece.role)
                    if piece.known
                ]
                skipped += [] if is_short else [remark]
        return pieces, skipped

    def _refined(self, main: Piece | None, pieces: list[Piece], units: Units) -> Match | None:
        """The main piece's quantity, or the one that the other pieces make of it."""
        if not main:
            return None
        if not main.quantities:
            return doubtful(main.value, "it does not say what was measured", 0.9)
        suited = (m for m in main.quantities if units_suit(m.term, units.likely_term))
        match = next(suited, main.quantities[0])
        if main.text in elements.NAMES and dimension(units.likely_term) == "fraction":
            # `P` could be precipitation, but `P (%)` is phosphorus.
            match = elements.element(elements.NAMES[main.text], self._lexicon.terms) or match
        name, said = match.term, {piece.value for piece in pieces if piece is not main}
        before = [piece for piece in pieces[: pieces.index(main)] if not piece.is_guess][-1:]
        if name.endswith(" range") and any(piece.role in ("side", "extreme", "end") for piece in pieces):
            name = name.removesuffix(" range")
        # Written out, the delta of `delta deuterium` is the small one.
        if before and before[0].role == "delta" and (before[0].text == "∆" or not is_isotope(name)):
            name = {"temperature": "deltaTemperature", "relativeHumidity": "deltaRelativeHumidity"}.get(
                name, f"Δ{name.removeprefix('d') if name[1:2].isdigit() and main.text[0].isdigit() else name}"
            )
        elif name in ("depth", "depthTop", "depthBottom"):
            name = _end_of_sample([piece for piece in pieces if piece is not main]) or name
        elif name in _TIMES:
            is_radiocarbon = "uncalibrated" in said or any(piece.name == "age14C" for piece in pieces)
            name = _time_term(units.likely_term) or name
            if "calibrated" in said and (name != "year" or main.text.lower() in ("yr", "yrs")):
                name = "age"
            elif is_radiocarbon and not units.written.lower().startswith("cal"):
                name = "age14C"
        elif name == "count" and any(
            piece.name in ("sampleID", "core", *_INFERRED) or piece.text == "trees" for piece in pieces
        ):
            name = "sampleCount"
        return match if name == match.term else doubtful(name, f"the rest of it makes it {name}", 0.9)


def _plain(text: str) -> str:
    """Without footnote marks and accents."""
    if text.isascii():
        return clean(text)
    return _ACCENT.sub("", unicodedata.normalize("NFD", clean(_FOOTNOTE.sub("", text))))


def _without_strays(pieces: list[Piece], units: Units) -> list[Piece]:
    """Among unknown words, the B of `C20A3B` is no boron. And `UP10` is no upper bound."""
    is_code = not units.written and not all(piece.known for piece in pieces)

    def is_stray(place: int, piece: Piece) -> bool:
        if len(piece.text) < 3 and piece.name and all(elements.is_element(m.term) for m in piece.quantities):
            return piece.role == "method" or (is_code and (place > 0 or len(piece.text) < 2))
        return piece.role == "side" and [each.role for each in pieces] == ["side", "number"]

    return [
        Piece(piece.text, (), *((piece.role, piece.value) if piece.name else ()))
        if is_stray(place, piece)
        else piece
        for place, piece in enumerate(pieces)
    ]


def _end_of_sample(qualifiers: list[Piece]) -> str:
    """depthTop or depthBottom. Beside a word for an error, `upper` is that error's side."""
    is_error = any(piece.role in ("error", "sigma", "level") for piece in qualifiers)
    ends = {piece.value for piece in qualifiers if piece.role == "end"}
    if not is_error:
        ends |= {_ENDS[word] for piece in qualifiers if (word := piece.text.lower()) in _ENDS}
    return f"depth{ends.pop()}" if len(ends) == 1 else ""


def _time_term(units: str) -> str:
    return "age14C" if "14C" in units else {"age": "age", "calendar year": "year"}.get(dimension(units), "")


def _implied(pieces: list[Piece], units: Units, lexicon: Lexicon) -> Match | None:
    """`cal yr BP` heads ages, `cm` depths, and `C28 FAME` an acid."""
    if term := _time_term(units.likely_term):
        return certain(term) if len(units.written) > 3 else doubtful(term, "it names only units", 0.9)
    if dimension(units.likely_term) == "length" and not pieces:
        return doubtful("depth", "it names only units", 0.8)
    if units.likely_term == "phi" or (
        units.likely_term == "um" and {p.role for p in pieces} == {"statistic"}
    ):
        return doubtful("grainSize", "it names only units", 0.8)
    if units.likely_term == "degC":
        return doubtful("temperature", "it names only units", 0.8)
    chain = next(filter(None, (CHAIN.fullmatch(piece.text) for piece in pieces)), None)
    is_acid = any(re.search("(?i)acid|fame|^fa$", piece.text) for piece in pieces)
    if chain and not is_acid and chain[0].lower().startswith("n"):
        return doubtful("n-alkane", "it does not say what was measured", 0.9)
    if chain and is_acid and (term := f"C{chain[1]}n-alkanoicAcid") in lexicon.terms:
        return doubtful(term, "it does not say what was measured", 0.9)
    return None


def _main(pieces: list[Piece], units: Units) -> Piece | None:
    """Which of several quantities the header is about. The first wins a tie."""

    def rank(place: int) -> tuple[bool, int]:
        piece = pieces[place]
        name, text = piece.name, piece.text
        is_last, follows = place == len(pieces) - 1, pieces[place - 1].role if place else ""
        is_label = name in _LABELS and not piece.role and (is_last or pieces[place + 1].text == "of")
        is_tally = is_last and (text == "n" or (name == "count" and any(p.name in _INFERRED for p in pieces)))
        is_counted = is_tally or text.lower().endswith("of") or text.lower().startswith("number")
        if name == "notes" or is_label or is_counted:
            return False, 0
        tests = (
            name in _INFERRED
            and (
                len(text) > 1 or (text == "T" and (not place or follows in ("taxon", "material", "season")))
            ),
            name in _TIMES and "age" in text.lower(),
            (is_sampled(name) and piece.role != "method") or name.startswith("Δ"),
            not (piece.role or name in _WEAK or name in _TIMES or len(text) < 2),
            piece.role == "taxon" or (piece.role == "material" and any(p.value == "flux" for p in pieces)),
            name not in _WEAK and len(text) > 1 and follows != "number",
            name not in _WEAK,
            not piece.role,
            True,
        )
        is_suited = piece.taxon or any(
            units_suit(match.term, units.likely_term) for match in piece.quantities
        )
        return not is_suited, 1 + tests.index(True)

    places = [place for place, piece in enumerate(pieces) if piece.name or piece.taxon]
    if not places:
        return None
    main = pieces[min(places, key=rank)]
    # `C28 FAME conc` and `core top (cal yr BP)` are about more than their one quantity.
    is_outweighed = (
        _time_term(units.likely_term)
        or units.likely_term == "degC"
        or any(CHAIN.fullmatch(p.text) for p in pieces)
    )
    is_outweighed = is_outweighed or (main.name in _WEAK and sum(not p.known for p in pieces) > 1)
    is_slight = main.name in _WEAK or (main.role and not units_suit(main.name, units.likely_term))
    return None if is_outweighed and is_slight and rank(pieces.index(main))[1] else main
