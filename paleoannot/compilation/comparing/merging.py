"""Taking another person's copy of a file into mine, as ordinary edits and a list of conflicts."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple, cast

from paleoannot.compilation.comparing.columns import Partners, series_mark
from paleoannot.compilation.comparing.diffs import MODEL, TABLE
from paleoannot.compilation.comparing.fields import Conflict, Copies, FieldMerge, is_taken, why_in_dispute
from paleoannot.compilation.comparing.files import files_at, pair_files
from paleoannot.compilation.comparing.models import pair_models
from paleoannot.compilation.comparing.statements import table_part
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, RefusedEditError
from paleoannot.editing.rows import Pairs, cells_in_words, changed_cells, is_in_place, line_up, rows_in_words
from paleoannot.editing.tables import adding, describing, removable, removal, revising
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset, Table, read
from paleoannot.lipd.changelog import COLUMN, VALUES
from paleoannot.lipd.keys import Node, nodes, text_of, value_of
from paleoannot.lipd.new_tables import NewTable, TableKind
from paleoannot.schema.address import Address
from paleoannot.workers import for_each_file

_HOW_A_CSV_IS_WRITTEN = "missingvalue"
_COLUMNS_NAMED = 3


class Merge(NamedTuple):
    path: Path
    theirs: Path
    edits: list[Edit]  # All that needs no choice.
    conflicts: list[Conflict]  # Their edits are made after those.

    def taking(self, fields: Collection[str]) -> tuple[list[Edit], list[Conflict]]:
        """The edits with theirs taken in conflicts over these fields, or `all`; and the other conflicts."""
        edits, left = [*self.edits], []
        for each in self.conflicts:
            if {"all", each.address.field, each.address.name}.isdisjoint(fields):
                left.append(each)
            else:
                edits += each.edits
        # An item that goes moves the later ones up.
        first = len(self.edits)
        edits[first:] = sorted(
            edits[first:], key=lambda edit: -edit.address.item if edit.address.is_whole_item else -inf
        )
        return edits, left


def merges(
    mine: Iterable[Path],
    theirs: Path,
    base: Path | None = None,
    pending: Mapping[Path, Sequence[Edit]] | None = None,
    starts: Mapping[Path, Path] | None = None,
    is_folder: bool = False,
) -> Iterator[Merge | PaleoannotError]:
    """For each of my files that they have too. `starts` has any copy of it to read in its place.

    Their other files are named, unless mine is one file that was looked for among them.
    """
    own = [*mine]
    paired, errors = pair_files(own, files_at(theirs), not theirs.is_dir())
    yield from errors
    if is_folder or len(own) > 1 or not (paired.pairs or errors):
        yield from (
            PaleoannotError(f"{path}: not merged, as no file of mine is a copy of it") for path in paired.new
        )
    bases: dict[Path, Path] = {}
    if base:
        by_base, errors = pair_files(paired.pairs.values(), files_at(base), not base.is_dir())
        yield from errors
        bases = by_base.pairs
    jobs = {}
    for path, other in sorted(paired.pairs.items()):
        if base and other not in bases:
            yield PaleoannotError(f"{path}: not merged, as {base} has no earlier copy of it")
        else:
            jobs[path] = (
                (starts or {}).get(path, path),
                (pending or {}).get(path, ()),
                other,
                bases.get(other),
            )
    yield from (found for _, found in for_each_file(_merge_files, jobs))


def _merge_files(path: Path, start: Path, pending: Sequence[Edit], theirs: Path, base: Path | None) -> Merge:
    mine, other, old = read(start), read(theirs), read(base) if base else None
    if other.archive.data in (not pending and mine.archive.data, old and old.archive.data):
        return Merge(path, theirs, [], [])
    mine.path = path
    draft = Draft(mine, pending)
    made = len(draft.edits)
    conflicts = merge_into(draft, other, old)
    return Merge(path, theirs, draft.edits[made:], conflicts)


def merge_into(draft: Draft, theirs: Dataset, base: Dataset | None = None) -> list[Conflict]:
    """Make the edits that need no choice. Raises PaleoannotError if they are not copies of one record."""
    partners = Partners(draft.dataset, theirs)
    earlier = Partners(base, theirs) if base else None
    for each in (partners, earlier) if earlier else (partners,):
        if not _is_one_record(each):
            cause = f"{each.old.path} and {theirs.path} share no id, name or series"
            raise PaleoannotError(f"{draft.dataset.path}: not merged: {cause}")
    in_base = {new: old for old, new in earlier.columns.pairs.items()} if earlier else {}
    own_ids = {other: ours.id for ours, other in partners.columns.pairs.items()}
    fields = FieldMerge(draft, own_ids | {in_base[c]: id for c, id in own_ids.items() if c in in_base})
    columns = (Copies(ours, other, in_base.get(other)) for ours, other in partners.columns.pairs.items())
    fields.merge([Copies(draft.dataset, theirs, base), *columns])
    tables = _TableMerge(draft, partners, earlier)
    return [*fields.conflicts, *tables.conflicts]


def gap_edits(mine: Dataset, theirs: Dataset, columns: Mapping[str, str]) -> list[Edit]:
    """What fills my gaps from another file, ids aside. `columns` has their position for each of mine."""
    draft = Draft(mine)
    pairs = {theirs.by_position[other]: ours for ours, other in columns.items()}
    copies = [Copies(mine, theirs), *(Copies(mine.by_position[ours], other) for other, ours in pairs.items())]
    FieldMerge(draft, pairs, takes_ids=False).merge(copies)
    edits = draft.edits
    draft.reset()
    return edits


def _is_one_record(partners: Partners) -> bool:
    old, new = partners.old, partners.new
    return any(old.get(name) == new.get(name) != "" for name in ("datasetId", "dataSetName")) or any(
        one.tsid == other.tsid != "" or series_mark(one) == series_mark(other) != ""
        for one, other in partners.columns.pairs.items()
    )


class _TableMerge:
    """What they added since the base comes in. No value of mine changes or goes unless a person says so."""

    def __init__(self, draft: Draft, partners: Partners, earlier: Partners | None) -> None:
        self.draft, self.partners, self.earlier = draft, partners, earlier
        self.source = str(partners.new.path)
        self.conflicts: list[Conflict] = []
        self._own = Partners(earlier.old, draft.dataset) if earlier else None
        self._removals()
        for (ours, theirs), pairs in partners.by_tables().items():
            self._values(ours, theirs, pairs)
        for ours, theirs in partners.tables.pairs.items():
            self._description(ours, theirs)
        self._additions()

    def _offer(self, address: Address, mine: str, theirs: str, edit: Edit, why: str = "") -> None:
        """With nothing to say `why` not, it is made."""
        if not why:
            try:
                self.draft.apply(edit)
                return
            except RefusedEditError as error:
                why = f"theirs cannot be taken: {error.reason}"
        column = self.draft.dataset.by_position.get(address.column)
        self.conflicts.append(Conflict(address, why, mine, theirs, (edit,), column.name if column else ""))

    def _why_not_added(self) -> str:
        return "" if self.earlier else "only theirs has it"

    def _is_new(self, column: Column) -> bool:
        """One that the base has, and I do not, is one that I removed."""
        return column in self.partners.columns.new and (
            not self.earlier or column in self.earlier.columns.new
        )

    def _have_changed(self, table: Table) -> bool:
        """Their values, since the base."""
        groups = self.earlier.by_tables().items() if self.earlier else ()
        own = [(old, pairs) for (old, new), pairs in groups if new is table]
        return not own or any(_value_changes(old, table, pairs)[1] for old, pairs in own)

    def _values(self, ours: Table, theirs: Table, pairs: Pairs) -> None:
        is_partner = self.partners.tables.pairs.get(ours) is theirs or theirs in self.partners.tables.new
        added = [column for column in theirs.columns if is_partner and self._is_new(column)]
        rows, changes = _value_changes(ours, theirs, pairs)
        in_place = is_in_place(rows, ours)
        if changes and (self._have_changed(theirs) or (added and not in_place)):
            with_them = [] if in_place else added
            mine, other = ("; ".join(each[side] for each in changes[:_COLUMNS_NAMED]) for side in (0, 1))
            more = f"; and {len(changes) - _COLUMNS_NAMED:,} more columns" * (len(changes) > _COLUMNS_NAMED)
            other += more + "".join(f"; also {column.name}" for column in with_them)
            edit = revising(ours, self.source, None if in_place else rows, pairs, with_them)
            address = Address(
                next((old.id for old, new in pairs if changed_cells(old, new, rows)), pairs[0][0].id), VALUES
            )
            self._offer(address, mine + more, other, edit, f"the values of {ours.label} differ")
        for column in added if in_place else ():
            edit = revising(ours, self.source, None, [], [column])
            self._offer(
                Address("", COLUMN), "", f"{column.name}, in {ours.label}", edit, self._why_not_added()
            )

    def _description(self, ours: Table, theirs: Table) -> None:
        pairs = self.earlier.tables.pairs.items() if self.earlier else ()
        base = next((table_part(old) for old, new in pairs if new is theirs), None)
        mine, other = table_part(ours), table_part(theirs)
        for name, each in (mine.said | other.said).items():
            if name != _HOW_A_CSV_IS_WRITTEN and (verdict := is_taken(name, mine, other, base)) is not False:
                was, now = mine.said.get(name), other.said.get(name)
                edit = describing(ours, each.field.key, now.raw if now else None)
                why = "" if verdict else f"{why_in_dispute(base)}: {each.field.key} of {ours.label}"
                self._offer(Address("", TABLE), was.text if was else "", now.text if now else "", edit, why)

    def _removals(self) -> None:
        if not (self.earlier and self._own):
            return
        mine, gone = self.draft.dataset, self.earlier
        tables = [self._own.tables.pairs.get(table) for table in gone.tables.old]
        columns = [self._own.columns.pairs.get(column) for column in gone.columns.old]
        models = pair_models(gone.old, mine).pairs
        doomed = [
            *((TABLE, table.id) for table in tables if table and table in self.partners.tables.old),
            *(
                (COLUMN, c.id)
                for c in columns
                if c and c.table not in tables and c in self.partners.columns.old
            ),
            *((MODEL, models[each][1]) for each in pair_models(gone.old, gone.new).old if each in models),
        ]
        for kind, id in doomed:
            edit, label, _ = removal(mine, id)
            self._offer(Address(id if kind == COLUMN else "", kind), label, "", edit, "they have removed it")

    def _additions(self) -> None:
        theirs, tables = self.partners.new, self.partners.tables
        models = {id for _, id in pair_models(self.draft.dataset, theirs).new}
        if self.earlier:
            models &= {id for _, id in pair_models(self.earlier.old, theirs).new}
        sections = {
            other.id.partition(".")[0]: ours.id.partition(".")[0] for ours, other in tables.pairs.items()
        }
        for section, _ in theirs.sections:
            labels: list[str] = []
            added: list[NewTable] = []
            for table in tables.new:
                if table.id.startswith(f"{section}.") and all(map(self._is_new, table.columns)):
                    labels.append(table.label)
                    added += self._tables_in(section, "measurement", [table.raw], {})
            own = sorted(id for id in models if id.startswith(f"{section}."))
            # The first model goes with its dates, and each other one on its own.
            for id in [*own] or [""]:
                model = theirs.models.get(id, {})
                labels += [removable(theirs)[id]] if id else []
                for kind in ("summary", "ensemble", "distribution"):
                    method = next(iter(nodes(value_of(model, "method"))), {})
                    added += self._tables_in(section, kind, nodes(value_of(model, f"{kind}Table")), method)
                if added:
                    edit = adding(added, sections.get(section, ""))
                    self._offer(
                        Address("", MODEL if id else TABLE),
                        "",
                        " and ".join(labels),
                        edit,
                        self._why_not_added(),
                    )
                labels, added = [], []

    def _tables_in(self, section: str, kind: str, raws: list[Node], method: Node) -> Iterator[NewTable]:
        """One whose CSV is lost has nothing to give."""
        for raw in raws:
            with suppress(PaleoannotError):
                csv = self.partners.new.csv(text_of(raw, "filename"))
                yield NewTable(
                    raw, csv, section.startswith("c"), self.source, cast("TableKind", kind), section, method
                )


def _value_changes(old: Table, new: Table, pairs: Pairs) -> tuple[list[int | None], list[tuple[str, str]]]:
    """How the rows line up, and each side's words for each thing that differs."""
    rows = line_up(old, new, pairs)
    changes = [] if is_in_place(rows, old) else [rows_in_words(rows, old)]
    for one, other in pairs:
        if cells := changed_cells(one, other, rows):
            was, now = cells_in_words(cells)
            changes.append((f"{one.name} {was}", f"{one.name} {now}"))
    return rows, changes
