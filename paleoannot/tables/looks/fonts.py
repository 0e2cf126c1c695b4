"""Text as its fonts show it: 10³ is not 103, and an m in Symbol is µ."""

import re
from itertools import groupby
from typing import NamedTuple


class Font(NamedTuple):
    is_raised: bool = False
    is_lowered: bool = False
    is_symbol: bool = False
    is_struck: bool = False


Runs = list[tuple[str, Font]]

PLAIN = Font()
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"

_LEVEL = "0123456789+-−–=()abcdefghijklmnoprstuvwxyz"
_RAISE, _LOWER = str.maketrans(_LEVEL, RAISED), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλµνοπθρστυϖωξψζ"
_SIGNS = dict(zip("\xa2\xa3\xb2\xb3\xb4\xbb\xd7", "′≤″≥×≈⋅", strict=True))
_IN_SYMBOL = str.maketrans(_LATIN, _GREEK)
# Word's "Insert symbol" gives the font's own code, in Unicode's private area.
_INSERTED = {0xF000 + code: _SIGNS.get(chr(code), chr(code).translate(_IN_SYMBOL)) for code in range(32, 256)}


def is_symbol(name: str | None) -> bool:
    return re.fullmatch(r"(?i)'?(symbol( ?mt)?|standard symbols \w+)'?", name or "") is not None


def text_of(runs: Runs) -> str:
    spelt = [(text.translate(_IN_SYMBOL) if font.is_symbol else text, font) for text, font in runs]
    parts = [
        ("".join(text for text, _ in group).translate(_INSERTED), level)
        for level, group in groupby(spelt, lambda run: run[1][:2])
    ]
    if len(parts) == 1:  # Raised as a whole, it is raised above nothing.
        return parts[0][0]
    text = ""
    for index, (part, (is_raised, is_lowered)) in enumerate(parts):
        after = "".join(each for each, _ in parts[index + 1 : index + 2])
        if is_raised:
            part = _raised(part, text, after)
        elif is_lowered and re.fullmatch(r"[-\d., ]+", text):
            part = part.translate(_LOWER)  # Elsewhere, as in CO2, it reads the same on the line.
        text += part
    return text


def _raised(part: str, before: str, after: str) -> str:
    bare, follows_digit = part.strip(), before[-1:].isdigit()
    if bare in ("o", "O", "0") and (re.match(r" ?[CFNSEW]\b", after) or (follows_digit and bare != "0")):
        return part.replace(bare, "°")
    is_isotope = (
        bare.isdecimal() and re.match(r"[A-Z][a-z]?(?![a-z])|[A-Z][a-z]+", after) and part == part.rstrip()
    )
    if is_isotope and not follows_digit:
        return part  # δ18O and 230Th are written so everywhere.
    if not re.search(r"[A-Zq]|\d\.\d", bare):
        return part.translate(_RAISE)
    return f"^{part}" if follows_digit else part  # As in UK'37.
