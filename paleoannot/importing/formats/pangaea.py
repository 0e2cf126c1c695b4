"""A download from PANGAEA: a `/* ... */` block of keys, then a table with tabs."""

import math
import re
from collections.abc import Sequence
from itertools import islice

from paleoannot.importing.formats.spreadsheet import tables_in
from paleoannot.importing.prose import citation_facts
from paleoannot.importing.source import Facts, Remark, Sheet, Study, Table
from paleoannot.schema.dois import doi_in
from paleoannot.schema.people import without_et_al
from paleoannot.tables.grid import Range, TabbedRows
from paleoannot.tables.numbers import plain_number
from paleoannot.tables.reading import text_grid

NAME = "PANGAEA"

_START = re.compile(r"(?i)/\* DATA DESCRIPTION")
_SUPPLEMENT = re.compile(r"(?i)(?:in )?supplement to: *(.*)")
_PARAMETER = re.compile(r"(?P<name>.*?)(?: \[(?P<units>[^\]]*)\])?(?: \((?:[^()]|\([^()]*\))*\))?")
_OWN_CITATION = re.compile(
    r"(?P<people>.*?) \((?:\d{4}|[a-z ]+)\): (?P<title>.*?)(?: \[dataset.*?\])?\.? "
    r"(?:PANGAEA|doi:|https?:|[^.]*, PANGAEA)"
)
_LINK = re.compile(r" *\(UR[IL]: \S*\)")
_ZERO_YEAR = re.compile(r"(?i)\bb2k\b|\b(?:before|b\.?) ?(?:AD |CE )?(?:19|20)\d\d\b")
_MOST_EVENTS_NOTED = 30
_SAME_LEVEL = 50  # Metres between the two ends of an event, whose middle is then its elevation.


def read(sheets: list[Sheet]) -> list[Table]:
    tables: list[Table] = []
    for sheet in sheets:
        if _START.search(sheet.start[:2_000]):
            sheet.format = NAME
            tables += _tables(sheet)
    return tables


def _tables(sheet: Sheet) -> list[Table]:
    if sheet.text is not None:
        separator = "\t" if "\t" in sheet.start else ""
        is_saved_again = '\t"' in sheet.start or not separator  # By a spreadsheet.
        sheet.use_rows(text_grid(sheet.text, separator).rows if is_saved_again else TabbedRows(sheet.lines))
    rows = sheet.grid.rows
    end = next((index for index, row in enumerate(rows) if row and row[0].strip() == "*/"), len(rows))
    keys = _keys(rows[:end])
    sheet.study, sheet.explained = _study(keys), {*range(end + 1)}
    filled = [*islice((index for index in range(end + 1, len(rows)) if any(rows[index])), 2)]
    if len(filled) < 2:
        return []
    bottom = next(index for index in reversed(range(len(rows))) if re.search(r"\w", "".join(rows[index]))) + 1
    header, parameters = rows[filled[0]], keys.get("parameter(s)", [])
    width = max(index + 1 for index, cell in enumerate(header) if cell)
    if parameters and not len(parameters) <= width <= len(parameters) + 6:
        tables = tables_in(sheet, range(end + 1, len(rows)))
    else:
        tables = [Table(sheet, Range(filled[1], 0, max(bottom, filled[1] + 1), width), (filled[0],))]
    for table in tables:
        table.declared |= _declared(table, parameters)
        if parameters and not table.declared:
            table.remarks.append(Remark(table.place, "the list of parameters does not fit the header"))
    return tables


