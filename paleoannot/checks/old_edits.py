"""What version 0.1.0 changed in a file, read back from the changelog."""

import json
import re
from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from paleoannot import names
from paleoannot.lipd import Column, Dataset
from paleoannot.lipd.changelog import LogEntry, LoggedChange, log_entries
from paleoannot.locations import bundled
from paleoannot.vocabulary import Match, load_vocabulary

_IN_INTERPRETATION = re.compile(r"interpretation(\d+)_(\w+)")
# LiPDverse once logged in the same words, but it wrote NULL for an empty value before paleoannot existed.
_FIRST_YEAR = "2026"
_WAS_EMPTY = "'' has been replaced by"
_BRACKETS = re.compile(r"\s*[(\[][^(\[]*[)\]]$")
_SEPARATORS = re.compile(r"[\W_]")
_MATERIALS = ("measurementMaterial", "inferredMaterial")
# Its changelog did not name the command, so one respelling alone may be a person's choice.
_FEWEST_IN_BULK = 2


class OldEdit(NamedTuple):
    old: str
    new: str
    facts: tuple[tuple[str, int, str], ...]  # The field, item and text of what the same save added with it.
    match: Match | None  # By which it would have made the change without asking.
    by_standardize: bool  # The save made several respellings, all that it could, and nothing else.


class _Logged(NamedTuple):
    change: LoggedChange
    entry: int  # From the newest.


class _History:
    def __init__(self, dataset: Dataset) -> None:
        self.entries = log_entries(dataset.metadata)
        self.is_old = list(map(_is_old, self.entries))
        self.logged: dict[tuple[str, str, int], list[_Logged]] = defaultdict(list)  # By TSid, field and item.
        for number, entry in enumerate(self.entries):
            for change in entry.changes:
                self.logged[change.tsid, *_place(change.key)].append(_Logged(change, number))
        self.by_standardize = [
            old and _only_respells(e) for e, old in zip(self.entries, self.is_old, strict=True)
        ]
        if any(self.by_standardize) and self._has_value_passed_over(dataset):
            self.by_standardize = [False] * len(self.entries)

    def about(self, target: Dataset | Column, field: str, item: int) -> list[_Logged]:
        """Newest first. A column is logged by its position until it has a TSid, and that may change."""
        labels = {""}
        if isinstance(target, Column):
            replaced = self.logged.get((target.tsid, "TSid", 0), ())
            labels = {target.tsid, target.id, *(each.change.old for each in replaced)} - {""}
        found = [each for label in labels for each in self.logged.get((label, field, item), ())]
        if len({each.entry for each in found}) < len(found):
            # Several columns share the TSid, so only the values can tell which sentence is this one's.
            found = [each for each in found if each.change.new == target.get(field, item)]
            sharing = target.dataset.tsid_counts[target.tsid] if isinstance(target, Column) else 1
            if len(found) < sharing or len({each.change.old for each in found}) > 1:
                found = [
                    each for each in found if each.change.old in ("", target.get(f"{field}Original", item))
                ]
        return sorted(found, key=lambda each: each.entry)

    def _has_value_passed_over(self, dataset: Dataset) -> bool:
        """Whether a value that `standardize` would surely have respelled is still as its author wrote it."""
        return any(
            column.get(field) in _surely_respelled(field) and not self.about(column, field, 0)
            for column in dataset.paleo_columns
            for field in (names.NAME, names.PROXY, names.UNITS)
        )


_histories: WeakKeyDictionary[Dataset, _History | None] = WeakKeyDictionary()


def _history(dataset: Dataset) -> _History | None:
    if dataset not in _histories:
        may_be_ours = _WAS_EMPTY in dataset.text or "paleoannot" in dataset.text
        history = _History(dataset) if may_be_ours else None
        _histories[dataset] = history if history and any(history.is_old) else None
    return _histories[dataset]


def has_old_edits(dataset: Dataset) -> bool:
    return _history(dataset) is not None


