"""How a table's columns belong together: an error to its column, and taxa, trees or members to one matrix."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from paleoannot import names
from paleoannot.columns.doubts import Setting
from paleoannot.columns.quantities import term_of
from paleoannot.columns.reading import ColumnProfile, Matrix
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.chronology import chronology_names
from paleoannot.vocabulary.header_facts import STATISTIC
from paleoannot.vocabulary.spelling import letters, words

_REACH = 24  # Columns, so that the cost does not grow with the square of the table's width.
_FEWEST_TAXA = 3
_FEWEST_SERIES = 5
_FEWEST_MEMBERS = 20
_TIMES = ("age", "age14C", "year")


def link_errors(columns: list[ColumnProfile], setting: Setting) -> None:
    for column in columns:
        is_extreme = (
            column.header.side
            and (not column.header.unread or _follows_its_stem(column, columns))
            and column.role == "quantity"
            and not column.entry.name
        )
        if column.role != "error" and not is_extreme:
            continue
        near = columns[max(0, column.place - _REACH) : column.place + _REACH]
        owner = _owner(
            column, [each for each in near if _can_have_errors(each) and each is not column], setting
        )
        if is_extreme and owner and _brackets(column, owner):
            column.role, column.name, column.name_basis = "error", f"uncertainty{column.header.side}", "table"
            column.facts, column.doubts = (
                {STATISTIC: column.facts.get(STATISTIC, "")} if STATISTIC in column.facts else {},
                (),
            )
        if owner and column.role == "error":
            column.error_of, column.quantity = owner.place, owner.quantity or column.quantity
            own = chronology_names().get(owner.name) if setting.is_chron else None
            if own and own.error and column.header.is_one_sigma:
                column.name_basis = column.name_basis if column.name == own.error else "table"
                column.name = own.error


def _follows_its_stem(column: ColumnProfile, columns: list[ColumnProfile]) -> bool:
    stems = (letters(each.header.subject) for each in columns[max(0, column.place - 2) : column.place])
    return any(stem and letters(column.header.subject).startswith(stem) for stem in stems)


def _can_have_errors(column: ColumnProfile) -> bool:
    is_count = column.quantity in ("sampleCount", "count")
    return column.has_units and column.role != "error" and not column.header.side and not is_count


def _owner(error: ColumnProfile, others: list[ColumnProfile], setting: Setting) -> ColumnProfile | None:
    """The column that the header names, or else the one that it follows."""
    own, said = error.header, set(words(error.header.subject))
    spelled = letters(own.subject)

    def claim(other: ColumnProfile) -> tuple[int, int, bool, int]:
        header, stem = other.header, letters(other.header.subject)
        is_named = len(stem) > 1 and (
            spelled.startswith(stem) or spelled.endswith(stem) or {*words(header.subject)} <= said
        )
        is_like = bool(error.quantity) and other.quantity == error.quantity
        is_like = is_like or (own.quantity == "age" and other.quantity in _TIMES and not own.treatment)
        parts = ("taxon", "material", "treatment", "season", "method", "place", "unread")
        agreement = sum(1 if getattr(own, p) == getattr(header, p) else -2 for p in parts if getattr(own, p))
        distance = error.place - other.place
        is_next = 0 < distance <= 1 or (
            distance > 0 and all(each.place <= other.place or each.place > error.place for each in others)
        )
        return (
            (is_named and (is_like or not error.quantity)) or is_like,
            agreement + is_next + is_named,
            distance > 0,
            -abs(distance),
        )

    best = max(others, key=claim, default=None)
    if best and claim(best)[0]:
        return best
    before = [other for other in others if other.place < error.place]
    if error.quantity or not before or error.place - before[-1].place > 4:
        return None
    # In a table of dates, the error that follows a depth is the age's.
    dates = [other for other in others if other.role == "time"]
    if setting.is_chron and before[-1].role == "depth" and dates:
        return min(dates, key=lambda date: abs(date.place - error.place))
    # Columns are often sorted by name, so that an error may follow an axis by chance.
    measured = [other for other in others if other.role == "quantity"]
    is_dating = before[-1].quantity in ("age", "age14C") and error.shape.median * 2000 > before[-1].shape.high
    if before[-1].role in ("time", "depth") and measured and not (setting.is_chron or is_dating):
        return measured[0] if len(measured) == 1 else None
    return before[-1]


def _brackets(column: ColumnProfile, owner: ColumnProfile) -> bool:
    """Whether `SSTmax` is a bound of the SST beside it, and so no quantity in its own right."""
    is_same = column.quantity == owner.quantity and column.header.season == owner.header.season
    gap = column.shape.median - owner.shape.median
    return (is_same or not column.quantity) and (gap >= 0 if column.header.side == "High" else gap <= 0)


def find_matrices(columns: list[ColumnProfile], setting: Setting) -> tuple[Matrix, ...]:
    found = [] if setting.is_chron else list(_taxa(columns))
    for matrix in found:
        for place in matrix.places:
            columns[place].matrix = matrix
    for matrix in list(_series([column for column in columns if not column.matrix], setting)):
        found.append(matrix)
        for place in matrix.places:
            column = columns[place]
            column.matrix = matrix
            if matrix.kind == "trees" and column.name_basis != "description" and column.name != "ringWidth":
                is_raw = "raw" in column.header.treatment
                column.name, column.name_basis = ("ringWidth", "table") if is_raw else ("", "")
                column.role, column.quantity, column.doubts, column.facts = "quantity", column.name, (), {}
    return tuple(found)


def _scale(column: ColumnProfile) -> str:
    written = column.entry.units or column.header.units
    return term_of(names.UNITS, written) or written


def _taxa(columns: list[ColumnProfile]) -> Iterator[Matrix]:
    measured = [column for column in columns if column.role == "quantity" and column.has_units]
    by_scale: dict[tuple[str, bool], list[ColumnProfile]] = defaultdict(list)
    for column in measured:
        if column.header.is_abundance and "total" not in column.header.treatment:
            by_scale[_scale(column), "flux" in column.header.treatment].append(column)
    for (scale, _), taxa in by_scale.items():
        if len(taxa) < _FEWEST_TAXA:
            continue
        # A name that no list has, between others that are listed, is one more taxon.
        unlisted = [
            column
            for column in measured
            if taxa[0].place < column.place < taxa[-1].place
            and column.header.fit in ("", "part")
            and not column.header.treatment
            and column.header.unread
            and _scale(column) == scale
        ]
        if len(unlisted) < len(taxa):
            for column in unlisted:
                column.name, column.name_basis = "", "no term"
            taxa = sorted([*taxa, *unlisted], key=lambda column: column.place)
        groups = Counter(group for column in taxa if (group := column.header.taxon_group))
        kinds = [
            group for group, count in groups.most_common() if count >= max(_FEWEST_TAXA, groups.total() / 8)
        ]
        if len(kinds) < 2:
            yield Matrix("taxa", tuple(column.place for column in taxa), next(iter(kinds or groups), ""))
            continue
        # Pollen and diatoms in one table are two matrices. A taxon of no known group goes with its neighbour.
        places, group = (
            defaultdict(list),
            next(c.header.taxon_group for c in taxa if c.header.taxon_group in kinds),
        )
        for column in taxa:
            group = column.header.taxon_group if column.header.taxon_group in kinds else group
            places[group].append(column.place)
        yield from (Matrix("taxa", tuple(each), group) for group, each in places.items())


def _series(columns: list[ColumnProfile], setting: Setting) -> Iterator[Matrix]:
    """Columns whose headers differ only in a number or a code."""
    alike: dict[tuple[str, ...], list[ColumnProfile]] = defaultdict(list)
    for column in columns:
        header = column.header
        is_numbered = any(map(str.isdigit, header.subject)) and not load_vocabulary().is_term(
            names.NAME, header.subject
        )
        if (
            not is_numbered
            or column.role in ("error", "depth")
            or column.shape.kind in ("text", "ids", "flags")
        ):
            continue
        is_code = (
            not column.name
            or header.fit == "part"
            or column.name_basis == "description"
            or column.role == "label"
        )
        if setting.archive == "Wood" and (is_code or "raw" in header.treatment) and column.role != "time":
            what = column.name if column.name_basis == "description" else ""
            alike["trees", what, "raw" * ("raw" in header.treatment), _scale(column)].append(column)
        elif column.role != "label" and not re.search(r"\d\.\d|\d ?[uµμn]m|[<>]", column.entry.header):
            form = re.sub(r"\d+", "#", header.subject)
            alike["series", form, column.quantity, header.material, _scale(column)].append(column)
    for (kind, *_), group in alike.items():
        if len(group) < _FEWEST_SERIES:
            continue
        places = tuple(column.place for column in group)
        is_steady = all(column.shape.trend for column in group) or "ensemble" in group[0].header.treatment
        if kind == "trees":
            yield Matrix("trees", places)
        elif len(group) >= _FEWEST_MEMBERS and is_steady:
            yield Matrix("members", places)
        elif group[0].role == "quantity":
            yield Matrix("series", places)
