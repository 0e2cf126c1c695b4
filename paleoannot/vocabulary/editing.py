"""Changing the user's own terms and synonyms."""

from collections.abc import Mapping

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.text import printable
from paleoannot.vocabulary.local import Addition, read_additions, write_additions
from paleoannot.vocabulary.matches import is_marker
from paleoannot.vocabulary.spelling import LONGEST, clean
from paleoannot.vocabulary.store import user_folder
from paleoannot.vocabulary.vocabulary import forget_loaded, load_vocabulary

FACT_KEYS = ("datum", "summaryStatistic", "measurementMaterial", "inferredMaterial", "method")
FACT_FIELDS = (names.PROXY, names.UNITS, names.VARIABLE, names.DETAIL, names.SEASON)


def add_term(field: str, term: str, gloss: str = "") -> None:
    term = _usable(term)
    if field in (names.KIND, names.DIRECTION):
        raise PaleoannotError(f"{field} has a fixed list of terms; add a synonym instead")
    own = any(addition[:3] == (field, term, "") for addition in read_additions(user_folder()))
    if load_vocabulary().is_term(field, term) and not own:
        raise PaleoannotError(f"{term} is already a term for {field}")
    _keep(Addition(field, term, "", {}, printable(gloss)))


def add_synonym(field: str, text: str, term: str, adds: Mapping[str, str]) -> None:
    text = _usable(text)
    vocabulary = load_vocabulary()
    if vocabulary.is_term(field, clean(text)) or vocabulary.is_term(field, text):
        raise PaleoannotError(f"{text} is a term for {field}, and a term always means itself")
    if not vocabulary.is_term(field, term):
        near = vocabulary.match(field, term, limit=1)
        hint = f"did you mean {near[0].term}? Or " if near else ""
        raise PaleoannotError(f"{term} is not a term for {field}: {hint}add it with `vocab add-term`")
    for name, value in adds.items():
        allowed = [*FACT_KEYS, *(other for other in FACT_FIELDS if other != field)]
        if name not in allowed:
            raise PaleoannotError(f"{name} cannot be added by a synonym; these can: {', '.join(allowed)}")
        _usable(value)
    _keep(Addition(field, term, text, dict(adds), ""))


def remove(field: str, text: str) -> list[str]:
    """Returns what was removed."""
    additions = read_additions(user_folder())
    gone = [new for new in additions if new.field == field and text == (new.synonym or new.term)]
    if not gone:
        raise PaleoannotError(f"{text} is not one of your own terms or synonyms for {field}")
    if not gone[0].synonym:
        gone = [new for new in additions if (new.field, new.term) == (field, text)]
    _save([addition for addition in additions if addition not in gone])
    return [addition.synonym or addition.term for addition in gone]


def _usable(text: str) -> str:
    text = text.strip()
    if not clean(text) or len(text) > LONGEST or printable(text) != text:
        raise PaleoannotError(f"a term, synonym or fact is one line of 1 to {LONGEST} characters")
    if is_marker(text):
        raise PaleoannotError(f"{text} is a curator's marker, and is never written to a file")
    return text


def _keep(new: Addition) -> None:
    def spelling(addition: Addition) -> tuple[str, str]:
        return addition.field, clean(addition.synonym or addition.term)

    _save([*(old for old in read_additions(user_folder()) if spelling(old) != spelling(new)), new])


def _save(additions: list[Addition]) -> None:
    write_additions(user_folder(), additions)
    forget_loaded()
