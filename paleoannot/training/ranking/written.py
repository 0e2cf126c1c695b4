"""The tables written out in vocab/generated/tables/, as they stand and as other authors might have them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from paleoannot import names
from paleoannot.locations import bundled, vocab_table
from paleoannot.ranking.observation import Observation
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.training.ranking.examples import NO_MEANING, NONE, Taught
from paleoannot.training.ranking.outlines import Dice, Outline, observed
from paleoannot.vocabulary.header import read_header
from paleoannot.vocabulary.roles import role_of_term

_OPENING = re.compile(r"\[(\w+)( dates)?\] *(.*)")
_BRACKETED = re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]")


class Line(NamedTuple):
    header: str
    name: str
    units: str
    values: str
    proxy: str = ""


class Written(NamedTuple):
    name: str
    archive: str
    is_chron: bool
    title: str
    lines: list[Line]


def written_tables() -> list[Written]:
    tables = []
    for path in sorted((bundled("vocab") / "generated" / "tables").glob("*.txt")):
        for number, text in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            opening, *lines = text.splitlines()
            archive, dates, title = _OPENING.findall(opening)[0]
            tables.append(
                Written(
                    f"{path.stem} {number}",
                    archive,
                    bool(dates),
                    title,
                    [Line(*each.split("|")) for each in lines],
                )
            )
    return tables


@cache
def _proxies() -> dict[str, str]:
    listed = vocab_table("generated/columns")["proxies"]
    return {name: proxy for proxy, text in listed.items() for name in text.split()}


def taught_by(line: Line, terms: Terms) -> dict[str, str]:
    """What the line says, and what follows from its name."""
    stated = ((names.NAME, line.name), (names.UNITS, line.units))
    taught = {
        f: ";".join(KEEP if t == "-" else t for t in text.split(";"))
        for f, text in stated
        if text not in ("", "?")
    }
    name = line.name.partition(";")[0]
    if name == "?":
        return taught
    if line.values.startswith('"') or (name != "-" and role_of_term(name) != "quantity" and not line.proxy):
        return taught | NO_MEANING
    is_inferred = name in vocab_table("roles")["terms"]["reconstructed"]
    usual = (
        "?"
        if is_inferred or name == "-"
        else _proxies().get(name) or terms.standard(names.PROXY, name) or "none"
    )
    if (proxy := line.proxy or usual) != "?":
        taught[names.PROXY] = NONE if proxy == "none" else proxy
    if is_inferred and line.proxy not in ("?", "none"):
        taught |= {names.KIND: "inferred", names.VARIABLE: terms.standard(names.VARIABLE, name)}
    elif not is_inferred and proxy != "?":
        taught[names.KIND] = "measured"
    return {field: term for field, term in taught.items() if term}


class Rewriter:
    def __init__(self, terms: Terms, seed: int) -> None:
        self._terms, self._dice = terms, Dice(seed)

    def table(self, table: Written, verbatim: bool) -> Iterator[tuple[Observation, Taught]]:
        chance, rows = self._dice.chance, self._dice.rows(table.is_chron)
        columns = [self._outline(line, rows) for line in table.lines]
        if not verbatim:
            columns = self._restyled(self._some(columns))
        archive = table.archive if verbatim or chance.random() < 0.85 else ""
        site = self._dice.site(table.title if verbatim or chance.random() < 0.6 else "")
        return observed(
            columns, archive, table.is_chron, site, verbatim or chance.random() < 0.55, self._terms
        )

    def _outline(self, line: Line, rows: int) -> Outline:
        dice, outline = self._dice, Outline(line.header, taught_by(line, self._terms))
        if line.values.startswith('"'):
            outline.cells = dice.chance.choices(line.values[1:].split(";"), k=min(rows, 12))
            return outline
        low, high, *traits = line.values.split()
        least, most = float(low), float(high)
        if "up" in traits or "down" in traits:
            numbers = dice.axis(least, most, rows)[:: -1 if "down" in traits else 1]
        else:
            numbers = dice.between(least, most, rows)
        outline.numbers = dice.rounded(numbers, "whole" in traits)
        return outline

    def _some(self, columns: list[Outline]) -> list[Outline]:
        """An error stays or goes with the column before it."""
        kept, keeps = list[Outline](), True
        for column in columns:
            if "Unc" not in (name := column.taught.get(names.NAME, "")) and "uncertainty" not in name:
                keeps = not kept or self._dice.chance.random() < 0.75
            kept += [column] * keeps
        return kept

    def _restyled(self, columns: list[Outline]) -> list[Outline]:
        chance = self._dice.chance
        style = chance.choice(
            ("as is", "no units", "no units", "units field", "joined", "lower", "bare units")
        )
        for column in columns:
            parts = _BRACKETED.fullmatch(column.header)
            if parts and read_header(column.header).units == parts[2]:
                if style in ("no units", "units field"):
                    column.header, column.units = parts[1], parts[2] * (style == "units field")
                elif style in ("joined", "bare units"):
                    column.header = f"{parts[1]} {parts[2]}"
            if style == "joined":
                column.header = column.header.replace(". ", ".").replace(" ", "_")
            elif style == "lower" and len(column.header) > 3 and not column.header.startswith(("D1", "Δ")):
                column.header = column.header.lower()
        return columns
