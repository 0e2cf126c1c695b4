"""Reading a text as units. No value is ever converted, so another scale is never the same."""

import math
import re
from collections.abc import Collection
from functools import cached_property, lru_cache

from paleoannot.locations import vocab_table
from paleoannot.vocabulary.epochs import read_epoch
from paleoannot.vocabulary.matches import Match, best_first, certain, doubt, doubtful
from paleoannot.vocabulary.spelling import MISSING, letters
from paleoannot.vocabulary.unit_algebra import Product, parse

_TABLE = vocab_table("unit_words")
_AGAINST = r"(?:(?:vs?|versus|wrt|rel(?:ative to)?)[ .]+)?"
DATUM = re.compile(rf"{_AGAINST}({_TABLE['standards']})", re.IGNORECASE)

_NAMED_UNIT = {term: re.compile(spellings, re.IGNORECASE) for term, spellings in _TABLE["named"].items()}
_OTHER_THERMOMETER = re.compile(r"(?:°|deg(?:ree)?s?)?[ _.]*(?:k|kelvins?|f|fahrenheit)", re.IGNORECASE)
_LOGARITHM = re.compile(r"(ln|log(?:_?10)?)[ _(\[]+(.+?)[_)\]]?", re.IGNORECASE)
_BRACKETED = re.compile(r"\(([^()]+)\)|\[([^\[\]]+)\]")

_DRY = re.compile(r"(.+?)[ _]+\(?(?:dw|dry[ _](?:wt\.?|weight|sed\.?|sediment))\)?", re.IGNORECASE)
_CHUNK = re.compile(r"[‰%]|[^\s,()\[\]‰%]+")
_THING_PER = re.compile(r".+?(/| per )(.+)")

_DIMENSION_OF: dict[str, str] = {term: name for name, terms in _TABLE["dimensions"].items() for term in terms}


@lru_cache(maxsize=1024)
def dimension(term: str) -> str:
    """What a units term measures, in a word or two."""
    if term in _DIMENSION_OF or not (product := parse(term)):
        return _DIMENSION_OF.get(term, "")
    for name, examples in _TABLE["products"].items():
        if any((known := parse(text)) and known.dimension == product.dimension for text in examples):
            return str(name)
    return ""


def datum(text: str) -> str:
    """The isotope standard that a text names, as in `vs. V-PDB`."""
    found = DATUM.fullmatch(text)
    return re.sub("[ -]", "", found[1]).upper() if found else ""


class UnitsReader:
    def __init__(self, terms: Collection[str]) -> None:
        self._terms = terms

    @cached_property
    def _products(self) -> dict[Product, str]:
        products = {product: term for term in self._terms if (product := parse(term))}
        return products | {Product((("count", 1),), (("s", 1),)): "cps"}

    def __call__(self, text: str, partly: bool = True) -> list[Match]:
        found = self._whole(text) or (self._in_part(text) if partly and letters(text) not in MISSING else [])
        return [match for match in found if match.term in self._terms]

    def _whole(self, text: str) -> list[Match]:
        if bracketed := _BRACKETED.fullmatch(text):
            text = (bracketed[1] or bracketed[2]).strip()
        if letters(text) in MISSING:  # n/a is no count per annum
            return []
        for term, spelling in _NAMED_UNIT.items():
            if spelling.fullmatch(text):
                return [certain(term)]
        if _OTHER_THERMOMETER.fullmatch(text):
            return [doubtful("degC", "another temperature scale: the values would need converting", 0.9)]
        return read_epoch(text) or self._product(text) or self._qualified(text) or self._logarithm(text)

    def _product(self, text: str) -> list[Match]:
        product = parse(text)
        if not product:
            return []
        if term := self._products.get(product):
            return [certain(term) if len(text) > 1 or text in "#lL" else doubtful(term, "a lone letter", 0.9)]
        near = []
        for known, term in self._products.items():
            if known.dimension == product.dimension:
                factor = product.size / known.size
                distance = abs(math.log10(factor))
                reason = f"another scale: 1 {text} is {factor:.4g} {term}"
                if distance < 1e-9:
                    reason = "equal in size, but written in other units"
                near.append(doubtful(term, reason, 0.88 - min(distance, 9) / 100))
            elif _symbols(known) == _symbols(product):
                near.append(doubtful(term, "the powers differ", 0.78))
        if product.above == product.below:
            near.append(doubtful("ratio", "a ratio of like units, which it would no longer name", 0.89))
        return best_first(near) or [doubtful("unitless", "no term has this dimension", 0.05)]

    def _qualified(self, text: str) -> list[Match]:
        """Units with their reference: permil against a standard, percent by weight, per dry gram."""
        if (dry := _DRY.fullmatch(text)) and (found := self._whole(dry[1])) and found[0].kind == "same":
            return [certain(found[0].term, {"datum": "dry weight"})]
        for term in ("permil", "percent"):
            rest, count = _NAMED_UNIT[term].subn(" ", text, count=1)
            rest = rest.strip(" _,-()[]") if count and not text.endswith("-") else ""
            if term == "permil" and (standard := datum(rest.replace("_", " "))):
                return [certain(term, {"datum": standard})]
            for basis, spellings in _TABLE["bases"].items() if term == "percent" else ():
                if re.fullmatch(spellings, rest, re.IGNORECASE):
                    return [certain(term, {"datum": basis})]
        return (
            [certain("permil", {"datum": standard})] if (standard := datum(text)) not in ("", "AIR") else []
        )

    def _logarithm(self, text: str) -> list[Match]:
        found = _LOGARITHM.fullmatch(text)
        if not found:
            return []
        inner = self._whole(found[2])
        name = inner[0].term if inner else found[2].lower()
        written = f"{found[1].lower()}({name})"
        if written in self._terms and (not inner or inner[0].kind == "same"):
            return [certain(written)]
        logarithms = [term for term in self._terms if term.startswith(("ln(", "log("))]
        reason = "the base or what it is taken of may differ"
        return best_first(doubtful(term, reason, 0.85 if name in term else 0.6) for term in logarithms)

    def _in_part(self, text: str) -> list[Match]:
        """Units found among other words, which may be a multiplier, a spread or a thing counted."""
        found = []
        if (per := _THING_PER.fullmatch(text)) and (counted := self._product(f"count/{per[2]}")):
            found += [doubt(match, "it would no longer say what is counted", 0.8) for match in counted]
        chunks = list(_CHUNK.finditer(text))[:12]
        for first, start in enumerate(chunks):
            for end in chunks[first : first + 4]:
                part = text[start.start() : end.end()]
                inner = self._whole(part) if part != text and (len(part) > 1 or part in "‰%m") else []
                if inner and inner[0].score > 0.5:
                    rest = " ".join(f"{text[: start.start()]} {text[end.end() :]}".strip(" ,()[]").split())
                    score = inner[0].score * (0.6 + 0.28 * len(part) / len(text))
                    found.append(doubt(inner[0], f"it also says “{rest}”", score))
        return best_first(found)


def _symbols(product: Product) -> set[str]:
    return {symbol for symbol, _ in (*product.above, *product.below)}
