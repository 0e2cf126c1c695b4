"""The value that a field takes, from the text that a person types for it."""

import math
import re
from collections.abc import Callable
from enum import StrEnum

from paleoannot.schema.coordinates import DECIMAL, parse_angle
from paleoannot.schema.dois import parse_doi
from paleoannot.schema.fields import Field
from paleoannot.schema.past import SLOTS, parse_past
from paleoannot.schema.people import parse_people


class NoValue(StrEnum):
    """An answer that leaves the field empty."""

    NONE_APPLIES = "none applies"
    NOT_KNOWN = "not known"


Value = str | int | float | bool | tuple[str, ...]  # Empty text clears a field. A tuple holds people.

_NO_VALUES = {answer.value: answer for answer in NoValue}
_YES_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_NUMBER = re.compile(rf"[-+]?({DECIMAL})([eE][-+]?\d+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_METRES = re.compile(r"(?i)\s*(m|metres?|meters?)\.?\s*(a\.?s\.?l\.?|a\.?m\.?s\.?l\.?)?$")


def no_value(text: str) -> NoValue | None:
    return _NO_VALUES.get(text.strip().lower())


def value_text(value: Value) -> str:
    """Text that `parse_value` turns back into the value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(value)
    return value if isinstance(value, str) else str(value)


def parse_value(field: Field, given: Value) -> Value:
    """Raises ValueError with the reason."""
    if isinstance(given, tuple) and field.type == "people":
        return tuple(" ".join(name.split()) for name in given if name.strip()) or ""
    text = value_text(given).strip()
    if answer := no_value(text):
        return answer
    if not text or field.type == "text":
        return text
    try:
        value = parse_past(SLOTS[field.key], text) if field.type == "past" else _PARSERS[field.type](text)
        _check_range(field, value)
    except ValueError as error:
        raise ValueError(f"{field.label} cannot be '{text[:60]}': {error}") from None
    return value


def _check_range(field: Field, value: Value) -> None:
    if not isinstance(value, (int, float)):
        return
    if field.least is not None and field.most is not None and not field.least <= value <= field.most:
        raise ValueError(f"it must be between {field.least:g} and {field.most:g}")
    if field.least is not None and value < field.least:
        raise ValueError(f"it must be {field.least:g} or more")


def _whole_if_possible(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _number(text: str) -> int | float:
    text = text.replace("−", "-").replace("–", "-").removeprefix("±").strip()
    if _AMBIGUOUS.fullmatch(text):
        raise ValueError(
            f"that could be {text.replace(',', '')} or {text.replace(',', '.')}; write one of those"
        )
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError("it must be a number")
    return _whole_if_possible(number)


def _integer(text: str) -> int:
    if not re.fullmatch(r"[-+]?\d{1,15}(\.0*)?", text):
        raise ValueError("it must be a whole number")
    return int(text.partition(".")[0])


def _boolean(text: str) -> bool:
    if text.lower() not in _YES_NO:
        raise ValueError("it must be yes or no")
    return _YES_NO[text.lower()]


def _angle(text: str, axis: str) -> int | float:
    is_scientific = _NUMBER.fullmatch(text) and "e" in text.lower()
    return _number(text) if is_scientific else _whole_if_possible(parse_angle(text, axis))


_PARSERS: dict[str, Callable[[str], Value]] = {
    "prose": lambda text: " ".join(text.split()),
    "number": _number,
    "integer": _integer,
    "boolean": _boolean,
    "metres": lambda text: _number(_METRES.sub("", text)),
    "latitude": lambda text: _angle(text, "latitude"),
    "longitude": lambda text: _angle(text, "longitude"),
    "doi": parse_doi,
    "people": parse_people,
}
