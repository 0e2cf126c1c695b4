"""A column that two files hold, under one TSid and with the same values, has one set of answers."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.roles import AFTER_VARIABLE
from paleoannot.columns.series import summarize
from paleoannot.editing.edits import is_standard
from paleoannot.lipd import Column, Dataset
from paleoannot.questions.cells import Cell, Choice, Pairs, term_or_text
from paleoannot.questions.options import chain_label

_OWN_FIELDS = (names.KIND, names.PROXY, names.UNITS)


class Known(NamedTuple):
    """What one file says of a record, in standard terms."""

    record: str
    own: Pairs
    interpretations: tuple[Pairs, ...]  # Each begins with its variable.


def record_of(column: Column) -> str:
    """Compilations round their values differently, so only the number and range are compared."""
    summary = summarize(column)
    has_values = column.tsid and summary.low is not None and summary.low != summary.high
    return f"{column.tsid} {summary.count - summary.missing} {summary.range}" if has_values else ""


def known_in(columns: Iterable[Column]) -> tuple[Known, ...]:
    found = []
    for column in columns:
        if record := record_of(column):
            items = range(len(column.interpretations))
            chains = (_terms(column, (names.VARIABLE, *AFTER_VARIABLE), item) for item in items)
            stated = tuple(chain for chain in chains if chain and chain[0][0] == names.VARIABLE)
            found.append(Known(record, _terms(column, _OWN_FIELDS), stated))
    return tuple(found)


def _terms(column: Dataset | Column, fields: Iterable[str], item: int = 0) -> Pairs:
    held = ((field, term_or_text(field, text)) for field in fields if (text := column.get(field, item)))
    return tuple((field, term) for field, term in held if is_standard(field, term))


class Twins:
    def __init__(self) -> None:
        self._holders: dict[str, dict[Known, list[Path]]] = defaultdict(dict)  # By record.
        self._known: dict[Path, tuple[Known, ...]] = {}

    def file(self, path: Path, known: tuple[Known, ...]) -> set[Path]:
        """Returns the other files whose twins now say something else."""
        earlier, self._known[path] = self._known.get(path, ()), known
        if earlier is known:
            return set()
        then, now, changed = {*earlier}, {*known}, []
        for each in then - now:
            holders = self._holders[each.record]
            holders[each].remove(path)
            if not holders[each]:
                del holders[each]
                changed.append(each.record)
        for each in now - then:
            holders = self._holders[each.record]
            changed += [each.record] * (each not in holders)
            holders.setdefault(each, []).append(path)
        return {
            other for record in changed for paths in self._holders[record].values() for other in paths
        } - {path}

    def answered(self, path: Path, cell: Cell) -> Cell:
        """The cell, sure of what its twins hold, if they agree."""
        holders = self._holders.get(cell.record, {})
        if cell.text or len(holders) < 2:
            return cell
        said = {
            chain: paths[0]
            for known, paths in holders.items()
            if (chain := _said(known, cell)) and path not in paths
        }
        fullest = max(said, key=len, default=())
        if not fullest or not all({*chain} <= {*fullest} for chain in said):
            return cell
        note = f"as its twin in {said[fullest].name}"
        choice = Choice(fullest[0][1], chain_label(fullest), note=note, chain=fullest)
        return cell._replace(
            first=choice, sure="suggestion", also=tuple(f for f, _ in fullest if f != cell.field)
        )


def _said(known: Known, cell: Cell) -> Pairs:
    if cell.field in _OWN_FIELDS:
        return tuple(pair for pair in known.own if pair[0] == cell.field)
    same = [chain for chain in known.interpretations if cell.facts.variable in ("", chain[0][1])]
    if not same or (cell.item and cell.field == names.VARIABLE):
        return ()
    return tuple(pair for pair in same[0] if pair[0] == cell.field or pair[0] in cell.also)
