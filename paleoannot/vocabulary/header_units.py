"""Finding the units in a header: in brackets, after a slash, or as a word or suffix."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from paleoannot.locations import vocab_table
from paleoannot.vocabulary import elements
from paleoannot.vocabulary.epochs import read_epoch
from paleoannot.vocabulary.matches import Match
from paleoannot.vocabulary.spelling import clean
from paleoannot.vocabulary.unit_algebra import parse
from paleoannot.vocabulary.units import dimension

_BRACKETS = re.compile(r"\[([^\[\]]*)(?:\]|$)|\(((?:[^()]|\([^()]*\))*)(?:\)|$)|\{([^{}]*)\}")
_FUNCTION = re.compile(r"(?i)(?:^|[ _])(?:ln|log|log10|sqrt) ?$")
_TOKEN = re.compile(r"[%‰]|[°ºo]C\b|[^\s_,;:/%‰°º]+|[°º][^\s_,;:/]*")
# Units that are plain even when nothing parts them from the word before: `ageBP`, `CH4ppb`.
_GLUED = re.compile(
    r"(?<=[a-z0-9])(?:(?:[Cc]al(?:endar)?)?(?:[Kk](?:a|yr)|[Yy](?:ea)?rs?)?(?:BP(?:\d{4})?|B2[kK])|AD|CE|Ma|K(?:a|yr))$"
    r"|(?:(?<=[Aa]ge)|(?<=[Tt]ime))(?:k(?:a|yr)(?:bp)?|bp)$|(?<=[Dd]epth)[cm]?m$|(?<=[A-Za-z0-9])pp[mbt]v?$"
    r"|(?<=[a-z0-9])(?:Percent|Pct|Permil|DegC)$|^(?:percent|pct|pp[mb])(?=[A-Z])"
)
_MULTIPLIER = re.compile(
    r"(?:[x*] ?)?(?:10(?!0) ?(?:\^|\*\*)? ?[-+]?\d{1,2}|1?[eE][-+]?\d{1,2}) ?[x* ]?(?=\D)"
)
_NUMBER = re.compile(r"[<>~]?[-\d.]+")
_MOST_TOKENS = 5


class Units(NamedTuple):
    written: str = ""
    match: Match | None = None  # The term that they safely spell.
    likely_term: str = ""


class Parted(NamedTuple):
    rest: str  # What stands outside brackets, without the units.
    units: Units
    remarks: list[str]


class UnitsFinder:
    def __init__(self, understand: Callable[[str], list[Match]], is_name: Callable[[str], bool]) -> None:
        self._is_name = is_name
        self._understand = understand
        self._read = lru_cache(maxsize=16384)(self._units)

    def __call__(self, text: str) -> Parted:
        subject, asides = _without_brackets(text)
        for aside in asides:
            parts = [part.strip() for part in re.split(r"[,;]", aside)]
            for part in dict.fromkeys((aside, *parts)):
                if units := self._as_units(part.removeprefix("in ").removeprefix("± "), subject):
                    left = [each for each in parts if each != part] if part != aside else []
                    others = [each for each in asides if each is not aside]
                    return Parted(
                        subject, units, [*filter(None, left), *others, *("±" * part.startswith("±"))]
                    )
        for aside in asides:
            # `ug/g TOC` and `% transmission` say of what.
            first, _, rest = aside.partition(" ")
            if rest and re.search("[/%]", first) and (units := self._as_units(first, subject)):
                others = [each for each in asides if each is not aside]
                return Parted(subject, Units(aside, None, units.likely_term), others)
        for start, end in _stretches(subject):
            before, after = subject[:start], subject[end:]
            written = subject[start:end]
            if before.endswith("..") and not self._read(written)[0]:  # R writes ` (mm/yr)` as `..mm.yr.`.
                written = written.strip(".").replace(".", "/")
            units = self._as_units(written, f"{before} {after}".strip(" _") or subject)
            if units and self._stands_alone(units, before, after):
                rest = f"{re.sub(r'(?:[ _]in)?[ _/,.:]*$', '', before)} {after.strip(' _')}"
                return Parted(rest.strip(), units, asides)
        return Parted(subject, Units(), asides)

    def _stands_alone(self, units: Units, before: str, after: str) -> bool:
        """Whether unbracketed units are no part of a number, a ratio or a name."""
        written, measures = clean(units.written), dimension(units.likely_term)
        if (
            _is_in_a_number(written, before)
            or _is_a_word(written, measures)
            or after.lstrip().startswith("/")
        ):
            return False
        if before.rstrip().endswith("/"):  # `Depth/m` states units, but `Fe/K` and `DBDg/cm3` do not.
            follows_a_name = before.endswith((" /", "/ ")) or self._is_name(before.rstrip("/ "))
            return not after and follows_a_name and not elements.likely_ratio(before + written)
        if re.fullmatch(r"(?i)cal\W*y(ea)?rs?", before + written):  # It heads ages on any scale.
            return False
        if not before and not after:
            return measures in ("age", "calendar year", "length") and written not in ("CE", "m")
        # A first word is the subject, as in `K counts`, unless it can be nothing but units.
        return bool(before or measures == "age" or re.search(r"[%‰/]|^pp[mb]|^per ?(cent|mil)|^pct", written))

    def _as_units(self, written: str, subject: str) -> Units | None:
        units, needs = self._read(written)
        return None if needs and not needs.search(clean(subject)) else units

    def _units(self, written: str) -> tuple[Units | None, re.Pattern[str] | None]:
        """And what the subject must say for them to count."""
        text = clean(written)
        if (
            not text
            or elements.likely_ratio(text)
            or (text.lower().endswith("age") and text.lower() != "percentage")
        ):
            return None, None
        needs = next(
            (re.compile(need) for units, need in _patterns("only_after") if units.fullmatch(text)), None
        )
        if _no_term().fullmatch(text.replace("**", "^")):
            return Units(written), needs
        found = self._understand(text)
        if found and found[0].safe and (len(text) > 1 or needs or text in "%‰#"):
            return Units(written, found[0], found[0].term), needs
        if term := next((term for spellings, term in _patterns("usually") if spellings.fullmatch(text)), ""):
            return Units(written, None, term), needs
        if (multiplier := _MULTIPLIER.match(text)) and self._read(text[multiplier.end() :].strip())[0]:
            return Units(written), None
        if (needs or len(text) > 3) and (epoch := read_epoch(text)):
            # Another scale or direction has no term. Years with no epoch may be any.
            other_scale = re.search(r"(?i)^[^/]*b\.?c[^/]*$|m(?:a|yr|illion)|k.*14|14.*k", text)
            return Units(written, None, "" if other_scale else epoch[0].term), needs
        product = parse(text) if re.search(r"/|-\d| per ", text) else None
        symbols = re.findall(
            r"(?<![A-Za-z])(?!Pa)[A-Z][a-z](?![a-z])", text.title() if text[:2].lower() == "ca" else text
        )
        if product and product.below and elements.NAMES.keys().isdisjoint(symbols):
            # `ng/g` for `ug/kg`.
            equal = (
                m.term
                for m in found
                if m.reason.startswith("equal in size") and dimension(m.term) != "molar ratio"
            )
            return Units(written, None, next(equal, "")), needs
        return (Units(written) if needs else None), needs


def _without_brackets(text: str) -> tuple[str, list[str]]:
    """What stands outside brackets, and what stands in each, square ones first."""
    asides: list[tuple[bool, str]] = []

    def lift(found: re.Match[str]) -> str:
        if _FUNCTION.search(text[: found.start()]):
            return found[0]
        asides.append((found[1] is None, (found[1] or found[2] or found[3] or "").strip(" _")))
        return " "

    outside = " ".join(_BRACKETS.sub(lift, text).split())
    return outside, [aside for _, aside in sorted(asides, key=lambda each: each[0]) if aside]


def _stretches(subject: str) -> Iterator[tuple[int, int]]:
    """Where units might be, the longest and last first."""
    # In `Dry.density.g/cm3`, dots part the words.
    if " " not in subject and "_" not in subject:
        yield from (
            (found.end(), len(subject))
            for found in re.finditer(r"(?<=[A-Za-z0-9][A-Za-z])(?:\.\.?|-)", subject)
        )
    tokens = [found.span() for found in _TOKEN.finditer(subject)]
    # Reading units is slow, so only stretches that start and end with a word of some units are tried.
    fits = [_may_be_units(subject[start:end]) for start, end in tokens]
    for size in range(min(_MOST_TOKENS, sum(fits) and len(tokens)), 0, -1):
        for first in range(len(tokens) - size, -1, -1):
            if fits[first] and fits[first + size - 1]:
                yield tokens[first][0], tokens[first + size - 1][1]
    if glued := _GLUED.search(subject):
        yield glued.span()


@lru_cache(maxsize=16384)
def _may_be_units(token: str) -> bool:
    text = clean(token).strip(".")
    return len(text) < 4 or not text.isalpha() or bool(_long_words().search(text) or parse(text))


def _is_in_a_number(written: str, before: str) -> bool:
    """As in `upper 95%` and `>63 um`."""
    is_level = written == "%" and re.search(r"(?:\b|[a-z_])(?:68|9[059]|97\.5|2\.5|5|50|16|84)$", before)
    follows_number = written not in "%‰" and _NUMBER.fullmatch((_TOKEN.findall(before) or [""])[-1])
    return bool(is_level or written == "-" or (follows_number and not before.endswith("_")))


def _is_a_word(written: str, measures: str) -> bool:
    """As in `sample count` and `Mg/Ca ratio`."""
    table = vocab_table("headings")["unbracketed"]
    is_element = written in elements.NAMES and len(written) > 1
    is_vague = measures in table["vague_dimensions"] and written not in table["but"]
    return is_element or is_vague or bool(re.search(table["words"], written))


@cache
def _patterns(section: str) -> list[tuple[re.Pattern[str], str]]:
    pairs = vocab_table("headings")[section].items()
    return [
        (re.compile(right), left) if section == "usually" else (re.compile(left), right)
        for left, right in pairs
    ]


@cache
def _no_term() -> re.Pattern[str]:
    return re.compile("|".join(vocab_table("headings")["no_term"]))


@cache
def _long_words() -> re.Pattern[str]:
    return re.compile(vocab_table("headings")["long_words"], re.IGNORECASE)
