"""The options that are shown for a field: a verdict's in plain words, or those that a search finds."""

from dataclasses import replace
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.columns.sources import source_candidates
from paleoannot.editing import edits
from paleoannot.editing.links import reference_to
from paleoannot.lipd import Column, Dataset
from paleoannot.questions.asking import is_open, is_stand_in
from paleoannot.questions.cells import Cell, Choice, Pairs
from paleoannot.questions.decide import Decider, option_count
from paleoannot.questions.verdicts import Ask, Option, Verdict
from paleoannot.schema.fields import label_of
from paleoannot.schema.values import NoValue, no_value
from paleoannot.vocabulary import Match, is_marker, load_vocabulary

NONE_APPLIES = Choice(NoValue.NONE_APPLIES.value, NoValue.NONE_APPLIES.value)
NOT_KNOWN = Choice(NoValue.NOT_KNOWN.value, NoValue.NOT_KNOWN.value)
KEEP = Choice(edits.KEEP, edits.KEEP)
CLEAR = Choice("", "clear it", note="the file keeps a note of the text")
CHAIN_FIELDS = (names.ARCHIVE, *names.ASKED_FIELDS)
SEARCH_RESULTS = 9
_ORIGINS = {"file": "as in the file", "learnt": "as you chose before", "respelling": "same meaning"}


class Offer(NamedTuple):
    options: tuple[Choice, ...] = ()
    sure: bool = False  # Whether `enter` may take the first.
    reason: str = ""  # Why the first is first.
    blocker: str = ""  # Why it is not sure, though likely.


def is_placeholder(cell: Cell) -> bool:
    return is_stand_in(cell.field, cell.text)


def choices_of(verdict: Verdict, target: Dataset | Column, cell: Cell) -> list[Choice]:
    """A text that is open although it is a term, such as `year` for an age, takes its place by its odds."""
    options = verdict.options
    if options and options[0].origin == "file" and is_open(target, cell.field, cell.item):
        held = replace(options[0], origin="model")
        options = tuple(sorted((held, *options[1:]), key=lambda option: -option.probability))
    return [choice for option in options if (choice := _choice_of(option, target, cell)).value]


def _choice_of(option: Option, target: Dataset | Column, cell: Cell) -> Choice:
    term, odds = str(option.term), option.probability if option.origin == "model" else None
    if cell.field == names.SOURCE and isinstance(target, Column) and term in target.dataset.by_position:
        return _source(target.dataset.by_position[term], target)
    if term == KEEP.value and not cell.text:
        return Choice(option.text, option.text, odds, "as in the header: no standard term fits", is_own=True)
    if term == KEEP.value:
        return KEEP._replace(probability=odds, note="no standard term fits")
    if (match := option.match) and (match.adds or not match.safe):
        return Choice(term, term, odds, _note(match), not match.safe, _adds(match))
    adds = () if match else _stated_with(target, cell.field, term)
    return Choice(term, term, odds, _also(adds) or _ORIGINS.get(option.origin, ""), adds=adds)


def _stated_with(target: Dataset | Column, field: str, term: str) -> Pairs:
    """What the header says besides the name, such as the species, which a rename would otherwise lose."""
    if field != names.NAME or isinstance(target, Dataset) or (profile := profile_of(target)).name != term:
        return ()
    return tuple((key, fact) for key, fact in profile.facts.items() if not target.answer(key))


def offer_for(target: Dataset | Column, cell: Cell, decider: Decider, explain: bool = True) -> Offer:
    """For the cell as the file now is. To `explain` the first option takes another run of the network."""
    if cell.given or cell.field not in CHAIN_FIELDS:
        return Offer(cell.given or _suggested(target, cell), reason=cell.need)
    (verdict,) = decider.decide_many([Ask(target, cell.field, cell.item)], explain=explain)
    if cell.also and not verdict.sure:
        return _chains(target, cell, decider)
    is_sure = verdict.changes or (verdict.sure and not is_open(target, cell.field, cell.item))
    reason = verdict.reason if is_sure == verdict.sure else ""
    return Offer(tuple(choices_of(verdict, target, cell)), is_sure, reason, verdict.blocker)


