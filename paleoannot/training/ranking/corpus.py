"""A folder of LiPD files, perhaps a catalogue, and made-up tables, as examples to learn from."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset, find_files
from paleoannot.ranking.terms import Terms
from paleoannot.ranking.words import squeezed
from paleoannot.training.ranking.catalogue import Entry, observe_entries, read_catalogue
from paleoannot.training.ranking.examples import Example, example
from paleoannot.training.ranking.files import FileExamples, read_stated
from paleoannot.training.ranking.generated import Generator
from paleoannot.training.ranking.labels import Labels
from paleoannot.training.ranking.thesaurus import termless_quantities
from paleoannot.training.ranking.written import Rewriter, written_tables

Progress = Callable[[Iterable[Any], str], Iterable[Any]]

_ALIKE_FROM_CATALOGUE = 4
_EXAMPLES_PER_GENERATED_TABLE = 4
_EXAMPLES_PER_WRITTEN_TABLE = 16
_TIMES_WRITTEN = 6


@dataclass
class Corpus:
    examples: list[Example] = field(default_factory=list)
    files: int = 0
    unreadable: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        """The number of examples from each source."""
        return dict(Counter(each.source for each in self.examples))


def read_corpus(
    folder: Path,
    catalogue: Path | None,
    terms: Terms,
    progress: Progress,
    seed: int = 0,
    thesaurus: Path | None = None,
) -> Corpus:
    termless = termless_quantities(thesaurus, terms) if thesaurus else ()
    corpus = read_real(folder, catalogue, terms, progress, seed)
    corpus.examples += made_up(len(corpus.examples), termless, terms, progress, seed)
    return corpus


def read_real(folder: Path, catalogue: Path | None, terms: Terms, progress: Progress, seed: int) -> Corpus:
    corpus, datasets = Corpus(), []
    indexed = read_catalogue(catalogue, terms) if catalogue else {}
    labels = Labels(terms, (entry for entries in indexed.values() for entry in entries))
    for path in progress(list(find_files([folder])), "files"):
        try:
            datasets.append(read_stated(path))
            labels.add(datasets[-1])
        except PaleoannotError as error:
            corpus.unreadable.append(str(error))
    corpus.files = len(datasets)
    identities = [_identity(dataset) for dataset in datasets]
    in_files = {key for keys in identities for key in keys}
    identities += (
        [f"name {squeezed(name)}", *(f"tsid {entry.tsid}" for entry in entries if entry.tsid)]
        for name, entries in indexed.items()
    )
    studies, shuffler = _studies(identities), random.Random(seed)
    from_file = FileExamples(labels, terms, shuffler)
    waiting = dict(enumerate(datasets))
    datasets.clear()  # So that each file's values are freed once it has been used.
    for number in progress(shuffler.sample(range(corpus.files), corpus.files), "files"):
        corpus.examples += from_file(waiting.pop(number), studies[number])
    kept: Counter[object] = Counter()
    listed = list(zip(indexed.values(), studies[corpus.files :], strict=True))
    for entries, study in shuffler.sample(listed, len(listed)):
        fresh = [entry for entry in entries if f"tsid {entry.tsid}" not in in_files]
        corpus.examples += _from_catalogue(fresh, entries, study, terms, kept)
    if not any(each.taught.keys() - {names.ARCHIVE} for each in corpus.examples):
        raise PaleoannotError(f"{folder}: no LiPD file here has a column with a standard term to learn from")
    return corpus


def made_up(
    real: int, termless: Sequence[str], terms: Terms, progress: Progress, seed: int
) -> Iterator[Example]:
    """In proportion to the number of real examples, so that a small lab's own habits are not drowned."""
    rewriter, tables = Rewriter(terms, seed), written_tables()
    random.Random(seed).shuffle(tables)
    for number in progress(
        range(min(real // _EXAMPLES_PER_WRITTEN_TABLE, len(tables) * _TIMES_WRITTEN)), "written tables"
    ):
        times, place = divmod(number, len(tables))
        for seen, taught in rewriter.table(tables[place], verbatim=not times):
            yield example(seen, taught, tables[place].name, "written", terms)
    generator = Generator(terms, termless, seed)
    for number in progress(range(real // _EXAMPLES_PER_GENERATED_TABLE), "generated tables"):
        yield from (example(*each, f"table {number}", "generated", terms) for each in generator.table())


def _identity(dataset: Dataset) -> list[str]:
    """Two files that share any of these are versions of one study."""
    keys = [f"name {squeezed(name)}" for name in (dataset.name, dataset.path.stem)]
    keys += [f"tsid {column.tsid}" for column in dataset.paleo_columns if column.tsid]
    if dataset.latitude and dataset.longitude:
        keys.append(f"place {dataset.latitude:.2f} {dataset.longitude:.2f}")
    return keys


def _studies(identities: Sequence[list[str]]) -> list[str]:
    """A name for each one's study: the least name among all that are linked to it."""
    if not identities:
        return []
    first_with: dict[str, int] = {}
    links = [(n, first_with.setdefault(key, n)) for n, keys in enumerate(identities) for key in keys]
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(len(identities),) * 2)
    _, components = connected_components(graph, directed=False)
    least: dict[int, str] = {}
    for component, keys in zip(components, identities, strict=True):
        least[component] = min(least.get(component, keys[0]), keys[0])
    return [least[component] for component in components]


def _from_catalogue(
    fresh: list[Entry], dataset: list[Entry], study: str, terms: Terms, kept: Counter[object]
) -> Iterator[Example]:
    distinct = {(entry.header, frozenset(entry.answers.items())): entry for entry in fresh}
    kept.update(distinct.keys())
    wanted = [entry for alike, entry in distinct.items() if kept[alike] <= _ALIKE_FROM_CATALOGUE]
    for seen, taught in observe_entries(wanted, dataset, terms):
        yield example(seen, taught, study, "catalogue", terms)
