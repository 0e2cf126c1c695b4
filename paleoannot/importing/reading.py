"""Reading a source, from a file or a data frame."""

import hashlib
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from paleoannot.errors import PaleoannotError
from paleoannot.importing.age_models.runs import runs_at
from paleoannot.importing.doubts import ENCODING, YES, Answers
from paleoannot.importing.formats import FORMATS
from paleoannot.importing.source import MOST_COLUMNS, MOST_TABLES, Remark, Sheet, Source, Table
from paleoannot.tables.grid import MOST_CELLS, Grid, Range
from paleoannot.tables.reading import read_bytes
from paleoannot.tables.text import to_text
from paleoannot.tables.workbook import as_text, is_workbook, shown_grids


def read_source(path: Path, answers: Answers | None = None) -> Source:
    """Raises PaleoannotError. A source in which no table was found is returned, as a person may find one."""
    if path.suffix.lower() == ".lpd":
        raise PaleoannotError(f"{path}: it is a LiPD file already; open it with `paleoannot {path}`")
    if runs := runs_at(path, (answers or {}).get("ensemble") == YES):
        from paleoannot.importing.age_models.reading import run_source

        return replace(run_source(path, runs, answers or {}), answers=answers or {})
    data = read_bytes(path)
    source = Source(path, [], [], fingerprint=hashlib.sha256(data).hexdigest(), answers=answers or {})
    encoding = source.answers.get(ENCODING)
    try:
        if is_workbook(data):
            source.sheets = [Sheet(cells=grid, answers=source.answers) for grid in shown_grids(data)]
            source.remarks += _about_looks(source)
        else:
            text, source.encoding = to_text(data, encoding)
            source.sheets = [Sheet(text, suffix=path.suffix.lower(), answers=source.answers)]
            source.remarks += [] if encoding else _about_encoding(text, source.encoding)
        for format in FORMATS:
            source.tables += format.read([sheet for sheet in source.sheets if not sheet.format])
    except ValueError as error:
        raise PaleoannotError(f"{path}: cannot be read: {error}") from error
    if not source.tables and not any(any(row) for sheet in source.sheets for row in sheet.grid.rows):
        raise PaleoannotError(f"{path}: it is empty")
    source.sheets += dict.fromkeys(table.sheet for table in source.tables if table.sheet not in source.sheets)
    source.tables.sort(key=lambda table: (source.sheets.index(table.sheet), table.is_chron))
    return within_limits(source)


def frame_source(frame: Any, name: str = "data frame") -> Source:
    """A pandas data frame, as it stands. An index is a column if it has a name, or is not the row count."""
    if frame.size > MOST_CELLS:
        raise PaleoannotError(f"{name}: too large: over the limit of {MOST_CELLS:,} cells")
    is_counting = not any(frame.index.names) and frame.index.dtype.kind == "i"
    frame = frame if is_counting else frame.reset_index(allow_duplicates=True)
    labels = [label if isinstance(label, tuple) else (label,) for label in frame.columns]
    header = [[*map(as_text, level)] for level in zip(*labels, strict=True)]
    columns = []
    for _, series in frame.items():
        # A float32 becomes the digits that it prints as, not those of the float64 nearest to it.
        cells = (
            series.to_numpy().astype(str).tolist()
            if series.dtype == "float32"
            else map(as_text, series.tolist())
        )
        columns.append(
            ["" if is_empty else cell for cell, is_empty in zip(cells, series.isna(), strict=True)]
        )
    sheet = Sheet(cells=Grid([*header, *map(list, zip(*columns, strict=True))]), format="data frame")
    area = Range(len(header), 0, len(sheet.grid.rows), len(columns))
    tables = [Table(sheet, area, tuple(range(len(header))))] if frame.size else []
    return within_limits(Source(Path(name), [sheet], tables))


def within_limits(source: Source) -> Source:
    if len(source.tables) > MOST_TABLES:
        raise PaleoannotError(f"{source.path}: too large: over the limit of {MOST_TABLES:,} tables")
    areas = [table.cells for table in source.tables]
    if sum(area.right - area.left for area in areas) > MOST_COLUMNS:
        raise PaleoannotError(f"{source.path}: too large: over the limit of {MOST_COLUMNS:,} columns")
    if sum((area.right - area.left) * (area.bottom - area.top) for area in areas) > MOST_CELLS:
        raise PaleoannotError(f"{source.path}: too large: over the limit of {MOST_CELLS:,} cells")
    return source


def _about_looks(source: Source) -> list[Remark]:
    if "formats" in source.answers or all(sheet.grid.shown.is_known for sheet in source.sheets):
        return []
    text = "the fonts, number formats and hidden rows of this workbook cannot be read; save it as xlsx"
    return [Remark("", text, "doubt", "formats")]


def _about_encoding(text: str, encoding: str) -> list[Remark]:
    """Nothing can tell one old encoding from another, but a person can, from a word or two."""
    if encoding.startswith("utf") or text.isascii():
        return []
    places = (found.start() for found in islice(re.finditer(r"[^\x00-\x7f]", text), 20))
    words = (text[max(at - 12, 0) : at + 1].split()[-1:] + text[at : at + 12].split()[:1] for at in places)
    samples = [*dict.fromkeys(word[0] + word[1][1:] for word in words if len(word) == 2)][:3]
    name = encoding.removeprefix("sloppy-")
    return [
        Remark(
            "",
            f"the text is not UTF-8 and was read as {name}, which gives {', '.join(samples)}",
            "doubt",
            ENCODING,
        )
    ]
