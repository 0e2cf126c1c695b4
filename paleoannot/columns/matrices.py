"""Which columns are one kind of thing: taxa, trees, an ensemble's members or numbered series."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from paleoannot import names
from paleoannot.columns.doubts import Setting
from paleoannot.columns.quantities import term_of
from paleoannot.columns.reading import ColumnProfile, Matrix
from paleoannot.vocabulary import load_vocabulary

_FEWEST_TAXA = 3
_FEWEST_SERIES = 5
_FEWEST_MEMBERS = 20
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


def find_matrices(columns: list[ColumnProfile], setting: Setting) -> tuple[Matrix, ...]:
    if setting.is_chron and len(columns) < _FEWEST_MEMBERS:
        return ()
    taxa = [] if setting.is_chron else [*_taxa(columns)]
    taken = {place for matrix in taxa for place in matrix.places}
    found = (*taxa, *_series([column for column in columns if column.place not in taken], setting))
    for matrix in found:
        for place in matrix.places:
            _join(columns[place], matrix)
    return found


def _join(column: ColumnProfile, matrix: Matrix) -> None:
    """Whatever a member's header seemed to say, it is one of its kind."""
    column.matrix = matrix
    if matrix.kind == "taxa" and column.name_basis not in ("exact", "whole"):
        column.name, column.name_basis, column.claim = "", "no term", ""
        column.quantity = column.header.taxon
    elif matrix.kind == "trees" and column.name_basis != "description" and column.name != "ringWidth":
        is_raw = "raw" in column.header.treatment
        column.name, column.name_basis = ("ringWidth", "table") if is_raw else ("", "")
        column.role, column.quantity, column.claim, column.facts = "quantity", column.name, "", {}


def _scale(column: ColumnProfile) -> tuple[str, bool]:
    written = column.entry.units or column.header.units
    return term_of(names.UNITS, written) or written, "flux" in column.header.treatment


def _taxa(columns: list[ColumnProfile]) -> Iterator[Matrix]:
    measured = [column for column in columns if column.role == "quantity" and column.has_units]
    for scale, count in Counter(_scale(column) for column in measured if _is_taxon(column)).items():
        if count < _FEWEST_TAXA:
            continue
        alike = [column for column in measured if _scale(column) == scale]
        listed = [column for column in alike if _is_taxon(column)]
        # A name that no list has, between others that are listed, is one more taxon.
        unlisted = [c for c in alike if listed[0].place < c.place < listed[-1].place and _may_be_taxon(c)]
        taxa = sorted(listed + unlisted, key=lambda c: c.place) if len(unlisted) < count else listed
        yield from _by_group(taxa)


def _is_taxon(column: ColumnProfile) -> bool:
    """`G. ruber total` is one, and `total pollen` is not."""
    header = column.header
    return header.is_abundance and ("total" not in header.treatment or " " in header.taxon)


def _may_be_taxon(column: ColumnProfile) -> bool:
    header = column.header
    is_unknown = header.fit == "part" or not column.quantity or ("/" in column.quantity and not header.ratio)
    return is_unknown and not (header.is_abundance or header.treatment or header.statistic)


def _by_group(taxa: list[ColumnProfile]) -> Iterator[Matrix]:
    """Pollen and diatoms in one table are two matrices. A taxon of no known group goes with its neighbour."""
    groups = Counter(group for column in taxa if (group := column.header.taxon_group))
    kinds = [group for group, count in groups.items() if count >= max(_FEWEST_TAXA, groups.total() / 8)]
    group = kinds[0] if kinds else max(groups, key=groups.__getitem__, default="")
    places = defaultdict(list)
    for column in taxa:
        group = column.header.taxon_group if column.header.taxon_group in kinds else group
        places[group].append(column.place)
    yield from (Matrix("taxa", tuple(each), group) for group, each in places.items())


def _series(columns: list[ColumnProfile], setting: Setting) -> Iterator[Matrix]:
    """Columns whose headers, and descriptions, differ only in a number or a code."""
    alike: dict[tuple[object, ...], list[ColumnProfile]] = defaultdict(list)
    for column in filter(_is_numbered, columns):
        header = column.header
        is_raw = "raw" in header.treatment
        is_code = not column.name or column.name_basis in ("part", "description") or column.role == "label"
        if setting.archive == "Wood" and (is_code or is_raw) and column.role != "time":
            what = column.name if column.name_basis == "description" else "ringWidth" * is_raw
            alike["trees", what, _scale(column)].append(column)
        elif column.role not in ("label", "error"):
            forms = (_NUMBER.sub("#", each) for each in (header.subject, column.entry.description[:80]))
            alike["series", *forms, column.quantity, header.material, _scale(column)].append(column)
    for (kind, *_), group in alike.items():
        places = tuple(column.place for column in group)
        is_steady = all(column.shape.trend for column in group) or "ensemble" in group[0].header.treatment
        if kind == "series" and len(group) >= _FEWEST_MEMBERS and is_steady:
            yield Matrix("members", places)
        elif len(group) >= _FEWEST_SERIES and kind == "trees":
            yield Matrix("trees", places)
        elif len(group) >= _FEWEST_SERIES and group[0].role == "quantity" and not setting.is_chron:
            yield Matrix("series", places)


def _is_numbered(column: ColumnProfile) -> bool:
    subject = column.header.subject
    if column.shape.kind not in ("numbers", "row numbers", "unknown") or column.role == "depth":
        return False
    is_error = column.role == "error" and column.header.fit != "part"
    return (
        not is_error and bool(_NUMBER.search(subject)) and not load_vocabulary().is_term(names.NAME, subject)
    )