def old_edit(target: Dataset | Column, field: str, item: int = 0) -> OldEdit | None:
    """The change that gave the field its present value, if version 0.1.0 made it."""
    history = _history(target.dataset if isinstance(target, Column) else target)
    # It always left an original. A column without one only shares a TSid with the one that was changed.
    if not (
        history and target.get(f"{field}Original", item) and (logged := history.about(target, field, item))
    ):
        return None
    change, entry = logged[0]
    if not history.is_old[entry] or change.new != target.get(field, item):
        return None
    facts, match = [], _respelling_in(field, change.old, change.new)
    for key in _fact_keys(field, change.old, match):
        place = key, item if key.startswith("interpretation.") else 0
        added = history.about(target, *place)[:1]
        if added and added[0].entry == entry and not added[0].change.old:
            facts.append((*place, added[0].change.new))
    if match and (units := {key: fact for key, _, fact in facts if key == names.UNITS}):
        match = Match(match.term, "adds", {**match.adds, **units})
    return OldEdit(change.old, change.new, tuple(facts), match, history.by_standardize[entry])


def _respelling_in(field: str, old: str, new: str) -> Match | None:
    if field not in _spellings() or not old:
        return None
    listed = _spellings()[field].get(new, {})
    # It also took a header at its word, whatever units followed in brackets.
    for text in (old, _BRACKETS.sub("", old)) if field == names.NAME else (old,):
        alike = (adds for each, adds in {new: {}, **listed}.items() if is_plain_spelling(each, text))
        if (adds := listed.get(text, next(alike, None))) is not None:
            return Match(new, "adds" if adds else "same", adds)
    # It read headers by rule too. Those that the table lacks are read as they are today.
    match = load_vocabulary().standard(field, old)
    return match if match and match.term == new else None


def is_plain_spelling(text: str, term: str) -> bool:
    """Whether only letter case and separators differ."""
    return _SEPARATORS.sub("", text).casefold() == _SEPARATORS.sub("", term).casefold()


@cache
def _spellings() -> dict[str, dict[str, dict[str, dict[str, str]]]]:
    """By field and term, each text that it respelled and the facts that it added."""
    stored: dict[str, Any] = json.loads((bundled("vocab") / "spellings-0.1.0.json").read_bytes())
    return stored


@cache
def _surely_respelled(field: str) -> set[str]:
    """With no fact that the column could have contradicted, and no need of numbers."""
    terms = (texts for term, texts in _spellings()[field].items() if term not in names.AXIS_NAMES)
    return {text for texts in terms for text, adds in texts.items() if not adds}


def _fact_keys(field: str, old: str, match: Match | None) -> list[str]:
    """It filed the subject of an uncertainty under either kind of material."""
    if not match:
        return []
    materials = _MATERIALS if match.adds and "ncertainty" in match.term else ()
    units = [names.UNITS] if field == names.NAME and _BRACKETS.search(old) else []
    return sorted({*match.adds, *materials, *units})


def _place(key: str) -> tuple[str, int]:
    found = _IN_INTERPRETATION.fullmatch(key)
    if not found:
        return key, 0
    return f"interpretation.{found[2].replace('interpDirection', 'direction')}", int(found[1]) - 1


def _is_old(entry: LogEntry) -> bool:
    """Version 0.1.0 logged each replaced text twice: as the field's old value, and as its new original."""
    if entry.software or any("NULL" in (change.old, change.new) for change in entry.changes):
        return False
    replaced = {(change.tsid, f"{change.key}Original", change.old) for change in entry.changes}
    return entry.curator == "paleoannot" or (
        entry.timestamp >= _FIRST_YEAR
        and any(
            not change.old and (change.tsid, change.key, change.new) in replaced for change in entry.changes
        )
    )


def _only_respells(entry: LogEntry) -> bool:
    implied: set[tuple[str, str]] = set()  # The TSid and field of each fact that a respelling may have added.
    others, respelled = [], 0
    for change in entry.changes:
        field, _ = _place(change.key)
        if field in (names.VARIABLE, names.DETAIL) and change.old and change.new:
            respelled += 1
            implied.update((change.tsid, each) for each in (names.VARIABLE, names.DETAIL, names.SEASON))
        elif match := _respelling_in(field, change.old, change.new):
            respelled += 1
            implied.update((change.tsid, each) for each in _fact_keys(field, change.old, match))
        # It made these keys follow the field that it changed.
        elif not change.key.endswith(("Original", "proxyGeneral", "interpDirection")):
            others.append((field, change))
    return respelled >= _FEWEST_IN_BULK and all(
        (change.tsid, field) in implied and not change.old for field, change in others
    )
