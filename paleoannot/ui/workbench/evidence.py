"""What a file says about a column, or about the data set: the plot, the author's words, site and paper."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from textual.content import Content

from paleoannot import names
from paleoannot.columns.series import axes_of, summarize
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.keys import Node, as_text, listed, text_of
from paleoannot.text import counted
from paleoannot.ui.content import (
    ACCENT,
    BLANK,
    ERROR,
    MUTED,
    WARNING,
    Lines,
    beside,
    fit,
    joined,
    line,
    paragraphs,
    wrapped,
)
from paleoannot.ui.plot import Trace, plot
from paleoannot.ui.workbench.view import Pane

if TYPE_CHECKING:
    from paleoannot.checks.finding import Finding

_TELLING_KEYS = {
    "description": "",
    "longName": "",
    "notes": "notes",
    "proxyObservationType": "observed",
    "inferredVariableType": "inferred",
    "measurementMaterial": "material",
    "sensorSpecies": "species",
    "datum": "datum",
}
_ROOMY_HEIGHT, _TALLEST_PLOT = 16, 30
_WIDTH_FOR_VALUES, _CELL_WIDTH, _CELLS_BESIDE = 80, 10, 3
_MOST_MARKS = 60
_KEY_WIDTH, _LONGEST_VALUE = 28, 2000


def place_words(latitude: float | None, longitude: float | None, elevation: float | None) -> str:
    if latitude is None or longitude is None:
        return "no coordinates"
    place = f"{abs(latitude):.1f}°{'NS'[latitude < 0]} {abs(longitude):.1f}°{'EW'[longitude < 0]}"
    return place if elevation is None else f"{place}, {elevation:,.0f} m"


def site(dataset: Dataset) -> str:
    place = place_words(dataset.latitude, dataset.longitude, dataset.elevation)
    return " · ".join(filter(None, (dataset.get(names.ARCHIVE), dataset.site_name[:60], place)))


def citation(publication: Node) -> str:
    authors = [as_text(author) for author in listed(publication.get("author"))]
    first = authors[0].replace(";", ",").partition(",")[0] if authors else ""
    lead = " ".join(filter(None, (first, text_of(publication, "year") or text_of(publication, "pubYear"))))
    return ": ".join(filter(None, (lead, text_of(publication, "title"))))


def paper(dataset: Dataset) -> str:
    return next(filter(None, map(citation, dataset.publications)), "no publication")


def facts(pairs: Iterable[tuple[str, str | Content]], width: int, most: int, margin: int = 6) -> Lines:
    """Labelled lines, without those that are empty."""
    rows = (line((label.ljust(margin), MUTED), text) for label, text in pairs if line(text).plain)
    return paragraphs(rows, width, most, indent=margin)


def record(dataset: Dataset, width: int) -> Lines:
    return facts([(" site", site(dataset)), (" paper", paper(dataset))], width - 1, 1, 7)


def evidence(dataset: Dataset, column_id: str, findings: Sequence[Finding], width: int, height: int) -> Pane:
    # Terms that are not standard are what the questions are about, and a missing id says nothing.
    pressing = {f.problem: f for f in findings if f.column == column_id and not f.fix}
    warnings = tuple(_finding_line(f) for f in pressing.values() if not f.rule.startswith("vocabulary."))
    return _pane(dataset, dataset.revision, column_id, warnings[:3], width, height)


@lru_cache(maxsize=8)
def _pane(
    dataset: Dataset, _revision: int, column_id: str, warnings: tuple[Content, ...], width: int, height: int
) -> Pane:
    is_roomy = height >= _ROOMY_HEIGHT
    if not (column := dataset.by_position.get(column_id)):
        columns = ", ".join(dict.fromkeys(each.header for each in dataset.paleo_columns[:40]))
        told = [("holds", columns), *(("notes", dataset.get(key)) for key in ("description", "notes"))]
        whole = facts(told, width, max(height // 2, 2))
        return Pane((dataset.name, "bold"), [*paragraphs(warnings, width, 2), *whole])
    summary, units = summarize(column), column.get("unitsOriginal") or column.get(names.UNITS)
    told_by = {column.get(key)[:_LONGEST_VALUE]: label for key, label in _TELLING_KEYS.items()}
    words = joined(line((label and f"{label} ", MUTED), text) for text, label in told_by.items() if text)
    said = [*paragraphs(warnings, width, 1 + is_roomy), *wrapped(words, width, 2 + is_roomy)]
    below = [*[BLANK] * bool(is_roomy and said), *said[: 6 if is_roomy else 2]]
    drawn = _plot_and_values(column, width, min(height - len(below), _TALLEST_PLOT))
    missing = f", {summary.missing:,} missing" if summary.missing else ""
    return Pane(
        line((column.header or "no name", "bold"), f" [{units}]" if units else ""),
        [*drawn, *below],
        (counted(summary.count - summary.missing, "value") + missing, MUTED),
    )


def series_plot(column: Column, width: int, height: int) -> Lines:
    return _series_plot(column, _axis_for(column, column.dataset.revision), width, height)


@lru_cache(maxsize=16)
def _series_plot(column: Column, axis: Column | None, width: int, height: int) -> Lines:
    values = column.number_buffer
    xs = axis.number_buffer if axis else range(1, len(values) + 1)
    name = f"{axis.name} {axis.get(names.UNITS)}".strip() if axis else "row"
    return plot(
        [Trace(xs, values, "marks" if column.is_chron and len(values) < _MOST_MARKS else "line")],
        width,
        height,
        name,
    )


@lru_cache(maxsize=8)
def _axis_for(column: Column, _revision: int) -> Column | None:
    named = (other for other in column.table.columns if other.name in ("age", "year"))
    axes = (other for other in chain(named, axes_of(column.table)) if other is not column)
    return next((other for other in axes if summarize(other).low is not None), None)


def _plot_and_values(column: Column, width: int, height: int) -> Lines:
    left = width - _CELLS_BESIDE * _CELL_WIDTH - 2 if width >= _WIDTH_FOR_VALUES else width
    if not (drawn := series_plot(column, left, height)):
        return _first_rows(column, width // _CELL_WIDTH, height)
    return drawn if left == width else beside(drawn, _first_rows(column, _CELLS_BESIDE, height), left, "  ")


def _first_rows(column: Column, count: int, height: int) -> Lines:
    """Of the column, between its axis and its neighbours."""
    others, place = column.table.columns, column.table.columns.index(column)
    near = sorted(range(max(place - count, 0), min(place + count, len(others))), key=lambda n: abs(n - place))
    wanted = dict.fromkeys([column, _axis_for(column, column.dataset.revision) or column])
    shown = sorted([*(wanted | dict.fromkeys(others[n] for n in near))][: max(count, 1)], key=others.index)
    cells = zip_longest(*([each.header, *_first_cells(each)] for each in shown), fillvalue="")
    lines = []
    for number, row in zip(range(height), cells, strict=False):
        styles = (MUTED if each is not column else "" if number else ACCENT for each in shown)
        lines.append(joined((fit(cell, _CELL_WIDTH - 1) for cell in zip(row, styles, strict=True)), " "))
    return lines


@lru_cache(maxsize=32)
def _first_cells(column: Column) -> list[str]:
    return column.cells()[:_TALLEST_PLOT]


def _finding_line(finding: Finding) -> Content:
    return line((finding.problem, ERROR if finding.severity == "error" else WARNING))


def everything_about(dataset: Dataset, column_id: str, findings: Sequence[Finding], width: int) -> Lines:
    """The full page, with nothing cut to fit."""
    lines = paragraphs((_finding_line(each) for each in findings if each.column == column_id), width)
    sections: list[tuple[str, Node]] = []
    if column := dataset.by_position.get(column_id):
        lines += [*series_plot(column, width, 12), BLANK, *_first_rows(column, width // _CELL_WIDTH, 8)]
        sections.append((f"Column {column.id}", column.raw))
        sections += [(f"Interpretation {n}", node) for n, node in enumerate(column.interpretations, 1)]
    sections.append(("Data set", {"site": site(dataset), **dataset.metadata}))
    sections += [(f"Publication {n}", node) for n, node in enumerate(dataset.publications, 1)]
    for heading, node in sections:
        entries = ((key, as_text(value)[:_LONGEST_VALUE]) for key, value in node.items())
        lines += [*[BLANK] * bool(lines), line((heading, "bold"))]
        lines += facts(((f"{key} ", text) for key, text in entries), width, 40, min(_KEY_WIDTH, width // 2))
    return lines
