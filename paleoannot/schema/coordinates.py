"""Latitudes and longitudes, as people write them."""

import re
from contextlib import suppress

_HEMISPHERES = {
    "latitude": {"N": 1, "NORTH": 1, "S": -1, "SOUTH": -1},
    "longitude": {"E": 1, "EAST": 1, "W": -1, "WEST": -1},
}
_LIMITS = {"latitude": 90, "longitude": 180}
_MARKS = str.maketrans("−–—‐º˚∘′’‘´`ʹ″”“ʺ", "----°°°''''''\"\"\"\"")
DECIMAL = r"\d+(?:[.,]\d*)?|[.,]\d+"
_ANGLE = re.compile(
    rf"(?P<before>[A-Z]*) *(?P<sign>[-+]?) *(?P<degrees>{DECIMAL})"
    rf"(?:(?: *[°:] *| +)(?:(?P<minutes>{DECIMAL})"
    rf"(?:(?: *[':] *| +)(?:(?P<seconds>{DECIMAL}) *\"?)?)?)?)? *(?P<after>[A-Z]*)\.?"
)
_WORDS = {
    "°": re.compile(r"(?i)(?<=\d) ?(?:deg(?:rees?|s)?\.?|[do](?= ?[\d.NSEW]))"),
    "'": re.compile(r"(?i)(?<=\d) ?(?:min(?:utes?|s)?\.?|m(?= ?[\d.NSEW]|$))"),
    '"': re.compile(r"(?i)(?<=\d) ?(?:sec(?:onds?|s)?\.?|'')"),
}
# Older papers put the mark over the decimal point, as in 33°.5.
_MARK_AT_POINT = re.compile(r"(?<=\d)([°'\"])([.,]\d+)(?![\d°'\"])")
_THIRD_PART_S = re.compile(r"(?i)(\d[ °:]+\d+[ ':]+[\d.,]+)( ?)(s)(?![a-z]{2})(.*)")
_LABEL = re.compile(r"(?i)\b(lat(?:itude)?|lo?ng?(?:itude)?)\b\.? ?[:=]? ?")
_BETWEEN = re.compile(r" ?[,;/] ?| |(?<=[NSEW])(?=\d)")
# A height may follow. It is left for its own field, since "2263 m" may as well be the depth of the water.
_HEIGHT = re.compile(r"(?i)[,;] [a-z.: ]*[-−~]?\d+(?:[.,]\d+)? ?m\b[a-z. ]*$")
_LONGEST = 100


def _plain(text: str) -> str:
    text = " ".join(text.translate(_MARKS).split())
    for mark, word in _WORDS.items():
        text = word.sub(mark, text)
    return _MARK_AT_POINT.sub(r"\2\1", text)


def _with_seconds(text: str, written: str, axis: str) -> str:
    """An `s` after the seconds is their mark, or is south."""
    if not (found := _THIRD_PART_S.search(text)):
        return text
    _, gap, letter, rest = found.groups()
    has_side = axis == "longitude" or rest.strip(" .") or not text[0].isdigit()
    if has_side or (letter == "s" and not gap):
        return f'{text[: found.end(1)]}"{rest}'
    if letter == "s" or (re.search(r"\dM", written) and not gap):
        raise ValueError('that s could be seconds or south; write " for seconds and S for south')
    return text


def parse_angle(written: str, axis: str) -> float:
    """Raises ValueError with the reason."""
    hemispheres = _HEMISPHERES[axis]
    if not (parts := _ANGLE.fullmatch(_with_seconds(_plain(written[:_LONGEST]), written, axis).upper())):
        raise ValueError("write decimal degrees, or degrees and minutes")
    letters = parts["before"] + parts["after"]
    if letters and letters not in hemispheres:
        raise ValueError(f"a {axis} is {' or '.join(each for each in hemispheres if len(each) == 1)}")
    if letters and parts["sign"]:
        raise ValueError("give a sign or a hemisphere, but not both")
    given = [float(part.replace(",", ".")) for part in parts.group("degrees", "minutes", "seconds") if part]
    if any(part >= 60 for part in given[1:]) or not all(part.is_integer() for part in given[:-1]):
        raise ValueError("minutes and seconds are below 60, and only the last part can have decimals")
    degrees: float = sum(part / 60**place for place, part in enumerate(given))
    sign = -1 if parts["sign"] == "-" else hemispheres.get(letters, 1)
    return sign * (round(degrees, 6) if given[1:] else degrees)


def parse_position(written: str) -> tuple[float, float] | None:
    """The latitude and longitude in `-33.5, -70.5` or `70°30'W 33°30'S`, if there is one reading."""
    labels = [label.lower()[:3] for label in _LABEL.findall(written)]
    text = " ".join(_LABEL.sub("", written[:_LONGEST]).strip("()[]@ \t\r\n").split())
    text = _HEIGHT.sub("", text)
    if any(_angle_or_none(text, axis, limit=False) is not None for axis in _LIMITS):
        return None
    readings = set()
    for gap in _BETWEEN.finditer(text):
        halves = [text[: gap.start()], text[gap.end() :]]
        sides = [re.findall(r"[NSEW]", half) for half in halves]
        # With only a space between them, 27 75 is more likely a slip in degrees and minutes.
        is_parted = gap[0].strip() or labels or all(re.search(r"[^\d ]", half) for half in halves)
        if is_parted and bool(sides[0]) == bool(sides[1]):
            if labels[1:] == ["lat"] or {"E", "W"} & {*sides[0]}:
                halves.reverse()
            north, east = map(_angle_or_none, halves, _LIMITS)
            readings |= {(north, east)} if north is not None and east is not None else set()
    return readings.pop() if len(readings) == 1 else None


def _angle_or_none(text: str, axis: str, limit: bool = True) -> float | None:
    with suppress(ValueError):
        if abs(angle := parse_angle(text, axis)) <= _LIMITS[axis] or not limit:
            return angle
    return None
