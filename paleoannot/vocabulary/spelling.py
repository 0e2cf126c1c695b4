"""Telling differences of spelling from differences of meaning."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

# Capital delta is a difference and small delta an isotope ratio, so the capital becomes a sign with no case.
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("º˚", "°"),
        **dict.fromkeys("’‘′´`ʹ", "'"),
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("⁄∕", "/"),
        **dict.fromkeys("·⋅∙•×", "*"),
        **dict.fromkeys("µμ", "u"),
        **dict.fromkeys("δ∂ẟ", "d"),
        **dict.fromkeys("\u200b\ufeff\u00ad", ""),
        "Δ": "∆",
        "σ": " sigma",
    }
)
# MATLAB writes the characters that it cannot keep in a name as 0x2F.
_MATLAB_ESCAPE = re.compile(r"0x([2357][0-9A-F]|B5)")
_SEPARATORS = re.compile(r"""[ _.,;@"()\[\]{}-]+""")
_SPREAD = re.compile(r"\d|s[de]\b|std|sig|err|unc")
_DELTA = re.compile(r"^del(?:ta)?(?=\d|d$|[ocn]\d)")
_MASS_LAST = re.compile(r"(^d?|/)(o|c|n|be|u|th|pa|nd|ar|rb|sr|pb)-?(1[0358]|40|8[67]|14[34]|2[13]\d)(?=$|/)")
_BRITISH = {
    "sulph": "sulf",
    "aluminium": "aluminum",
    "grey": "gray",
    "mollusc": "mollusk",
    "isation": "ization",
}
_BRITISH_FORM = re.compile("|".join(_BRITISH))
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+(?:\.\d+)?")

# A longer text is prose. Only its start is read, and it is never the same as a term.
LONGEST = 200
MISSING = frozenset(["", "na", "n/a", "nan", "nd", "none", "null", "unknown", "_nan_"])


@lru_cache(maxsize=16384)
def clean(text: str) -> str:
    """The text with one form for each sign and single spaces. Letter case is kept."""
    if "0x" in text:
        text = _MATLAB_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    if not text.isascii():
        with suppress(UnicodeError):  # UTF-8 that was once read as Windows text, as in â€° for ‰
            text = text.encode("cp1252").decode("utf-8")
        text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)
    return " ".join(text.split())


def _separator(found: re.Match[str]) -> str:
    """Drop a separator, unless it is a minus sign or stands between two numbers."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    if "-" in found[0] and (not before or not after or _SPREAD.match(after)):
        return "-"
    if before[-1:].isdigit() and after[:1].isdigit():
        return "." if found[0] == "." else ","
    return ""


@lru_cache(maxsize=16384)
def key(text: str) -> str:
    """Equal for texts that differ only in case, separators and regional spelling."""
    lowered = clean(text).lower()
    if lowered.isalnum():
        squashed = lowered
    else:
        squashed = _SEPARATORS.sub(_separator, lowered)
        if len(squashed) <= 3 and squashed.isalpha():  # P-E is not PE
            return lowered.strip(" _.()[]").replace(" ", "_")
    squashed = _MASS_LAST.sub(r"\1\3\2", _DELTA.sub("d", squashed))
    return _BRITISH_FORM.sub(lambda found: _BRITISH[found[0]], squashed)


@lru_cache(maxsize=16384)
def words(text: str) -> tuple[str, ...]:
    """Lower-case words and numbers, split at separators and at the humps of camelCase."""
    return tuple(word.lower() for word in _WORD.findall(clean(text)))


@lru_cache(maxsize=16384)
def letters(text: str) -> str:
    """Letters and digits alone. Too loose to prove two texts the same: for searching and guessing."""
    return letters_of_key(key(text))


def letters_of_key(spelling: str) -> str:
    if spelling.isalnum():
        return spelling
    return "".join(filter(str.isalnum, spelling.replace("∆", "delta"))) or spelling
