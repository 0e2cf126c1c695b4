"""The questions of many files, from the index."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from paleoannot.compilation.index import Part, indexed, ranking_inputs
from paleoannot.questions.decide import decider_for
from paleoannot.questions.survey import survey
from paleoannot.questions.unattended import Unattended


def surveyed(
    places: Sequence[Path],
    files: Iterable[Path],
    models: Path | None = None,
    progress: Callable[[Iterable[Any]], Iterable[Any]] = iter,
) -> Unattended:
    """`places` are the paths that the person gave, whose log applies."""
    if models:
        decider_for(models).load()  # A fault there is reported once, not for every file.
    return Unattended(
        places, progress(indexed(Part(survey, models, reads=ranking_inputs(models)), files)), models
    )
