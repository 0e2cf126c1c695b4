"""Reading a standard: one of vocab/standards, or the user's own. docs/standards.md has the format."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from paleoannot import names
from paleoannot.checks.rules import RULES
from paleoannot.columns.quantities import term_of
from paleoannot.errors import PaleoannotError
from paleoannot.locations import bundled, settings_folder, user_path
from paleoannot.schema.address import Address, split_number
from paleoannot.schema.fields import find_field
from paleoannot.schema.past import SLOTS
from paleoannot.text import decode

FORMAT_VERSION = 1
_BUNDLED = bundled("vocab") / "standards"
_LARGEST_FILE = 1_000_000
_NUMBER = (int, float)
# The tests, and the setting that each cannot do without.
_TESTS = {
    "field": "field",
    "rules": "rules",
    "key": "key",
    "column": "",
    "past": "field",
    "chronology-column": "matches",
    "span": "least",
    "points": "least",
    "median-spacing": "most",
    "mean-spacing": "most",
    "date-spacing": "most",
    "end-dates": "",
    "middle-date": "",
    "person": "",
}


@dataclass(frozen=True)
class When:
    """Which data sets, and which of their columns, an item applies to. What is left out allows any."""

    archives: list[str] = field(default_factory=list)
    not_archives: list[str] = field(default_factory=list)
    banded: bool | None = None
    dating: str = ""  # A pattern for the chronology's column names and kinds of date.
    columns: str = ""  # A pattern for a column's name, proxy and material.
    kind: str = ""  # measured or inferred.
    longer_than: float | None = None  # In years, within the item's `between`.


@dataclass(frozen=True)
class Item:
    label: str
    test: str
    level: str = "required"
    legacy_level: str = ""
    group: str = ""
    when: When = When()
    field: tuple[str, ...] = ()  # Any one of them will do. The first is where to mend it.
    one_of: tuple[str, ...] = ()
    matches: str = ""
    not_matches: str = ""
    if_empty: str = "not met"
    rules: tuple[str, ...] = ()
    key: str = ""
    least: float | None = None
    most: float | None = None
    between: tuple[float, ...] = ()  # Ages in years BP, youngest first.
    gap: float | None = None
    picks_series: bool = False


@dataclass(frozen=True)
class Standard:
    name: str
    title: str
    items: tuple[Item, ...]
    gives_verdict: bool  # Or it only counts, as PaCTS asks.
    one_series: bool  # One column has to meet every item.
    banded: tuple[str, ...] = ()  # Further archives that it counts as banded.


_TOP_TYPES: dict[str, Any] = {
    "version": int,
    "title": str,
    "include": list,
    "verdict": bool,
    "one_series": bool,
    "legacy": bool,
    "banded": list,
    "item": list,
    "group": list,
}
_GROUP_TYPES: dict[str, Any] = {"name": str, "when": dict, "item": list}
_WHEN_TYPES: dict[str, Any] = {each.name: str for each in fields(When)} | {
    "archives": list,
    "not_archives": list,
    "banded": bool,
    "longer_than": _NUMBER,
}
_ITEM_TYPES: dict[str, Any] = {each.name: str for each in fields(Item)} | {
    **dict.fromkeys(("field", "one_of", "rules"), (str, list)),
    **dict.fromkeys(("least", "most", "gap"), _NUMBER),
    "between": list,
    "when": dict,
    "picks_series": bool,
}


def bundled_names() -> list[str]:
    return ["noaa", "datacite", "lipdverse", "pacts", "pacts-legacy", "temp12k", "pages2k", "iso2k"]


def own_standards() -> list[Path]:
    """Those in the settings folder, which the app offers beside ours."""
    return sorted((settings_folder() / "standards").glob("*.toml"))


def load_standard(name: str | Path, including: tuple[Path, ...] = ()) -> Standard:
    """Raises PaleoannotError, naming the file and the cause."""
    path = _find(str(name), including[-1].parent if including else Path())
    return _bundled(path) if path.parent == _BUNDLED else _load(path, including)


def known_standard(name: str) -> Standard | None:
    """One of ours or of the settings folder. Unlike `load_standard`, it takes no path."""
    paths = (*map(_bundled_path, bundled_names()), *own_standards())
    return next((load_standard(path) for path in paths if _letters(path.stem) == _letters(name)), None)


@cache
def _bundled(path: Path) -> Standard:
    return _load(path, ())


def _bundled_path(name: str) -> Path:
    return _BUNDLED / f"{name}.toml"


def _load(path: Path, including: tuple[Path, ...]) -> Standard:
    try:
        if path.resolve() in including:
            raise ValueError("it includes itself")
        if path.stat().st_size > _LARGEST_FILE:
            raise ValueError(f"it is over the limit of {_LARGEST_FILE:,} bytes for a standard")
        table = tomllib.loads(decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n"))
        return _standard(path, _checked(table, _TOP_TYPES, "the top of the file"), including)
    except OSError as error:
        raise PaleoannotError(f"{path}: cannot be read ({error.strerror})") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PaleoannotError(f"{path}: a standard is written in TOML, and this is not: {error}") from None
    except ValueError as error:
        raise PaleoannotError(f"{path}: {error}") from None


def _find(name: str, beside: Path) -> Path:
    if name.lower() in bundled_names():
        return _bundled_path(name.lower())
    for path in (beside / user_path(name), *(own for own in own_standards() if own.stem == name)):
        if path.is_file():
            return path
    for each in bundled_names():
        if _letters(each) == _letters(name):  # As people write it: PAGES 2k.
            return _bundled_path(each)
    known = ", ".join([*bundled_names(), *(own.stem for own in own_standards())])
    raise PaleoannotError(f"there is no standard or file named {name}; the standards are {known}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _standard(path: Path, table: Mapping[str, Any], including: tuple[Path, ...]) -> Standard:
    if table.get("version", FORMAT_VERSION) > FORMAT_VERSION:
        raise ValueError("it was written for a newer paleoannot")
    included = [load_standard(str(name), (*including, path.resolve())) for name in table.get("include", ())]
    items = [item for standard in included for item in standard.items]
    for group in ({"item": table.get("item", [])}, *table.get("group", ())):
        group = _checked(group, _GROUP_TYPES, "a group")
        items += [_item(entry, group) for entry in group.get("item", ())]
    if table.get("legacy"):
        items = [replace(item, level=item.legacy_level or item.level) for item in items]
    if not items:
        raise ValueError("it has no [[item]]")
    gives_verdict = table.get("verdict", all(each.gives_verdict for each in included))
    one_series = table.get("one_series", any(each.one_series for each in included))
    banded = (*map(_archive, table.get("banded", ())), *(name for each in included for name in each.banded))
    return Standard(path.stem, table.get("title") or path.stem, (*items,), gives_verdict, one_series, banded)


def _checked(table: object, types: Mapping[str, Any], where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"{where} must be a table")
    for key, value in table.items():
        if key not in types:
            raise ValueError(f"{where} has the unknown setting {key}; the settings are {', '.join(types)}")
        if not isinstance(value, types[key]):
            raise ValueError(f"{where} has the wrong kind of value for {key}")
    return table


def _item(entry: object, group: Mapping[str, Any]) -> Item:
    label = entry.get("label", "") if isinstance(entry, dict) else ""
    where = f"the item '{label}'" if label else "an item"
    given = dict(_checked(entry, _ITEM_TYPES, where))
    for key in ("field", "one_of", "rules"):
        value = given.get(key, [])
        given[key] = (value,) if isinstance(value, str) else tuple(map(str, value))
    when = _checked(group.get("when", {}) | given.get("when", {}), _WHEN_TYPES, where)
    try:
        when |= {key: [*map(_archive, when[key])] for key in ("archives", "not_archives") if key in when}
        test = given.get("test") or next((key for key in ("rules", "key", "field") if given.get(key)), "")
        given |= {"label": label, "test": test, "when": When(**when), "between": (*given.get("between", ()),)}
        item = Item(**{"group": group.get("name", "")} | given)
        _check_item(item)
    except (ValueError, re.error, PaleoannotError) as error:
        raise ValueError(f"{where}: {error}") from None
    return item


def _archive(written: object) -> str:
    if not (term := term_of(names.ARCHIVE, str(written))):
        raise ValueError(f"{written} is not a standard {names.ARCHIVE}")
    return term


def _check_item(item: Item) -> None:
    if not item.label:
        raise ValueError("it has no label")
    if item.test not in _TESTS:
        raise ValueError(f"its test must be one of {', '.join(_TESTS)}")
    if (needed := _TESTS[item.test]) and getattr(item, needed) in (None, "", ()):
        raise ValueError(f"the test {item.test} needs `{needed}`")
    for place, name in enumerate(item.field):
        if not (place and name.startswith("geo.")):  # Files name the region under many keys.
            Address.parse(name, "1.1.1" if is_column_field(name) else "")
    if item.test == "past" and item.field[0] not in SLOTS:
        raise ValueError(f"the test past needs one of the fields {', '.join(SLOTS)}")
    if not RULES.keys() >= set(item.rules):
        import paleoannot.checks.folder  # noqa: F401  It registers the rest of the rules, and is slow to import.
    if unknown := [id for id in item.rules if id not in RULES]:
        raise ValueError(f"there is no rule {unknown[0]}")
    if item.if_empty not in ("not met", "cannot tell"):
        raise ValueError('if_empty must be "not met" or "cannot tell"')
    if item.when.kind not in ("", "measured", "inferred"):
        raise ValueError('kind must be "measured" or "inferred"')
    is_pair = len(item.between) == 2 and all(isinstance(age, _NUMBER) for age in item.between)
    if item.between and not (is_pair and item.between[0] < item.between[1]):
        raise ValueError("between must be two ages in years BP, the younger first")
    for pattern in (item.matches, item.not_matches, item.when.dating, item.when.columns):
        re.compile(pattern)


@cache
def is_column_field(name: str) -> bool:
    """`description` and `notes` are taken as the data set's."""
    field = split_number(name)[0]
    return not find_field(field, on_column=False) and bool(find_field(field, on_column=True))
