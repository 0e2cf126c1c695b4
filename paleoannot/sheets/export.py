"""Making the sheet's rows."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.checks import Finding, column_findings, file_findings
from paleoannot.columns.series import short_number, summarize
from paleoannot.columns.time_span import TimeAxis, column_span, time_axis
from paleoannot.editing.outputs import is_unchanged_output
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import save_marks
from paleoannot.lipd.discovery import find_with_relative_paths
from paleoannot.lipd.places import NO_VALUE_KEYS, items_of
from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, Field, all_fields, fields_of
from paleoannot.schema.values import NoValue, value_text
from paleoannot.sheets import headings
from paleoannot.sheets.cell_text import shortened
from paleoannot.sheets.headings import Slot, exported_as, order_of, scopes_of, usual_slots
from paleoannot.sheets.stamps import Stamp
from paleoannot.sheets.writing import Heading, write_rows
from paleoannot.tables.grid import MOST_BYTES, MOST_CELLS
from paleoannot.text import decode
from paleoannot.vocabulary import load_vocabulary

_MOST_ITEMS = 30  # Of publications, grants or interpretations. Later ones are not shown.
_USUAL_ITEMS = 3  # As in LiPDverse's sheets. One file with 20 publications would add 150 headings.
_MOST_FINDINGS = 8
_BEFORE = (*headings.KEYS, *headings.EVIDENCE)
_NUMERIC = ("number", "integer", "latitude", "longitude", "metres")
_YES_NO = ("yes", "no")
_SHARE_OF_LIMITS = 0.85  # The rest is room for edits.
_CELL_BYTES, _STAMP_BYTES = 3, 9


class Exported(NamedTuple):
    shown: dict[str, str]  # The keys and the evidence.
    cells: dict[Slot, str]  # Those that are filled.
    stamp: Stamp


def path_text(path: Path) -> str:
    """The same in every locale."""
    return decode(os.fsencode(path.as_posix()))


def file_labels(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's place below its PATH, or its path as given where two would otherwise be alike."""
    found = {path: path_text(relative) for path, relative in find_with_relative_paths(paths)}
    counts = Counter(found.values())
    return {path: label if counts[label] == 1 else path_text(path) for path, label in found.items()}


def rows_of(dataset: Dataset, chronologies: bool, compilation: str) -> list[Exported]:
    """They lack the file's label, which depends on the other files."""
    rows: list[Exported] = []
    of_file, findings = dict(_filled(dataset)), file_findings(dataset, bag=False)
    saves = save_marks(dataset.metadata)
    in_later_rows = {slot: shortened(text) for slot, text in of_file.items()}
    for table in (table for table in dataset.tables if chronologies or not table.is_chron):
        axis = time_axis(table)
        for column in table.columns:
            scopes = scopes_of(column)
            own = ((exported_as(slot, scopes), text) for slot, text in _filled(column))
            # The heading already says a scope.
            cells = of_file | {
                slot: text for slot, text in own if not (slot.scope and slot.field == names.SCOPE)
            }
            is_here = [f for f in findings if f.column == column.id or not (f.column or rows)]
            shown = _keys(column) | _evidence(column, axis, [*column_findings(column), *is_here])
            if compilation:
                shown[headings.MEMBERSHIP] = value_text(is_member(column, compilation))
            stamp = Stamp.of(column, shown | {slot.heading: text for slot, text in cells.items()}, saves)
            rows.append(Exported(shown, cells, stamp))
            of_file = in_later_rows
    return rows


def labelled(rows: list[Exported], label: str) -> list[Exported]:
    own = {headings.FILE: label}
    return [Exported(shown | own, cells, stamp.also(own)) for shown, cells, stamp in rows]


def is_member(column: Column, compilation: str) -> bool:
    return compilation.casefold() in map(str.casefold, column.compilations)


def _filled(target: Dataset | Column) -> Iterator[tuple[Slot, str]]:
    is_column = isinstance(target, Column)
    top = target.raw if isinstance(target, Column) else target.metadata
    has_no_values = any(key in top for key in NO_VALUE_KEYS.values())
    for owner in COLUMN_OWNERS if is_column else DATASET_OWNERS:
        for item in range(min(len(items_of(top, owner)), _MOST_ITEMS) or has_no_values):
            for field in fields_of(owner):
                if not field.unique and (text := target.answer(field.name, item)):
                    yield Slot.of(field, item), str(text)


def _keys(column: Column) -> dict[str, str]:
    return {
        headings.COLUMN: headings.position_text(column.id),
        headings.DATASET: column.dataset.name,
        headings.TSID: column.tsid,
        headings.DATASET_ID: column.dataset.get(headings.DATASET_ID),
    }


