"""A run as a source: its three tables, and the questions that its files leave open."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from paleoannot.errors import PaleoannotError
from paleoannot.importing.age_models import bacon
from paleoannot.importing.age_models.dates import date_columns_of
from paleoannot.importing.age_models.ensemble import Ensemble, from_ages, from_matrix
from paleoannot.importing.age_models.runs import SUFFIXES, Kind, Run, date_columns, plain, summary_columns
from paleoannot.importing.formats.given import Given, table_of
from paleoannot.importing.source import Facts, ModelPart, Remark, Sheet, Source
from paleoannot.importing.words import is_missing
from paleoannot.lipd import limits
from paleoannot.tables.numbers import in_plain_notation, looks_like_number, plain_number
from paleoannot.tables.reading import read_bytes, read_grids, text_grid
from paleoannot.tables.text import SEPARATORS, SPACES, best_separator, split_lines, split_rows, to_text
from paleoannot.tables.workbook import is_workbook

_DEPTH_UNITS = {"cm": "Centimetres", "m": "Metres", "mm": "Millimetres"}
_DATUMS = {
    "BP": "Years before 1950",
    "ka": "Thousands of years before 1950",
    "b2k": "Years before 2000",
    "AD": "Years of the Common Era",
}
_AGE_UNITS = ((r"b2k", "b2k"), (r"\bk(a|yr)\b", "ka"), (r"\bbp\b", "BP"), (r"\b(ad|ce)\b", "AD"))
_PLAIN_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_BY_PRODUCTS = ("_depths.txt", "_calibrated.txt")


def run_source(path: Path, runs: list[Run], answers: Mapping[str, str]) -> Source:
    """`path` is what the person gave. Raises PaleoannotError."""
    top = path if path.is_dir() else path.parent
    named = {run.main.path.relative_to(top).as_posix(): run for run in runs}
    wanted = answers.get("run", "")
    chosen = (
        [named[wanted]]
        if wanted in named
        else [r for name, r in named.items() if wanted.lower() in name.lower()]
    )
    if len(chosen) != 1:
        choices = tuple((name, f"{name} ({run.program or 'an ensemble'})") for name, run in named.items())
        text = f"it holds {len(runs)} runs of age models: {', '.join([*named][:12])}"
        return Source(path, [], [], remarks=[Remark("", text, "doubt", "run", choices)])
    reader = _Reader(chosen[0], answers)
    try:
        source = reader.source(path)
    except ValueError as error:
        raise PaleoannotError(f"{reader.reading}: cannot be read: {error}") from error
    if path.is_dir():
        used = {each for run in runs for each in run.paths}
        beside = sorted(
            each for each in chosen[0].main.path.parent.iterdir() if each.suffix.lower() in SUFFIXES
        )
        if others := [
            each.name for each in beside if each not in used and not each.name.endswith(_BY_PRODUCTS)
        ]:
            source.remarks.append(Remark("", f"not read, as no part of the age model: {', '.join(others)}"))
    return source


class _Reader:
    def __init__(self, run: Run, answers: Mapping[str, str]) -> None:
        self.run, self.answers = run, answers
        self.reading = run.main.path
        self.remarks: list[Remark] = []
        self.digest = hashlib.sha256()
        self.datum_of_draws = ""
        self.method: Facts = {"algorithm": answers.get("method", run.program), "source": run.main.path.name}

    def source(self, path: Path) -> Source:
        ensemble = self._matrix() or self._bacon()
        summary = self.summary or (_summary_of(ensemble) if ensemble else [])
        dates = self._rows("dates", date_columns)
        depth_units = self._depth_units(ensemble, dates)
        age_units = self._age_units(ensemble)
        # Bacon and clam work in years BP, whatever they print.
        own_units = "yr BP" if self.run.program in ("Bacon", "clam") and age_units == "yr AD" else age_units
        tables = []
        if dates:
            columns = [*date_columns_of(dates, depth_units, own_units, self._is_radiocarbon())]
            tables.append((columns, ModelPart("measurement", {})))
        method = {key: text for key, text in (self.method | self.settings).items() if text}
        if summary:
            tables.append(([*_named_summary(summary, depth_units, age_units)], ModelPart("summary", method)))
        if ensemble:
            name = "yearEnsemble" if own_units == "yr AD" else "ageEnsemble"
            first = [line.split(b",", 2)[1].decode() for line in ensemble.csv.splitlines()]
            members = ensemble.ages.shape[1]
            columns = [
                Given("depth", {"units": depth_units}, ensemble.depths),
                Given(f"first of {members:,} members", {"variableName": name, "units": own_units}, first),
            ]
            tables.append((columns, ModelPart("ensemble", method, ensemble.csv, members)))
        source = Source(path, [], [], remarks=self.remarks, fingerprint=self.digest.hexdigest())
        for columns, part in tables:
            sheet = Sheet(format=f"{self.method['algorithm'] or 'an'} age model")
            table = table_of(
                sheet, columns, "dates" if part.kind == "measurement" else part.kind, is_chron=True
            )
            table.model = part
            source.sheets.append(sheet)
            source.tables.append(table)
        return source

    def _bytes(self, kind: Kind) -> bytes:
        if kind not in self.run.files:
            return b""
        self.reading = self.run.files[kind].path
        self.digest.update(data := read_bytes(self.reading))
        return data

    def _text(self, kind: Kind) -> str:
        return to_text(self._bytes(kind))[0]

    def _rows(self, kind: Kind, is_header: Callable[[list[str]], object]) -> list[list[str]]:
        """From the header down."""
        grid = text_grid(re.sub(r",\t+", ",", self._text(kind)))  # Bacon's example pads with tabs.
        rows = [[*map(str.strip, row)] for row in grid.rows if any(map(str.strip, row))]
        top = next((at for at, row in enumerate(rows) if is_header(row)), None)
        if top is None and kind in self.run.files:
            raise ValueError("it has no header of depths and ages")
        if kind == "summary" and top:
            self.method["notes"] = " ".join(cell for row in rows[:top] for cell in row if cell)
        return rows[top:]

    @cached_property
    def summary(self) -> list[Given]:
        """With any row of units as each column's `units`."""
        if not (rows := self._rows("summary", summary_columns)):
            return []
        header, *body = rows
        places = summary_columns(header)
        units = body.pop(0) if body and not any(map(looks_like_number, body[0])) else []
        width = max(at + 1 for at, heading in enumerate(header) if heading)
        if bad := next((row for row in body if len(row) < width or not _is_dated(row, places)), None):
            raise ValueError(f"the row that starts {' '.join(bad)[:40]} is not a depth with its ages")
        if not body:
            raise ValueError("it holds no ages")
        return [
            Given(heading, {"units": "".join(units[at : at + 1]).strip("-")}, [row[at] for row in body])
            for at, heading in enumerate(header[:width])
            if heading
        ]

    @cached_property
    def settings(self) -> Facts:
        text = self._text("settings")
        if self.run.program == "clam":
            return {"parameters": "; ".join(filter(None, map(str.strip, split_lines(text)[1:])))}
        pairs = (line.rpartition("#") for line in split_lines(text))
        return {
            "parameters": "; ".join(f"{name.strip()}={value.strip()}" for value, _, name in pairs if name)
        }

    def _setting(self, pattern: str) -> str:
        found = re.search(pattern, self.settings["parameters"])
        return found[1] if found else ""

    @cached_property
    def _control(self) -> str:
        return self._text("control")

    def _is_radiocarbon(self) -> bool | None:
        curve = self._setting(r"\bcc=(\d)")
        if curve or self._control:
            return curve != "0" if curve else "\nCal 1" in self._control
        return None

    def _ask(self, question: str, text: str, choices: Mapping[str, str]) -> None:
        self.remarks.append(Remark(self.run.main.path.name, text, "doubt", question, tuple(choices.items())))

    def _stated(self, parts: tuple[str, ...]) -> list[str]:
        """The headings and units of those columns of the summary."""
        places = summary_columns([column.heading for column in self.summary])
        return [
            f"{c.heading} {c.facts['units']}"
            for part in parts
            if part in places
            for c in [self.summary[places[part]]]
        ]

    def _depth_units(self, ensemble: Ensemble | None, dates: list[list[str]]) -> str:
        texts = [
            self._setting(r"(?:; |depth\.)unit=(\w+)"),
            self._setting(r"\[every\] (\w+)"),
            *self._stated(("depth",)),
        ]
        texts += [ensemble.depth_heading] if ensemble else []
        texts += [heading for row in dates[:1] for heading in row if "depth" in heading.lower()]
        found = (re.search(r"(?<![a-z])(cm|mm|m)(?![a-z])", text.lower()) for text in texts)
        units = self.answers.get("depth-units") or next((each[1] for each in found if each), "")
        if units not in _DEPTH_UNITS:
            self._ask("depth-units", "no file of the age model states the units of its depths", _DEPTH_UNITS)
        return units if units in _DEPTH_UNITS else ""

    def _age_units(self, ensemble: Ensemble | None) -> str:
        texts = [*self._stated(("median", "best", "mean")), ensemble.age_heading if ensemble else ""]
        texts.append(
            {"0": "BP", "FALSE": "BP", "1": "AD", "TRUE": "AD"}.get(self._setting(r"BCAD=(\w+)"), "")
        )
        texts.insert(0, self._setting(r"age\.unit=(k\w+)"))
        texts.append(self.datum_of_draws)
        words = (text.lower().replace("_", " ") for text in texts)
        stated = next(
            (units for text in words for pattern, units in _AGE_UNITS if re.search(pattern, text)), ""
        )
        units = self.answers.get("datum", stated).removeprefix("yr ")
        if units not in _DATUMS:
            self._ask("datum", "no file of the age model states what its ages are counted in", _DATUMS)
        return f"yr {units}" if units in _DATUMS else ""

    def _matrix(self) -> Ensemble | None:
        if not (data := self._bytes("matrix")):
            return None
        if is_workbook(data):
            filled = [grid for grid in read_grids(self.reading) if any(map(any, grid.rows))]
            if len(filled) != 1:
                raise ValueError(f"it has {len(filled)} sheets with cells, and an ensemble must stand alone")
            return from_matrix(filled[0].rows, "")
        lines = split_lines(to_text(data)[0])
        del data
        separator = best_separator([line[:2_000] for line in lines[:6]], None, (*SEPARATORS, SPACES))
        return from_matrix(split_rows(lines, separator), separator)

    def _bacon(self) -> Ensemble | None:
        if "draws" not in self.run.files or self.answers.get("thickness") == "none":
            return None
        control, slumps = bacon.read_control(self._control), self._setting(r"slump=([\d. ]+)")
        given = max(plain_number(self.answers.get("thickness", "")) or 0, 0)
        places = summary_columns([column.heading for column in self.summary])
        draws = bacon.read_draws(split_lines(self._text("draws")))
        sections = draws.shape[1] - 1
        likely = bacon.thicknesses(control.bottom - control.top, sections) if control else []
        if places:
            depths, medians = (
                np.array(in_plain_notation([*self.summary[places[part]].cells], False), dtype=float)
                for part in ("depth", "median")
            )
            is_ad = np.polyfit(depths, medians, 1)[0] < 0
            layout, misfit = bacon.fitting_layout(
                draws, depths, 1950 - medians if is_ad else medians, control, slumps, given
            )
            away = f"up to {misfit.max():.1%} of their span away"
            if misfit.mean() > bacon.TOLERANCE or misfit.max() > bacon.WORST:
                how = f"sections of {given:g} do not give" if given else "no thickness of its sections gives"
                self._ask_thickness(f"{how} the run's own medians, which are {away}", [])
                return None
            if misfit.max() > bacon.TOLERANCE:
                text = f"the run's own medians are {away} from the ensemble's; were some draws left out?"
                self.remarks.append(Remark(self.reading.name, text))
        else:
            top = control.top if control else plain_number(self._setting(r"d\.min=([-\d.]+)"))
            if top is None or slumps.strip():
                raise ValueError("the depths of its sections are unknown; put the run's _ages.txt beside it")
            exact = (control.bottom - top) / sections if control and control.is_exact else 0
            if not (thickness := given or exact):
                text = "no file gives the thickness of Bacon's sections, and no _ages.txt is there to show it"
                self._ask_thickness(text, likely)
                return None
            layout, is_ad = bacon.Layout(top, thickness, (), control.hiatuses if control else ()), False
            depths = top + thickness * np.arange(sections + 1)
        if len(depths) * len(draws) > limits.TABLE_CELLS:
            raise ValueError(f"its ensemble would be over the limit of {limits.TABLE_CELLS:,} cells")
        self.datum_of_draws = "AD" if is_ad else "BP"
        self.method["sectionThickness"] = f"{layout.thickness:g}"
        return from_ages([f"{depth:.12g}" for depth in depths], bacon.ages_at(draws, layout, depths))

    def _ask_thickness(self, text: str, likely: list[float]) -> None:
        choices = {f"{each:g}": f"Sections of {each:g}" for each in likely}
        self._ask("thickness", text, choices | {"none": "Leave the ensemble out"})


