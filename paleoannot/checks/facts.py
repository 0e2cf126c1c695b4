"""What the rules between files need to know of each one."""

import hashlib
from typing import NamedTuple

import numpy as np

from paleoannot import names
from paleoannot.checks.duplicates.contents import Contents, contents_of
from paleoannot.checks.duplicates.series import Series, as_series, longest
from paleoannot.checks.places import words_of
from paleoannot.checks.sites import Site, site_of
from paleoannot.columns.quantities import archive_of
from paleoannot.columns.roles import AXES, role_of
from paleoannot.columns.time_span import time_axis
from paleoannot.lipd import Dataset
from paleoannot.schema.dois import dois_in

_FEWEST_TITLE_WORDS = 4


class Facts(NamedTuple):
    name: str  # The dataSetName, or empty.
    id: str
    tsids: dict[str, str]  # By position.
    archive: str  # A term, or empty.
    site: Site | None  # None unless its coordinates could be true.
    site_name: str  # In lower case, without punctuation.
    papers: tuple[str, ...]  # DOIs and titles, in lower case.
    series: list[Series]
    contents: list[Contents]
    fingerprint: str  # Of the file's bytes.
    digest: str  # Of its values alone.


def facts_of(dataset: Dataset) -> Facts:
    site = site_of(dataset)
    dois = (
        doi.lower()
        for item in range(len(dataset.publications))
        for doi in dois_in(dataset.get("pub.doi", item))
    )
    titles = (" ".join(words) for words in map(words_of, dataset.titles) if len(words) >= _FEWEST_TITLE_WORDS)
    digest = hashlib.sha256()
    for column in dataset.paleo_columns:
        digest.update(column.number_buffer)
    return Facts(
        dataset.get("dataSetName"),
        dataset.get("datasetId"),
        {column.id: tsid for column in dataset.columns if (tsid := column.tsid)},
        archive_of(dataset),
        site if site and site.point.is_in_range and site.point != (0, 0) else None,
        " ".join(words_of(dataset.site_name)),
        tuple(sorted({*dois, *titles})),
        *_values_of(dataset),
        dataset.archive.fingerprint,
        digest.hexdigest()[:24],
    )


def _values_of(dataset: Dataset) -> tuple[list[Series], list[Contents]]:
    """Of the columns that could tell this record from another. Axes and errors cannot."""
    series, contents = [], []
    for table in dataset.tables:
        roles = {c: role_of(c.get(names.KIND), c.name) for c in table.columns if not table.is_chron}
        if not (columns := [column for column, role in roles.items() if role not in (*AXES, "auxiliary")]):
            continue
        axis = time_axis(table)
        axes = [np.array(axis.ages)] if axis else []
        ages = np.clip(axes[0], -1e12, 1e12).astype(np.float32) if axis else None
        others = ("depth",) if axis else AXES
        axes += [np.asarray(column.number_buffer) for column, role in roles.items() if role in others][:2]
        for column in columns:
            numbers = np.asarray(column.number_buffer)
            series.append(as_series(column.id, column.name, numbers, ages))
            contents.append(contents_of(column.id, column.name, numbers, axes))
    return longest(series), [*filter(None, contents)]
