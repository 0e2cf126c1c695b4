"""Which series meet a standard, for the filter."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from paleoannot.checks.standards.checklist import Verdict, series_verdicts
from paleoannot.checks.standards.loading import load_standard
from paleoannot.compilation.index import Part
from paleoannot.compilation.summaries import Row
from paleoannot.compilation.terms import FilterError
from paleoannot.errors import PaleoannotError

if TYPE_CHECKING:
    from paleoannot.compilation.compilation import Compilation


def meeting(compilation: "Compilation", name: str, or_cannot_tell: bool) -> Callable[[Row], bool]:
    try:
        standard = load_standard(name)
    except PaleoannotError as error:
        raise FilterError(str(error)) from None
    if not standard.gives_verdict:
        raise FilterError(f"{standard.title} only counts what a file has, so no series meets or fails it")
    wanted = ("meets", "cannot tell") if or_cannot_tell else ("meets",)
    by_series = compilation.results(Part(series_verdicts, standard))
    forbidden = {
        rule for item in standard.items if item.level in ("required", "essential") for rule in item.rules
    }
    if forbidden:
        compilation.need_checks()

    @cache
    def verdicts(path: Path) -> dict[str, Verdict]:
        is_clean = forbidden.isdisjoint(each.rule for each in compilation.tally(path).rules)
        return by_series[path].value if is_clean and path in by_series else {}

    return lambda row: verdicts(row.path).get(row.column.id) in wanted