def _keys(rows: Sequence[list[str]]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    key = ""
    for first, *rest in filter(None, rows):
        key = first.strip().rstrip(":").lower() or key
        if value := " ".join(filter(None, rest)).strip():
            keys.setdefault(key, []).append(value)
    return keys


def _parts(line: str) -> tuple[str, dict[str, str]]:
    first, *rest = line.split(" * ")
    pairs = (part.partition(": ") for part in (first, *rest))
    return first, {key.upper(): _LINK.sub("", value).strip() for key, _, value in pairs}


def _study(keys: dict[str, list[str]]) -> Study:
    citation, *more = keys.get("citation") or [""]
    citation, *inline = re.split(r"(?i),? *(?=(?:in )?supplement to:)", citation, maxsplit=1)
    own = _OWN_CITATION.match(citation)
    facts = {
        "studyName": own["title"].rstrip(",") if own else "",
        "investigators": without_et_al(own["people"]) if own else "",
        "originalDataUrl": f"https://doi.org/{doi}" if (doi := doi_in(citation)) else "",
        "description": " ".join(keys.get("abstract", [])),
        "license": _LINK.sub("", " ".join(keys.get("license", []))),
        "notes": " ".join(
            [*keys.get("comment", []), f"Data citation: {citation.strip(', ')}" if citation else ""]
        ),
    }
    papers = [found[1] for line in (*inline, *more) if (found := _SUPPLEMENT.match(line))]
    papers += keys.get("supplement to", []) + keys.get("in supplement to", [])
    related = [each for key in ("related to", "reference(s)") for each in keys.get(key, [])]
    if not papers and len(related) <= 5:
        facts["notes"] += "".join(f" Related to: {each}" for each in related)
    site = _site(keys.get("event(s)", []), " * ".join(keys.get("coverage", [])))
    facts["notes"] += site.pop("notes", "")
    return Study(facts | site, [*map(citation_facts, papers)])


def _site(lines: list[str], coverage: str) -> Facts:
    events = [*map(_parts, lines)]
    places = [place for _, parts in events for place in _places(parts)] or _places(_parts(coverage)[1])

    def shared(key: str) -> str:
        values = {parts.get(key, "") for parts in places or [parts for _, parts in events]}
        return values.pop() if len(values) == 1 else ""

    heights = [_metres(parts["ELEVATION"]) for parts in places if "ELEVATION" in parts]
    is_level = len(events) == 1 and len(heights) == 2 and max(heights) - min(heights) <= _SAME_LEVEL
    elevation = shared("ELEVATION") or (f"{sum(heights) / 2:g}" if is_level else "")
    facts = {"geo.elevation": elevation, "geo.location": shared("LOCATION")}
    labels = [re.sub(r" \(.*", "", label) for label, _ in events]
    if len(events) == 1:
        facts["geo.siteName"] = labels[0]
        facts["collectionYear"] = (events[0][1].get("DATE/TIME") or events[0][1].get("DATE/TIME START", ""))[
            :4
        ]
    elif events:
        listed = (
            f"{label} ({parts.get('LATITUDE', '?')}, {parts.get('LONGITUDE', '?')})"
            for label, (_, parts) in zip(labels, events, strict=True)
        )
        facts["notes"] = (
            f" Events: {'; '.join(listed) if len(events) <= _MOST_EVENTS_NOTED else len(events)}."
        )
    for key, low, high in (("LATITUDE", "_south", "_north"), ("LONGITUDE", "_west", "_east")):
        values = sorted(
            (parts[key] for parts in places if re.fullmatch(r"-?\d+(\.\d*)?", parts[key])), key=float
        )
        facts |= {low: values[0], high: values[-1]} if values else {}
    return facts


def _places(parts: dict[str, str]) -> list[dict[str, str]]:
    """An event has one position, or a start and an end."""
    ends = (
        parts | {key.removesuffix(end): value for key, value in parts.items() if key.endswith(end)}
        for end in (" START", " END")
        if f"LATITUDE{end}" in parts
    )
    return [each for each in ([*ends] or [parts]) if "LATITUDE" in each and "LONGITUDE" in each]


def _metres(text: str) -> float:
    return plain_number(text.removesuffix(" m")) or math.nan


def _short_name(heading: str, parameter: str) -> str:
    """The heading has the units and the start of the comment or method after it."""
    start = heading.partition(" [")[0]
    cuts = [start[: found.start()] for found in re.finditer(r" \(", start)]
    return next((cut for cut in (start, *cuts) if parameter.endswith(f"({cut})")), start).strip()


def _declared(table: Table, parameters: list[str]) -> dict[int, Facts]:
    columns = range(table.cells.left, table.cells.right)
    if len(parameters) > len(columns) or not table.header:
        return {}
    declared = {}
    # A download can put the event's own columns first.
    for column, line in zip(columns[len(columns) - len(parameters) :], parameters, strict=False):
        first, parts = _parts(line)
        named = _PARAMETER.fullmatch(first)
        heading, units = table.grid.cell(table.header[0], column), (named["units"] or "") if named else ""
        if units and f"[{units}]" not in heading:
            continue
        facts = {
            "longName": named["name"] if named else first,
            "units": "" if units.endswith("±") else units,
            "measurementMethod": parts.get("METHOD/DEVICE") or parts.get("METHOD", ""),
            "description": parts.get("COMMENT", ""),
        }
        if (zero := _ZERO_YEAR.search(facts["description"])) and units in ("a", "ka"):
            facts["units"] = f"{units} {zero[0]}"
        declared[column] = {name: text for name, text in facts.items() if text} | {
            "_short": _short_name(heading, first)
        }
    return declared
