"""A folder as one object, for notebooks and scripts. `paleoannot.open` gives it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paleoannot.compilation import resolving, tables
from paleoannot.compilation.compilation import Compilation
from paleoannot.compilation.selecting import LeftOut, Selection, select
from paleoannot.compilation.summaries import Row
from paleoannot.compilation.values import Numbers, ensembles_of
from paleoannot.editing.backups import Run
from paleoannot.editing.outputs import plan_outputs
from paleoannot.errors import PaleoannotError, warn
from paleoannot.lipd import read
from paleoannot.locations import user_path

if TYPE_CHECKING:
    import pandas as pd


class LipdFolder:
    """The series of some files that a filter picks, each record once.

    Every call looks at the files as they are then. What has not changed comes from the index.
    """

    def __init__(self, paths: Iterable[Path | str], query: str = "", with_duplicates: bool = False) -> None:
        self._places = [*map(user_path, paths)]
        self.query, self._with_duplicates = query, with_duplicates
        plan_outputs(self._places, None)  # Raises if there are no files.

    def __repr__(self) -> str:
        where = f" where {self.query!r}" if self.query else ""
        return f"<LipdFolder {', '.join(map(str, self._places))}{where}>"

    def __len__(self) -> int:
        return len(self.series)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.series)

    def where(self, query: str, with_duplicates: bool | None = None) -> LipdFolder:
        """Those of these series that the filter picks."""
        every_copy = self._with_duplicates if with_duplicates is None else with_duplicates
        return LipdFolder(self._places, f"{self.query} {query}".strip(), every_copy)

    @property
    def series(self) -> list[Row]:
        """Each has a `path`, and summaries of its `file` and `column`. Undated ones are among them."""
        return self._select(dated=False).rows

    @property
    def files(self) -> list[Path]:
        return self._select(dated=False).paths

    @property
    def left_out(self) -> list[LeftOut]:
        """What `frame` leaves out, each with its `row` and the `reason`."""
        return self._select(dated=True).left_out

    def frame(self, ensembles: bool = False) -> pd.DataFrame:
        """A row for each series, with the arrays `year`, `age`, `depth` and `paleoData_values`.

        With `ensembles`, `ageEnsemble` has ages BP, a row for each value and a column for each member.
        """
        import pandas as pd

        chosen = self._dated()
        records, points = [*zip(*tables.records_of(chosen), strict=True)] or ((), ())
        columns: dict[str, Any] = {
            name: [each.get(name) for each in records] for name in tables.headings_of(records)
        }
        for name, cells in columns.items():
            # cfr needs text where there is none.
            is_text = name not in tables.NUMBERS and not all(isinstance(each, float | None) for each in cells)
            columns[name] = (
                ["" if each is None else each for each in cells] if is_text else pd.Series(cells, dtype=float)
            )
        arrays: dict[str, list[Any]] = {
            name: [getattr(each, name) for each in points] for name in ("year", "age", "depth")
        }
        arrays["paleoData_values"] = [each.value for each in points]
        if ensembles:
            members = zip(_ensembles(chosen), points, strict=True)
            arrays["ageEnsemble"] = [None if ages is None else ages[each.rows] for ages, each in members]
        columns["paleoData_pages2kID"] = chosen.ids  # cfr's name for a series' id.
        return pd.DataFrame(
            columns | {name: pd.Series(cells, dtype=object) for name, cells in arrays.items()}
        )

    def write_tables(self, folder: Path | str, force: bool = False) -> None:
        """series.csv and values.csv, as `select --tables` writes them."""
        if not force:
            tables.refuse_to_lose_tables(user_path(folder), "force=True")
        run = Run.start("python")
        warn(tables.write_tables(self._dated(), user_path(folder), run))
        run.finish()

    def copy_files(self, folder: Path | str, force: bool = False) -> list[Path]:
        targets, run = plan_outputs(self._places, user_path(folder)), Run.start("python")
        paths = self._select(False, targets).paths
        warn(warning for path in paths for warning in tables.copy_file(path, targets[path], run, force))
        run.finish()
        return [targets[path] for path in paths]

    def duplicates(self, keep: Iterable[Path | str] | Path | str = ()) -> list[resolving.Resolution]:
        """Among the files that the filter picks. `keep` names files or folders to keep before others."""
        compilation = Compilation(plan_outputs(self._places, None))
        places = map(user_path, [keep] if isinstance(keep, Path | str) else keep)
        kept = resolving.files_under(places, compilation.files)
        compilation.read_all()
        picked = set(self.where("", with_duplicates=True).files) if self.query else compilation.files.keys()
        pairs = (pair for pair in compilation.duplicates if pair.first in picked and pair.second in picked)
        return resolving.plan(compilation, pairs, kept)

    def resolve_duplicates(self, keep: Iterable[Path | str] | Path | str = ()) -> list[resolving.Resolution]:
        """Resolve those that are clear, as `duplicates --resolve` does, and return them."""
        run = Run.start(resolving.COMMAND)
        outcomes = list(resolving.resolve((each for each in self.duplicates(keep) if each.is_clear), run))
        run.finish()
        warn(str(outcome) for _, outcome in outcomes if isinstance(outcome, PaleoannotError))
        return [each for each, outcome in outcomes if not isinstance(outcome, PaleoannotError)]

    def _dated(self) -> Selection:
        chosen = self._select(dated=True)
        warn([f"{chosen.text}. `left_out` names them."] if chosen.left_out else [])
        warn(chosen.code_lines)
        return chosen

    def _select(self, dated: bool, paths: Iterable[Path] = ()) -> Selection:
        paths = paths or plan_outputs(self._places, None)
        chosen = select(paths, self.query, dated, with_duplicates=self._with_duplicates)
        warn(filter(None, (*chosen.compilation.unreadable, chosen.trouble)))
        return chosen


def _ensembles(chosen: Selection) -> Iterator[Numbers | None]:
    for path, rows in groupby(chosen.rows, lambda row: row.path):
        yield from ensembles_of(read(path), [row.column.id for row in rows]).values()
