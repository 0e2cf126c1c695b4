"""What each term of the filter means, for a file and for a column."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from paleoannot import names
from paleoannot.columns.quantities import term_of
from paleoannot.columns.time_span import Span
from paleoannot.compilation import ranges
from paleoannot.compilation.index import Part
from paleoannot.compilation.stated import texts_in, texts_under
from paleoannot.compilation.summaries import COLUMN_TERMS, FileSummary, Row
from paleoannot.errors import PaleoannotError
from paleoannot.lipd.keys import as_number
from paleoannot.locations import vocab_table
from paleoannot.schema.address import split_number
from paleoannot.schema.fields import Field, all_fields
from paleoannot.vocabulary import load_vocabulary

if TYPE_CHECKING:
    from paleoannot.compilation.compilation import Compilation

NONE, ANY = "none", "any"
# The start of a key will do, and means the first of these that it fits.
KEYS = (
    *("archive", "proxy", "interpretation", "region", "finding", "time", "covers", "lat", "lon", "name"),
    *("units", "season", "role", "compilation", "resolution", "length", "values", "standard", "maybe"),
)
_VOCABULARIES = {
    "archive": names.ARCHIVE,
    "proxy": names.PROXY,
    "interpretation": names.VARIABLE,
    "season": names.SEASON,
    "name": names.NAME,
    "units": names.UNITS,
}
_ROLES = ("measured", "inferred", "time", "depth", "auxiliary")
_WORD_START = re.compile(r"(?<![^\W_])[^\W_]|(?<=[a-z])[A-Z]")
_YES_NO = dict.fromkeys(("yes", "true", "1"), "yes") | dict.fromkeys(("no", "false", "0"), "no")
_TAKES = {
    "time": "0..12000 (years BP), 6ka, 1850..2000CE or a period, such as Holocene",
    "lat": "a range of degrees north, such as -30..10",
    "lon": "a range of degrees east, such as 150..-120",
    "resolution": "years between values, such as <50 or 10..100",
    "length": "years, such as >500 or >4ka",
    "values": "a count, such as >20",
}


class FilterError(PaleoannotError):
    """The filter cannot be read."""


class Test(NamedTuple):
    file: Callable[[Path, FileSummary], bool]
    column: Callable[[Row], bool] | None = None  # None for a term about the whole file.
    is_of_some_columns: bool = False  # A column can pass though its file does not, as with `proxy:none`.
    time: tuple[float, float] | None = None  # The time that it asks for, in years BP and the younger first.

    def of_row(self, row: Row) -> bool:
        return self.column(row) if self.column else self.file(row.path, row.file)

    def negated(self) -> "Test":
        file, column = self.file, self.column
        return Test(
            lambda path, summary: not file(path, summary),
            column and (lambda row: not column(row)),
            bool(column),
        )


def _of_columns(test: Callable[[Row], bool]) -> Test:
    """A file passes if a series does. Its axes and errors would make nearly every file pass."""
    return Test(
        lambda path, file: any(test(Row(path, file, column)) for column in file.columns if column.is_series),
        test,
        True,
    )


class Terms:
    def __init__(self, compilation: "Compilation") -> None:
        self._compilation = compilation
        self.used: set[str] = set()
        self.time = -math.inf, math.inf  # Within which resolution is measured. Set it before any test is run.
        self._measures: dict[str, Callable[[Row], float | None]] = {
            "resolution": lambda row: row.resolution_within(*self.time),
            "length": lambda row: row.column.span.years if row.column.span else None,
            "values": lambda row: row.column.size,
        }

    def test(self, term: str) -> Test:
        if term.startswith("-") and (term[1:2].isalpha() or term[1:2] == '"'):
            return self.test(term[1:]).negated()
        typed, colon, rest = term.partition(":")
        if not (colon and typed) or '"' in typed:
            return self._word(term.replace('"', "").casefold())
        values = [value.strip('"') for value in re.findall(r'"[^"]*"?|[^,]+', rest)]
        key = typed.casefold()
        name, item = split_number(key.replace("_", ".", 1), -1)  # As in pub2.doi, or pub2_doi.
        fields = () if key in KEYS else _fields_by_name().get(key if item < 0 else name, ())
        if not fields and not (key := next((each for each in KEYS if each.startswith(key)), "")):
            return self._other_key(typed, values)
        if not values:
            raise FilterError(f"{term} needs a value, with no space after the colon")
        if fields:
            return _either([_one_field(field, item, value) for field in fields for value in values])
        self.used.add(key)
        if key in (*COLUMN_TERMS, "archive", "region", "finding"):
            return self._listed(key, values)
        return _either([self._single(key, value) for value in values])

    def of_file(self, key: str, path: Path, file: FileSummary) -> Collection[str]:
        if key != "finding":
            return file.terms.get(key, ())
        rules = self._compilation.tally(path).rules
        # Both files of a duplicate count, so that the filter shows the pair.
        paired = ("warning", "collection.duplicate") * self._compilation.has_copy(path)
        return {*(each.severity for each in rules), *(each.rule for each in rules), *paired}

    def _word(self, word: str) -> Test:
        pending, labels = self._compilation.pending, self._compilation.labels
        if word == "unsaved":
            return Test(lambda path, _: bool(pending.get(path)))
        if word == "unreadable":
            return Test(lambda _, file: bool(file.problem))
        if word == "series":
            return _of_columns(lambda row: row.column.is_series)

        def in_file(path: Path, file: FileSummary) -> bool:
            return word in file.words or word in labels[path].casefold()

        def in_column(row: Row) -> bool:
            return word in f"{row.column.header}\n{row.column.name}".casefold() or in_file(row.path, row.file)

        return Test(lambda path, file: word in file.headers or in_file(path, file), in_column)

    def _listed(self, key: str, wanted: list[str]) -> Test:
        if key == "finding":
            self._compilation.need_checks()
        files = self._compilation.files.items()
        present = {value for path, file in files if file for value in self.of_file(key, path, file)}
        said = {typed.casefold() for typed in wanted}
        wanted = [typed for typed in wanted if typed.casefold() not in (NONE, ANY)]
        picked = present if ANY in said else {v for typed in wanted for v in self._meant(key, typed, present)}
        # A name that is none of our regions, such as a country, is looked for in the site's own words.
        places = [
            typed.casefold() for typed in wanted if key == "region" and not _starting(typed, _known(key))
        ]

        def of_file(path: Path, file: FileSummary) -> bool:
            if not picked.isdisjoint(values := self.of_file(key, path, file)):
                return True
            if NONE in said and not values:
                return bool(file.terms)  # Or it has not been read.
            return bool(places) and any(
                place in f"{file.site} {file.location}".casefold() for place in places
            )

        if not (terms_of := COLUMN_TERMS.get(key)):
            return Test(of_file)
        if NONE not in said:
            return Test(of_file, lambda row: not picked.isdisjoint(terms_of(row.column)))
        return Test(
            of_file, lambda row: not (own := terms_of(row.column)) or not picked.isdisjoint(own), True
        )

    def _meant(self, key: str, typed: str, present: set[str]) -> list[str]:
        """The value that was typed whole, or else those with a word that starts with it."""
        term = term_of(_VOCABULARIES[key], typed) if key in _VOCABULARIES else ""
        if term and term in present:
            return [term, *(value for value in present if value == typed)]
        if whole := [value for value in present if _letters(value) == _letters(typed) != ""] or [
            *{typed} & present
        ]:
            return whole
        if term:  # So that Ca, where no file has it, does not give Mg/Ca.
            return []
        if found := _starting(typed, present):
            return found
        if self._compilation.is_summarized and not _starting(typed, known := _known(key)):
            close = _nearest(typed, [*sorted(present), *known])
            if key == "region" and close and typed.casefold() in self._places():
                return []
            if close or key not in ("region", "name", "units", "compilation"):
                advice = f"did you mean {key}:{close}?" if close else f"these files have {_some(present)}"
                raise FilterError(f"there is no {key} {typed}; {advice}")
        return []

    def _places(self) -> str:
        return "\n".join(f"{f.site} {f.location}" for f in self._compilation.files.values() if f).casefold()

    def _single(self, key: str, typed: str) -> Test:
        test, units = None, ranges.PLAIN if key == "values" else ranges.YEARS
        if key in ("standard", "maybe"):
            from paleoannot.compilation.standards import meeting

            return _of_columns(meeting(self._compilation, typed, or_cannot_tell=key == "maybe"))
        if key in ("time", "covers"):
            test = _time_test(key, typed)
        elif key in self._measures and (holds := ranges.bounds(typed, units)):
            measure = self._measures[key]
            test = _of_columns(lambda row: (number := measure(row)) is not None and holds(number))
        elif key == "lat" and (north := ranges.bounds(typed)):
            test = Test(lambda _, file: file.latitude is not None and north(file.latitude))
        elif key == "lon" and (east := ranges.longitudes(typed)):
            test = Test(lambda _, file: file.longitude is not None and east(file.longitude))
        if not test:
            raise FilterError(f"{key}: takes {_TAKES.get(key, _TAKES['time'])}")
        return test

    def _other_key(self, typed: str, wanted: list[str]) -> Test:
        """A key that is no field of ours, but that these files have. They are read again for it."""
        key = typed.lower()
        if wanted and any(f"\n{key}\n" in file.keys for file in self._compilation.files.values() if file):
            held = self._compilation.results(Part(texts_under, key))
            texts = cache(lambda path: held[path].value if path in held else {})

            def test(typed: str) -> Test:
                if typed.casefold() == NONE:
                    return test(ANY).negated()
                fits = _fitting(Field("column", key, key), typed)
                return Test(
                    lambda path, _: any(map(fits, texts(path).values())),
                    lambda row: (
                        bool(text := texts(row.path).get(row.column.id, texts(row.path).get("", "")))
                        and fits(text)
                    ),
                )

            return _either([*map(test, wanted)])
        known = [*KEYS, *(field.name for field in all_fields())]
        close = "time" if key in ("year", "age") else _nearest(typed, known)
        advice = (
            f"did you mean {close}:?" if close else f"the terms are {', '.join(KEYS)} and any field's name"
        )
        raise FilterError(f"the filter has no term {typed}:; {advice}")


def _either(tests: list[Test]) -> Test:
    if len(tests) == 1:
        return tests[0]
    return Test(
        lambda path, file: any(test.file(path, file) for test in tests),
        (lambda row: any(test.of_row(row) for test in tests)) if any(test.column for test in tests) else None,
        any(test.is_of_some_columns for test in tests),
    )


def _time_test(key: str, typed: str) -> Test | None:
    periods = vocab_table("periods")
    named = [each for each in periods if _letters(each) == _letters(typed)] or _starting(typed, periods)
    if typed[:1].isalpha() and named:
        youngest, oldest = periods[min(named)]
        youngest = max(youngest, 0) if key == "covers" else youngest  # No record reaches the future.
    elif found := ranges.ages(typed):
        youngest, oldest = found
    else:
        return None
    time = youngest, oldest
    if key == "time":
        youngest, oldest = oldest, youngest

    def holds(span: Span | None) -> bool:
        return span is not None and span.youngest <= youngest and span.oldest >= oldest

    return Test(lambda _, file: holds(file.span), lambda row: holds(row.column.span), True, time)


def _one_field(field: Field, item: int, typed: str) -> Test:
    """With a negative `item`, any interpretation, publication or grant will do."""
    if typed.casefold() == NONE:
        return _one_field(field, item, ANY).negated()
    name, fits = field.name, cache(_fitting(field, typed))

    def holds(stated: str) -> bool:
        return any(map(fits, texts_in(stated, name, item)))

    if not field.on_column:
        return Test(lambda _, file: holds(file.stated))
    return Test(
        lambda _, file: any(holds(column.stated) for column in file.columns),
        lambda row: holds(row.column.stated),
    )


def _fitting(field: Field, typed: str) -> Callable[[str], bool]:
    wanted = typed.casefold()
    if wanted == ANY:
        return lambda text: text != "NA"  # As R writes a blank.
    if field.type == "boolean" or wanted in ("yes", "no", "true", "false"):
        if wanted not in _YES_NO:
            raise FilterError(f"{field.name}: takes yes, no, any or none")
        return lambda text: _YES_NO.get(text.casefold()) == _YES_NO[wanted]
    is_numeric = field.type in ("number", "integer", "latitude", "longitude", "metres")
    if is_numeric or wanted[:1] in "<>" or ".." in wanted:
        if holds := ranges.bounds(typed) or ranges.bounds(f"={typed}"):
            return lambda text: (number := as_number(text)) is not None and holds(number)
        if is_numeric:
            raise FilterError(f"{field.name}: takes a number, or a range such as >10 or 10..20")
    if field.vocabulary and (term := term_of(field.name, typed)):
        return lambda text: term_of(field.name, text) == term
    if field.unique or wanted.startswith("="):
        return lambda text: text.casefold() == wanted.removeprefix("=")
    return lambda text: wanted in text.casefold()


@cache
def _fields_by_name() -> dict[str, tuple[Field, ...]]:
    """By the public name, the name in a flat table or, where no other field has it, the key or the label.

    `notes` and `description` are fields of both a data set and a column.
    """
    exact: dict[str, list[Field]] = {}
    short: dict[str, list[Field]] = {}
    for field in all_fields():
        flat = f"paleoData_{field.key}" if field.owner == "column" else field.name.replace(".", "_")
        for name in {field.name.casefold(), flat.casefold()}:
            exact.setdefault(name, []).append(field)
        for name in {field.key.casefold(), field.label.casefold()} - {"year"}:
            short.setdefault(name, []).append(field)
    found = {name: fields for name, fields in short.items() if len(fields) == 1} | exact
    return {name: tuple(fields) for name, fields in found.items()}


def _known(key: str) -> Collection[str]:
    if key in _VOCABULARIES:
        return load_vocabulary().terms(_VOCABULARIES[key])
    if key == "finding":
        import paleoannot.checks.folder  # noqa: F401  It registers the rules between files.
        from paleoannot.checks.rules import RULES

        return ["error", "warning", *RULES]
    if key == "region":
        return [name for table in vocab_table("regions").values() for name in table]
    return _ROLES if key == "role" else ()


def _starting(typed: str, values: Iterable[str]) -> list[str]:
    start = _letters(typed)
    return [
        value
        for value in values
        if start in _letters(value)
        and any(
            _letters(value[word.start() :]).startswith(start or "\0") for word in _WORD_START.finditer(value)
        )
    ]


def _nearest(typed: str, known: Iterable[str]) -> str:
    by_letters = {_letters(each): each for each in reversed(list(known))}
    return next((by_letters[close] for close in get_close_matches(_letters(typed), by_letters, 1, 0.7)), "")


def _some(values: Collection[str]) -> str:
    return ", ".join(sorted(values)[:8]) + ", …" * (len(values) > 8) or NONE


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
