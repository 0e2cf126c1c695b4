"""Rules on what version 0.1.0 did to files, with the edits that put it right."""

from collections import defaultdict
from collections.abc import Iterator

from paleoannot import names
from paleoannot.checks.finding import Offer, quoted
from paleoannot.checks.old_edits import OldEdit, has_old_edits, is_plain_spelling, old_edit
from paleoannot.checks.rules import Fault, rule
from paleoannot.columns.respelling import false_claim
from paleoannot.columns.until_edited import until_edited
from paleoannot.editing.edits import Edit, make_edit
from paleoannot.editing.links import reference_to
from paleoannot.editing.values import former_key
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.keys import as_text, listed, text_of, value_of
from paleoannot.names import AXIS_NAMES
from paleoannot.schema.address import Address
from paleoannot.schema.fields import Field, fields_of

_MOVED, _CHRONOLOGY, _MEANING = "harm.moved-name", "harm.chronology-name", "harm.meaning"
_Harm = tuple[str, OldEdit, str]  # The rule that finds it, the rename, and the reason.


@rule("file", _MOVED, "warning", "Names that an earlier version moved or doubled", field=names.NAME)
def moved_names(dataset: Dataset) -> Iterator[Fault]:
    return _renames_under(_MOVED, dataset)


@rule("file", _CHRONOLOGY, "warning", "Chronology columns that an earlier version renamed", field=names.NAME)
def chronology_names(dataset: Dataset) -> Iterator[Fault]:
    return _renames_under(_CHRONOLOGY, dataset)


@rule("file", _MEANING, "warning", "Terms that an earlier version wrote without grounds")
def changed_meanings(dataset: Dataset) -> Iterator[Fault]:
    yield from _renames_under(_MEANING, dataset)
    targets: list[Dataset | Column] = [dataset, *dataset.columns]
    for target in targets if has_old_edits(dataset) else ():
        for field, item in _places(target, "vocabulary"):
            edit = old_edit(target, field.name, item) if field.name != names.NAME else None
            if edit and edit.match and (reason := false_claim(target, field.name, edit.old, edit.match)):
                yield _undoing(target, field.name, item, edit, reason)


@rule("file", "harm.link", "warning", "Links that a rename left behind", field=names.SOURCE)
def broken_links(dataset: Dataset) -> Iterator[Fault]:
    if not has_old_edits(dataset):
        return
    given_back = {c: edit for c, (_, edit, _) in _harmed_names(dataset).items() if edit.by_standardize}
    captured = {edit.new for edit in given_back.values()}
    for column in dataset.columns:
        links = _links_by_name(column)
        # Giving a name back mends the links to it, and the whole of a list that holds the name it took.
        for link, source in _left_behind(column) if len(links) == 1 or captured.isdisjoint(links) else ():
            if source not in given_back and (source.name != link or link not in captured):
                is_renamed = source.name != link
                cause = f"that was renamed {source.name}" if is_renamed else "a nearer column took that name"
                can_follow = is_renamed or reference_to(source, column) != link == column.get(names.SOURCE)
                yield Fault(
                    f"inferredFrom says {quoted(link)}, meaning column {source.id}, but {cause}",
                    advice="`check --mend` points the link at it again"
                    if can_follow
                    else "set inferredFrom to the right column",
                    fix=(_following(column, link, source),) if can_follow else (),
                    column=column.id,
                )


@rule("column", "harm.cleared-value", "warning", "Cleared values that R still reads")
def cleared_values(column: Column) -> Iterator[Fault]:
    if not any(key.endswith("Original") for node in (column.raw, *column.interpretations) for key in node):
        return
    for field, item in _places(column, "original"):
        original = column.get(f"{field.name}Original", item)
        if original and not field.required and not column.get(field.name, item):
            clearing = (
                make_edit(column, field.name, column.answer(field.name, item), item, kind="respelling"),
            )
            is_ours = bool(old_edit(column, field.name, item))
            advice = "`check --mend` moves" if is_ours else "fill it in, or clear it to move"
            yield Fault(
                f"{Address(column.id, field.name, item).name} is empty, so R reads {quoted(original)} from "
                f"{field.key}Original in its place",
                field.name,
                item,
                advice=f"{advice} that to {former_key(field.key)}Original",
                fix=clearing if is_ours else (),
                offers=() if is_ours else (Offer("Leave it empty for R too", clearing),),
            )


def _places(target: Dataset | Column, setting: str) -> Iterator[tuple[Field, int]]:
    """The fields that have this setting, with each item."""
    if isinstance(target, Dataset):
        counts = {"dataset": 1}
    else:
        counts = {"column": 1, names.INTERPRETATION: len(target.interpretations)}
    for field in fields_of(*counts):
        if getattr(field, setting):
            yield from ((field, item) for item in range(counts[field.owner]))


def _renames_under(rule_id: str, dataset: Dataset) -> Iterator[Fault]:
    for column, (found_by, edit, reason) in _harmed_names(dataset).items():
        if found_by == rule_id:
            yield _undoing(column, names.NAME, 0, edit, reason)


@until_edited
def _harmed_names(dataset: Dataset) -> dict[Column, _Harm]:
    tables = dataset.tables if has_old_edits(dataset) else []
    return {column: harm for table in tables for column, harm in _harmed_in(table).items()}


