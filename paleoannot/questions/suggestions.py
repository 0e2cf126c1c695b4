"""The verdict on every field of every column, as `suggest` prints it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from paleoannot import names
from paleoannot.lipd import Dataset
from paleoannot.questions.decide import decider_for
from paleoannot.questions.verdicts import KEEP, Ask
from paleoannot.schema.values import NoValue, no_value

_FIELDS = (names.KIND, names.NAME, names.PROXY, names.UNITS, names.VARIABLE, names.DETAIL, names.SEASON)
_SHOWN = 3
# These are listed apart and never marked as a sure option, so that a script does not take one for a term.
_NO_TERMS = {"noneApplies": NoValue.NONE_APPLIES, "notKnown": NoValue.NOT_KNOWN, "keepAsWritten": KEEP}


class Ranked(NamedTuple):
    field: str
    options: list[tuple[str, float, str]]
    """Each one's term, probability and origin."""
    sure: bool
    blocker: str


class Suggestions(NamedTuple):
    id: str
    tsid: str
    header: str
    fields: list[Ranked]

    def to_json(self) -> dict[str, Any]:
        return {
            "column": self.id,
            "TSid": self.tsid,
            **{
                key: [f.field for f in self.fields if f.options[0][0] == answer]
                for key, answer in _NO_TERMS.items()
            },
            "sure": [each.field for each in self.fields if each.sure],
            "blockers": {each.field: each.blocker for each in self.fields if each.blocker},
            "options": {
                field: [
                    {
                        "term": term,
                        "probability": odds,
                        "sure": sure and not place and term != KEEP,
                        "from": origin,
                    }
                    for place, (term, odds, origin) in enumerate(options)
                    if not no_value(term)
                ]
                for field, options, sure, _ in self.fields
            },
        }

    def lines(self) -> Iterator[str]:
        for field, options, sure, blocker in self.fields:
            shown = [
                f"{term} {odds:.0%}" if origin == "model" else f"{term} ({origin})"
                for term, odds, origin in options[:_SHOWN]
            ]
            shown[0] += " sure" if sure and options[0][2] != "file" else ""
            yield f"  {field:30} {', '.join(shown)}" + (f"  Not sure: {blocker}" if blocker else "")
            if field == names.VARIABLE and no_value(options[0][0]):
                break  # Then it has no detail or season either.


def suggestions(dataset: Dataset, models: Path | None = None) -> list[Suggestions]:
    asks = [Ask(column, field) for column in dataset.columns for field in _FIELDS]
    ranked = [
        Ranked(
            ask.field,
            [
                (
                    str(each.term),
                    round(each.probability, 4),
                    "file" if each.origin == "respelling" else each.origin,
                )
                for each in verdict.options
            ],
            verdict.sure,
            verdict.blocker,
        )
        for ask, verdict in zip(asks, decider_for(models).decide_many(asks), strict=True)
    ]
    return [
        Suggestions(column.id, column.tsid, column.header, ranked[start : start + len(_FIELDS)])
        for column, start in zip(dataset.columns, range(0, len(ranked), len(_FIELDS)), strict=True)
    ]
