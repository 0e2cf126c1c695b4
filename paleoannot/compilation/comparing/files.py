"""Which file of one folder is which of another, though it may have been renamed and given new ids."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from paleoannot.compilation.comparing.columns import series_mark
from paleoannot.editing.pairing import Pairing
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import find_files, read
from paleoannot.workers import for_each_file


class _Names(NamedTuple):
    id: str
    name: str
    tsids: set[str]


def files_at(place: Path) -> list[Path]:
    if not (found := [*find_files([place])]):
        raise PaleoannotError(f"{place}: no .lpd files there")
    return found


def pair_files(
    old: Iterable[Path], new: Iterable[Path], are_named: bool
) -> tuple[Pairing[Path], list[PaleoannotError]]:
    """Files that cannot be read are on neither side, and give their errors.

    Two single files that a person named are a pair, whatever they hold.
    """
    sides = [*old], [*new]
    known, errors = {}, []
    for path, found in for_each_file(_names, dict.fromkeys((*sides[0], *sides[1]), ())):
        if isinstance(found, PaleoannotError):
            errors.append(found)
        else:
            known[path] = found
    paired = Pairing(*([path for path in side if path in known] for side in sides))
    if are_named and len(sides[0]) == len(sides[1]) == 1:
        paired.by(lambda _: True)
    paired.by(lambda path: known[path].id)
    paired.by(lambda path: known[path].name)
    paired.by(lambda path: known[path].name and (known[path].name, path.name))
    paired.by(lambda path: known[path].name and (known[path].name, path.parts[-2:]))
    _by_shared(paired, {path: each.tsids for path, each in known.items()})
    if paired.old and paired.new:
        series = for_each_file(_series, dict.fromkeys((*paired.old, *paired.new), ()))
        _by_shared(
            paired, {path: set() if isinstance(each, PaleoannotError) else each for path, each in series}
        )
    paired.by(lambda path: path.name)
    return paired, errors


def _by_shared(paired: Pairing[Path], marks: dict[Path, set[str]]) -> None:
    holders = defaultdict(list)
    for path in paired.new:
        for mark in marks[path]:
            holders[mark].append(path)
    candidates = {(old, new) for old in paired.old for mark in marks[old] for new in holders.get(mark, ())}

    def share(pair: tuple[Path, Path]) -> float:
        one, other = marks[pair[0]], marks[pair[1]]
        return len(one & other) / len(one | other)

    for old, new in sorted(sorted(candidates), key=share, reverse=True):
        if old in paired.old and new in paired.new:
            paired.add(old, new)


def _names(path: Path) -> _Names:
    dataset = read(path)
    tsids = {column.tsid for column in dataset.columns} - {""}
    return _Names(dataset.get("datasetId"), dataset.get("dataSetName").casefold(), tsids)


def _series(path: Path) -> set[str]:
    return {*map(series_mark, read(path).paleo_columns)} - {""}
