"""What a new name would do to readers that find a column by its name, as lipdR and geoChronR do."""

from collections import defaultdict
from functools import lru_cache
from weakref import WeakKeyDictionary

from paleoannot import names
from paleoannot.lipd import Column, Dataset, Table
from paleoannot.lipd.keys import as_text, listed, value_of
from paleoannot.vocabulary import Vocabulary, load_vocabulary
from paleoannot.vocabulary.spelling import letters


class _Index:
    """Who has which name. It holds positions, as columns would keep their data set from being freed."""

    def __init__(self, dataset: Dataset) -> None:
        self.revision = dataset.revision
        self.named: dict[tuple[str, str], list[str]] = defaultdict(list)  # By table and name.
        self.spellings: dict[str, dict[str, set[str]]] = defaultdict(dict)  # By term, then table.
        self.linking: dict[str, dict[str, str]] = defaultdict(dict)  # By inferredFrom, then table.
        vocabulary = load_vocabulary()
        for column in dataset.columns:
            name, table = column.name, column.table.id
            self.named[table, name].append(column.id)
            self.spellings[_stands_for(vocabulary, name)].setdefault(table, set()).add(name)
            for reference in listed(value_of(column.raw, names.SOURCE)):
                self.linking[as_text(reference)].setdefault(table, column.id)


_indexes: WeakKeyDictionary[Dataset, _Index] = WeakKeyDictionary()


def _index(dataset: Dataset) -> _Index:
    if dataset not in _indexes or _indexes[dataset].revision != dataset.revision:
        _indexes[dataset] = _Index(dataset)
    return _indexes[dataset]


@lru_cache(maxsize=16384)
def _stands_for(vocabulary: Vocabulary, name: str) -> str:
    """`age (uncorrected)` is no safe spelling of age, but it may still be the table's true one."""
    found = vocabulary.matcher(names.NAME).understand(name)
    return found[0].term if found else name


def positions_named(table: Table, name: str) -> list[str]:
    """The table's columns of this name, in order. The cost does not grow with the table's width."""
    return _index(table.dataset).named.get((table.id, name), [])


def is_linked_to(dataset: Dataset, name: str) -> bool:
    """Whether any inferredFrom gives this name."""
    return name in _index(dataset).linking


def is_plain_spelling(text: str, term: str) -> bool:
    """Whether only letter case and separators differ."""
    return letters(text) == letters(term)


def name_conflict(column: Column, term: str, together: bool = False) -> str:
    """Why this rename could change what a name or a link finds, or nothing.

    With `together`, the caller renames every column of the table that shares this one's name, or none.
    """
    if column.is_chron:
        return "geoChronR finds a chronology's columns by their names"
    name, table = column.name, column.table
    if holders := positions_named(table, term):
        return f"column {holders[0]} is already named {term}"
    is_linked = is_linked_to(column.dataset, name) or is_linked_to(column.dataset, term)
    if len(positions_named(table, name)) > 1 and (term in names.AXIS_NAMES or is_linked or not together):
        return f"other columns are also named {name}"
    spellings = _index(column.dataset).spellings[term]
    rivals = spellings.get(table.id, set()) - {name}
    if rivals and (not is_plain_spelling(name, term) or any(is_plain_spelling(r, term) for r in rivals)):
        return f"the column {min(rivals)} has as good a claim to the name {term}"
    return link_conflict(column, term)


def link_conflict(column: Column, term: str) -> str:
    """A link looks in its own table first, and then through the file."""
    dataset, linking = column.dataset, _index(column.dataset).linking
    is_used_elsewhere = bool(_index(dataset).spellings[term].keys() - {column.table.id})

    def looking_here_for(name: str) -> list[Column]:
        linked = (dataset.by_position[position] for position in linking.get(name, {}).values())
        return [
            each for each in linked if not positions_named(each.table, name) or each.table is column.table
        ]

    if (captured := looking_here_for(term)) and (
        is_used_elsewhere or not is_plain_spelling(column.name, term)
    ):
        return f"column {captured[0].id} is inferred from a {term} that may be another"
    distant = [each for each in looking_here_for(column.name) if each.table is not column.table]
    if distant and is_used_elsewhere:
        return f"column {distant[0].id} is inferred from it, and another table has a {term}"
    return ""