def _harmed_in(table: Table) -> dict[Column, _Harm]:
    renames = {
        column: edit for column in table.columns if (edit := old_edit(column, names.NAME)) and edit.match
    }
    if table.is_chron:
        reason = "geoChronR finds a chronology's columns by their names"
        return {column: (_CHRONOLOGY, edit, reason) for column, edit in renames.items()}
    found = {}
    for column, edit in renames.items():
        match = edit.match
        is_same = is_plain_spelling(edit.old, edit.new) and len(edit.old) > 3 and edit.new not in AXIS_NAMES
        if (
            match
            and (match.adds or not is_same)
            and (reason := false_claim(column, names.NAME, edit.old, match))
        ):
            found[column] = (_MEANING, edit, reason)
    sound = {column: edit for column, edit in renames.items() if column not in found}
    found |= {column: (_MOVED, sound[column], reason) for column, reason in _moves(table, sound, renames)}
    # Columns that shared a name all get it back, or it would find another of them.
    given_back = {edit.old for _, edit, _ in found.values()}
    reason = "it shared that name with a column that must have it back"
    return {c: found.get(c, (_MOVED, edit, reason)) for c, edit in renames.items() if edit.old in given_back}


def _moves(
    table: Table, sound: dict[Column, OldEdit], renames: dict[Column, OldEdit]
) -> Iterator[tuple[Column, str]]:
    last: dict[str, Column] = {}  # The last column that has each name without a rename.
    newcomers: dict[str, list[Column]] = defaultdict(list)
    for column in table.columns:
        if column in sound:
            newcomers[column.name].append(column)
        elif column not in renames:
            last[column.name] = column
    for name, columns in newcomers.items():
        plain = (column for column in columns if is_plain_spelling(sound[column].old, name))
        rightful = last.get(name) or next(plain, None)
        for column in columns:
            left_behind = last.get(sound[column].old)
            if rightful and column.position < rightful.position:
                yield column, f"R now finds it in place of column {rightful.id}"
            elif name in AXIS_NAMES and column is not rightful and (rightful or len(columns) > 1):
                yield column, f"the table now has more than one {name}"
            elif left_behind and column.position < left_behind.position:
                yield column, f"R now finds column {left_behind.id} in its place"


def _undoing(target: Dataset | Column, field: str, item: int, edit: OldEdit, reason: str) -> Fault:
    """It is a fix only where no person can have chosen the change."""
    column = target.id if isinstance(target, Column) else ""
    edits = [_setting(target, field, edit.old, item)]
    if target.get(f"{field}Original", item) == edit.old:
        edits.append(_setting(target, f"{field}Original", "", item))
    for key, place, fact in edit.facts:
        if target.get(key, place) == fact:
            edits.append(_setting(target, key, "", place))
            if Address(column, key).definition.original:  # The author never wrote it, so it is not kept.
                owner, dot, name = key.rpartition(".")
                edits.append(
                    Edit(Address(column, f"{owner}{dot}{former_key(name)}", place), "", "respelling")
                )
    if isinstance(target, Column) and field == names.NAME:
        edits += _keeping_links(target, edit)
    added = "".join(f" and {key} {quoted(fact)} was added" for key, _, fact in edit.facts)
    problem = f"{quoted(edit.old)} was changed to {quoted(edit.new)}{added}, but {reason}"
    if edit.by_standardize:
        return Fault(problem, field, item, tuple(edits), advice="`check --mend` undoes that", column=column)
    offer = Offer(f"Put back {quoted(edit.old)}", tuple(edits))
    return Fault(
        problem, field, item, advice="put it back unless a person meant it", offers=(offer,), column=column
    )


def _setting(target: Dataset | Column, field: str, text: str, item: int) -> Edit:
    return make_edit(target, field, text, item, kind="respelling")


def _keeping_links(column: Column, edit: OldEdit) -> Iterator[Edit]:
    """A rename carries the links that find the column now. Those that it captured must stay as written."""
    for other in column.dataset.columns:
        if edit.new in _links_by_name(other) and _source_before(other, edit.new) is not column:
            yield Edit(Address(other.id, names.SOURCE), other.get(names.SOURCE), "respelling")
            if len(_links_by_name(other)) > 1:
                yield from (
                    _following(other, *each)
                    for each in _left_behind(other)
                    if each[0] not in (edit.old, edit.new)
                )


def _links_by_name(column: Column) -> list[str]:
    """A nested copy of the source that has a TSid does not depend on its name."""
    links = listed(value_of(column.raw, names.SOURCE))
    return [as_text(link) for link in links if not (isinstance(link, dict) and text_of(link, "TSid"))]


def _left_behind(column: Column) -> Iterator[tuple[str, Column]]:
    """Each link whose name no longer finds its source, and that source."""
    for link in _links_by_name(column):
        source = _source_before(column, link)
        if source and (source.name != link or column.find_source(link) is not source):
            yield link, source


def _following(column: Column, link: str, source: Column) -> Edit:
    if value_of(column.raw, names.SOURCE) == link:
        return _setting(column, names.SOURCE, reference_to(source, column), 0)
    # Setting a name carries the links to it, even inside a list or a nested copy.
    return Edit(Address(source.id, names.NAME), source.name, "respelling", was=source.name)


def _source_before(column: Column, link: str) -> Column | None:
    """The column that the link found before the renames."""
    for other in (*column.table.columns, *column.dataset.paleo_columns):
        edit = old_edit(other, names.NAME)
        if other is not column and (edit.old if edit else other.name) == link:
            return other
    return None