def search(target: Dataset | Column | None, cell: Cell, text: str) -> Offer:
    """Terms and synonyms like `text`, and the text itself."""
    if not (text := text.strip()) or cell.is_closed_choice:
        return Offer()
    typed = Choice(text, text, note="as typed")
    if cell.field not in CHAIN_FIELDS:
        found = _suggested(target, cell, text) if target else ()
        return Offer(tuple(dict.fromkeys((*found, typed) if cell.column else (typed, *found))), sure=True)
    if answer := no_value(text):
        return Offer((Choice(answer.value, answer.value),), sure=True)
    if cell.field == names.SOURCE and isinstance(target, Column):
        sources = (each for each in source_candidates(target) if text.lower() in each.name.lower())
        return Offer((*(_source(each, target) for each in sources), typed), sure=True)
    is_chron, vocabulary = bool(cell.facts.table), load_vocabulary()
    matches = [
        (field, match)
        for field in (cell.field, *cell.also)
        for match in vocabulary.search(field, text, SEARCH_RESULTS, chronology=is_chron)
    ]
    meant = [each for each in matches if _is_meant(each[1], text)]
    near = [each for each in matches if each not in meant and each[0] == cell.field]
    choices = [_found(match, text, field, cell) for field, match in (*meant, *near)][:SEARCH_RESULTS]
    if not is_marker(text) and all(choice.value != text for choice in choices):
        own = typed._replace(note="as typed: not a standard term", warns=True, is_own=True)
        # What only resembles the text may mean something else, as cm/yr does beside /yr/cm.
        choices.insert(len(choices) if meant else 0, own)
    return Offer(tuple(choices), sure=bool(choices))


def _is_meant(match: Match, typed: str) -> bool:
    """Whether the text spells the term, or is a part of it or of its synonym."""
    words, known = typed.casefold().split(), f"{match.term} {match.via}".casefold()
    return match.safe or all(word in known for word in words)


def _found(match: Match, typed: str, field: str, cell: Cell) -> Choice:
    """That a term only resembles half a word is no reason to warn. A doubtful synonym typed whole is."""
    is_exact = match.safe or match.via.casefold() == typed.casefold()
    notes = (
        f"as the {label_of(field)}" if field != cell.field else "",
        f"“{match.via}”" if match.via and match.via != match.term else "",
        _note(match) if is_exact else "",
    )
    chain = ((field, match.term),) if field != cell.field else ()
    warns = is_exact and not match.safe
    return Choice(match.term, match.term, None, " · ".join(filter(None, notes)), warns, _adds(match), chain)


def _chains(target: Dataset | Column, cell: Cell, decider: Decider) -> Offer:
    (verdict,) = decider.chains([Ask(target, cell.field, cell.item)], option_count(cell.field))
    choices: dict[str, Choice] = {}
    for option in verdict.options:
        chain = tuple((f, str(term)) for f, term in option.answers if f == cell.field or f in cell.also)
        label = chain_label(chain)
        if chain and label not in choices:
            odds = option.probability if option.origin == "model" else None
            choices[label] = Choice(chain[0][1], label, odds, _ORIGINS.get(option.origin, ""), chain=chain)
    # Nothing need be said against a chain that is only a guess.
    is_likely = any((each.probability or 1) > 0.5 for each in choices.values())
    return Offer(tuple(choices.values()), False, verdict.reason, verdict.blocker * is_likely)


def chain_label(chain: Pairs) -> str:
    if len(chain) == 1 or all(no_value(term) for _, term in chain):
        return chain[0][1] if chain else ""
    return " · ".join(f"no {label_of(field)}" if no_value(term) else term for field, term in chain)


def _suggested(target: Dataset | Column, cell: Cell, typed: str = "") -> tuple[Choice, ...]:
    from paleoannot.checks.standards.needs import options_for

    dataset = target if isinstance(target, Dataset) else target.dataset
    return tuple(Choice(text, text) for text in options_for(dataset, cell.address, typed)[:SEARCH_RESULTS])


def _source(source: Column, column: Column) -> Choice:
    details = (f"column {source.id}", source.get(names.UNITS), source.get(names.VARIABLE))
    label = source.name + f" ({source.header})" * (source.header != source.name)
    return Choice(reference_to(source, column), label, note=" · ".join(filter(None, details)))


def _adds(match: Match | None) -> Pairs:
    return tuple(match.adds.items()) if match and match.kind == "adds" else ()


def _note(match: Match) -> str:
    if match.kind == "review":
        return f"check: {match.reason or 'a guess'}"
    return _also(tuple(match.adds.items())) or "same meaning"


def _also(adds: Pairs) -> str:
    return "also sets " + ", ".join(f"{label_of(key)} {value}" for key, value in adds) if adds else ""
