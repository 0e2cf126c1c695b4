"""The user's own terms and synonyms, kept in the settings folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from paleoannot.vocabulary import store
from paleoannot.vocabulary.lexicon import Lexicon, Term
from paleoannot.vocabulary.matches import certain
from paleoannot.vocabulary.spelling import clean

FILE = "local.json"


class Addition(NamedTuple):
    """A synonym of a term or, with no synonym, a new term."""

    field: str
    term: str
    synonym: str
    adds: Mapping[str, str]
    gloss: str


def read_additions(folder: Path) -> list[Addition]:
    if not (folder / FILE).exists():
        return []
    with store.reading(folder / FILE) as stored:
        additions = [Addition(**row) for row in stored["additions"]]
        for field, term, synonym, adds, gloss in additions:
            if not all(isinstance(text, str) for text in (field, term, synonym, gloss, *adds.values())):
                raise ValueError(f"the entry for {term} holds something other than text")
        return additions


def write_additions(folder: Path, additions: list[Addition]) -> None:
    store.write(folder / FILE, {"additions": [addition._asdict() for addition in additions]})


def extended(lexicon: Lexicon, additions: list[Addition]) -> Lexicon:
    """The lexicon with the user's entries, which take the place of listed ones with the same spelling."""
    # A synonym's term stays, even if a newer vocabulary has dropped it.
    terms = {addition.term: Term() for addition in additions}
    terms = {**lexicon.terms, **{term: about for term, about in terms.items() if term not in lexicon.terms}}
    own = [certain(new.term, new.adds, new.synonym) for new in additions if new.synonym]
    taken = {clean(addition.synonym or addition.term) for addition in additions}
    kept = [synonym for synonym in lexicon.synonyms if clean(synonym.via) not in taken]
    return Lexicon(terms, [*own, *kept], lexicon.labels, lexicon.compiled)
