"""The looks of one sheet, from any kind of workbook, and the text that they give its cells."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from paleoannot.tables.grid import Cell, Grid, Range, Shown
from paleoannot.tables.looks.fonts import PLAIN, Font, Runs, text_of
from paleoannot.tables.looks.number_formats import date_parts, shown_number
from paleoannot.tables.numbers import plain_number

_DAY_ZERO_ON_MACS = datetime(1904, 1, 1)


@dataclass
class Looks:
    """Only the cells whose looks say something need be here."""

    shown: Shown = field(default_factory=Shown)
    fonts: dict[Cell, Font] = field(default_factory=dict)
    runs: dict[Cell, Runs] = field(default_factory=dict)
    formats: dict[Cell, str] = field(default_factory=dict)  # In Excel's notation.
    early_days: dict[Cell, float] = field(default_factory=dict)  # Dates that calamine takes for times of day.
    counts_from_1904: bool = False
    merged: list[Range] = field(default_factory=list)

    def apply_to(self, grid: Grid) -> None:
        grid.shown, grid.merged = self.shown, grid.merged or self.merged
        self.shown.day_zero = _DAY_ZERO_ON_MACS if self.counts_from_1904 else self.shown.day_zero
        for (row, column), code in self.formats.items():
            if text := grid.cell(row, column):
                grid.rows[row][column] = self._formatted((row, column), text, code)
        for row, column in self.fonts.keys() | self.runs.keys():
            if text := grid.cell(row, column):
                runs = self.runs.get((row, column)) or [(text, self.fonts.get((row, column), PLAIN))]
                standing = [run for run in runs if not run[1].is_struck]
                if not any(part.strip() for part, _ in standing):
                    self.shown.struck.add((row, column))
                    standing = runs
                grid.rows[row][column] = text_of(standing)

    def _formatted(self, cell: Cell, text: str, code: str) -> str:
        if parts := date_parts(code):
            if len(parts) == 1:
                self.shown.date_parts[cell] = parts
            if cell not in self.early_days or abs(days := self.early_days[cell]) > 690_000:
                return text
            day = self.shown.day_zero + timedelta(seconds=round(days * 86_400))
            return day.isoformat(" ").removesuffix(" 00:00:00")
        if plain_number(text) is None:
            return text
        shown, units = shown_number(text, code)
        if units:
            self.shown.units[cell] = units
        if not shown:
            self.shown.hidden_cells.add(cell)
        return shown or text