def _is_dated(row: list[str], places: Mapping[str, int]) -> bool:
    """Programs write plain numbers, so anything else is damage."""
    return all(
        _PLAIN_NUMBER.fullmatch(row[at]) or (part != "depth" and is_missing(row[at] or "-"))
        for part, at in places.items()
    )


def _summary_of(ensemble: Ensemble) -> list[Given]:
    ages = np.ma.masked_invalid(ensemble.ages)
    quantiles = [
        np.percentile(row.compressed(), (2.5, 97.5, 50)) if row.count() else [np.nan] * 3 for row in ages
    ]
    note = {"units": "", "notes": "Calculated from the ensemble"}
    return [
        Given("depth", {"units": ""}, ensemble.depths),
        *(
            Given(heading, note, [f"{row[at]:.7g}" for row in quantiles])
            for at, heading in enumerate(("2.5%", "97.5%", "median"))
        ),
    ]


def _named_summary(columns: list[Given], depth_units: str, age_units: str) -> Iterator[Given]:
    """As geoChronR names a summary's columns."""
    places = summary_columns([column.heading for column in columns])
    parts = {at: part for part, at in places.items()}
    name = "year" if age_units == "yr AD" else "age"
    central = next(part for part in ("median", "best", "mean") if part in places)
    for at, column in enumerate(columns):
        part, facts = parts.get(at, ""), {"units": age_units}
        if part == "depth":
            facts = {"variableName": "depth", "units": depth_units}
        elif part in ("low", "high"):
            facts |= {
                "variableName": f"{name}.range{part.title()}",
                "description": f"The {part} end of the range",
            }
        elif part:
            facts |= {
                "variableName": name if part == central else f"{name}{part.title()}",
                "summaryStatistic": part,
            }
        elif plain(column.heading) != "682age":  # Undatable's inner range.
            facts = {}
        yield column._replace(facts=column.facts | facts)