def _evidence(column: Column, axis: TimeAxis | None, findings: list[Finding]) -> dict[str, str]:
    evidence = {headings.HEADER: column.header, headings.RANGE: range_text(column)}
    if axis and not axis.is_radiocarbon and (span := column_span(column, axis)):
        evidence |= {
            headings.FIRST_YEAR: f"{span.first_year:.0f}",
            headings.LAST_YEAR: f"{span.last_year:.0f}",
        }
    findings.sort(key=lambda finding: finding.severity != "error")
    said = [f"{'' if f.column else 'the file: '}{f.message} [{f.rule}]" for f in findings[:_MOST_FINDINGS]]
    more = [f"and {len(findings) - len(said):,} more"] if findings[len(said) :] else []
    return evidence | {headings.FINDINGS: " | ".join(said + more)}


def range_text(column: Column) -> str:
    summary = summarize(column)
    if summary.low is None or summary.high is None:
        return summary.range
    return f"from {short_number(summary.low)} to {short_number(summary.high)}"


def choose_slots(rows: list[Exported], every_field: bool) -> tuple[list[Slot], list[Slot]]:
    """The sheet's fields, and the rarest ones, which are left out where `apply` could not read them all."""
    counts = Counter(slot for row in rows for slot in row.cells)
    slots = {*usual_slots(), *counts}
    if not every_field:
        slots = {slot for slot in slots if slot.on_column or slot.item < _USUAL_ITEMS}
    items = {(slot.definition.owner, slot.item, slot.scope) for slot in slots}
    for field in all_fields():
        if every_field and field.owner != names.INTERPRETATION:
            slots.add(Slot.of(field))
        for owner, item, scope in items if every_field or field.name in names.INTERPRETATION_FIELDS else ():
            if owner == field.owner and not (scope and field.name == names.SCOPE):
                slots.add(Slot.of(field, item, scope))
    sizes: Counter[Slot] = Counter()
    for row in rows:
        for slot, text in row.cells.items():
            sizes[slot] += len(text) + _STAMP_BYTES
    fixed = sum(len(text) + _STAMP_BYTES + _CELL_BYTES for row in rows for text in row.shown.values())
    rarest_last = sorted(slots, key=lambda slot: (slot not in usual_slots(), -counts[slot], order_of(slot)))
    totals = accumulate(sizes[slot] + _CELL_BYTES * len(rows) for slot in rarest_last)
    fitting = sum(fixed + total < _SHARE_OF_LIMITS * MOST_BYTES for total in totals)
    widest = int(_SHARE_OF_LIMITS * MOST_CELLS) // max(len(rows), 1) - len(_BEFORE)
    kept = max(min(fitting, widest), len(usual_slots()))
    return sorted(rarest_last[:kept], key=order_of), [slot for slot in rarest_last[kept:] if counts[slot]]


def write_sheet(path: Path, rows: list[Exported], slots: list[Slot]) -> None:
    before = [Heading(text, text in (headings.FIRST_YEAR, headings.LAST_YEAR)) for text in _BEFORE]
    if rows and headings.MEMBERSHIP in rows[0].shown:
        before.append(Heading(headings.MEMBERSHIP, choices=_YES_NO))
    fields = (Heading(s.heading, s.definition.type in _NUMERIC, _choices(s.definition)) for s in slots)
    after = map(Heading, (headings.DATASET_ID, headings.STAMP))
    write_rows(path, [*before, *fields, *after], _cells(rows, before, slots))


def _choices(field: Field) -> tuple[str, ...]:
    if field.vocabulary:
        return (*sorted(load_vocabulary().terms(field.name), key=str.casefold), *NoValue)
    return _YES_NO if field.type == "boolean" else ()


def _cells(rows: list[Exported], before: list[Heading], slots: list[Slot]) -> Iterator[list[str]]:
    is_shown = set(slots)
    for shown, cells, stamp in rows:
        yield [
            *(shown.get(heading.text, "") for heading in before),
            *(cells.get(slot, "") for slot in slots),
            shown[headings.DATASET_ID],
            str(stamp.without(slot.heading for slot in cells.keys() - is_shown)),
        ]


def refuse_to_lose_work(path: Path) -> None:
    """Work can hide anywhere in a sheet: in another tab, a comment, a colour or the order of the rows."""
    if path.is_file() and path.stat().st_size and not is_unchanged_output(path):
        raise PaleoannotError(
            f"{path}: not replaced: it is not exactly as export wrote it, so it may hold edits or notes;"
            " give another name, or --force replaces it"
        )
