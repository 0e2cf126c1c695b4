"""What a number format adds to a number's meaning: a hemisphere, a `<`, a scale or units. It never rounds."""

import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

FRACTION = "fraction"  # The units of a cell that holds 0.12 and shows 12%.

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)|[eE][-+]|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d*\.?\d+)\]")
_TESTS = {
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
}
_HEMISPHERE = re.compile(r"[°º˚'′\"]? ?(?:deg\w*\.? ?)?(?:[NSEW]|(?i:north|south|east|west))°?")
_ERA = re.compile(r"A\.?D\.?|B\.?C\.?E?\.?|C\.?E\.?")
_ORNAMENT = " \u00a0()+$£€¥"


class _Section(NamedTuple):
    condition: tuple[str, float] | None
    before: str
    after: str
    has_digits: bool
    is_split: bool  # Text stands among the digits.
    is_percent: bool
    thousands: int  # How many times the number is shown divided by 1,000.


def says_something(code: str) -> bool:
    return bool(date_parts(code)) or any(
        shown_number(text, code) != (text, "") for text in ("1.5", "-1.5", "0", "1e-09", "1e+20")
    )


@lru_cache(maxsize=1_000)
def date_parts(code: str) -> str:
    """Which of day and year it shows. Empty for what is no date."""
    tokens = {token.lower() for token in _TOKEN.findall(code.partition(";")[0])}
    return "".join(sorted(tokens & {"d", "y"}))


def shown_number(text: str, code: str) -> tuple[str, str]:
    """The cell's text, which is empty if the format hides it, and its units."""
    value, sections = float(text), _sections(code)
    section = _section_for(value, sections)
    is_own = section is not sections[0] and value < 0 and not (section.condition and section.condition[1] > 0)
    if not section.has_digits:  # Accountants show 0 as a dash.
        label = section.before.strip()
        return label if re.search(r"\w", label) or (value and not label) else text, ""
    if section.thousands:
        text = format(Decimal(text).scaleb(-3 * section.thousands).normalize(), "f")
    before, after = section.before.strip(_ORNAMENT), section.after.strip(_ORNAMENT)
    digits = text.lstrip("-") if is_own else text
    if _HEMISPHERE.fullmatch(side := after or before) and not (before and after):
        return (
            f"{digits} as {code}"
            if section.is_split
            else f"{digits}°{re.sub('deg[a-z]*|[^A-Za-z]', '', side)[0].upper()}",
            "",
        )
    if section.is_percent:
        return text, FRACTION
    if is_own:  # -500 may be shown as 500 BC, in a column of years AD.
        before, after = before.lstrip("-−–"), sections[0].after.strip(_ORNAMENT)
    if before in ("-", "−", "–") and value > 0:
        text = f"-{text}"
    elif _ERA.fullmatch(before):
        after = sections[0].before.strip(_ORNAMENT) if is_own else before
    elif re.search(r"[<>≤≥~]", before) or (re.search(r"[^\W\d]", before) and section.before[-1] != " "):
        text = f"{before}{text}"
    return text, "" if section.is_split else after


def _section_for(value: float, sections: list[_Section]) -> _Section:
    usual = [(">" if len(sections) > 2 else ">=", 0.0), ("<", 0.0)]
    for section, otherwise in zip(sections[:-1], usual, strict=False):
        test, limit = section.condition or otherwise
        if _TESTS[test](value, limit):
            return section
    return sections[-1]


@lru_cache(maxsize=1_000)
def _sections(code: str) -> list[_Section]:
    """For positive numbers, negative ones and zero, unless they have conditions."""
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        groups += [[]] if token == ";" else []
        groups[-1] += [] if token == ";" else [token]
    numeric = [_section(tokens) for tokens in groups[:3] if "@" not in tokens]
    is_time = any(token.lower() in ("h", "s", "[h]") for token in groups[0]) and ":" in groups[0]
    return numeric if numeric and code and not is_time else [_section(["0"])]


def _section(tokens: list[str]) -> _Section:
    conditions = [(found[1], float(found[2])) for token in tokens if (found := _CONDITION.fullmatch(token))]
    tokens = [token for token in tokens if token[0] not in "[_*"]
    places = [index for index, token in enumerate(tokens) if token.lower() in ("0", "#", "?", "general")]
    start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    commas = re.match(r"\.?(,*)", "".join(tokens[end:]))
    return _Section(
        next(iter(conditions), None),
        _printed(tokens[:start]),
        _printed(tokens[end:]),
        has_digits=bool(places),
        is_split=any(token[0] in "\"\\°'" for token in tokens[start:end]),
        is_percent="%" in tokens,
        thousands=len(commas[1]) if commas else 0,
    )


def _printed(tokens: list[str]) -> str:
    return "".join(
        {'"': token[1:-1], "\\": token[1:]}.get(token[0], token) for token in tokens if token not in ".,"
    )
