"""The vocabulary on disk: one JSON file for each field, and one for the user's own additions."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paleoannot import names
from paleoannot.atomic import replacing
from paleoannot.errors import PaleoannotError
from paleoannot.locations import settings_folder
from paleoannot.vocabulary.lexicon import Lexicon, Term
from paleoannot.vocabulary.matches import Match, certain, doubtful
from paleoannot.vocabulary.spelling import key, words

FORMAT = 1
FIELDS = (names.ARCHIVE, names.KIND, names.NAME, names.PROXY, names.UNITS, *names.INTERPRETATION_FIELDS)
# A listed synonym that needs review still outranks every guess.
LISTED = 0.98


def user_folder() -> Path:
    return settings_folder() / "vocabulary"


def field_file(folder: Path, field: str) -> Path:
    return folder / f"{field}.json"


@contextmanager
def reading(path: Path) -> Iterator[dict[str, Any]]:
    """The file's contents. A fault met while using them is reported as damage to the file."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise PaleoannotError(f"{path}: written by a newer paleoannot; upgrade to use it")
        yield stored
    except OSError as error:
        raise PaleoannotError(f"{path}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise PaleoannotError(f"{path}: damaged vocabulary file ({error}); repair or remove it") from error


def write(path: Path, sections: dict[str, list[Any]]) -> None:
    """Replace the file in one step. Each row has its own line, so that changes read well in a diff."""
    parts = [f'"format": {FORMAT}']
    for name, rows in sections.items():
        lines = ",".join(f"\n{json.dumps(row, ensure_ascii=False)}" for row in rows)
        parts.append(f'"{name}": [{lines}\n]')
    try:
        data = ("{" + ",\n".join(parts) + "}\n").encode()
    except UnicodeError as error:
        raise PaleoannotError(f"{path}: cannot be written ({error})") from error
    with replacing(path) as stream:
        stream.write(data)


def read_lexicon(path: Path, is_bundled: bool = False) -> Lexicon:
    """A user's file may be from a release that worked out spellings otherwise, so its own are not used."""
    with reading(path) as stored:
        terms = {term: Term(*about) for term, *about in stored["terms"]}
        synonyms = [_synonym(*row) for row in stored["synonyms"]]
        labels = [(label, term) for label, term in stored["labels"]]
        texts = [*terms, *(synonym.via for synonym in synonyms), *(label for label, _ in labels)]
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("it holds something other than text")
        if any(synonym.term not in terms for synonym in synonyms):
            raise ValueError("a synonym leads to no term")
        return Lexicon(terms, synonyms, labels, _compiled(stored["spellings"]) if is_bundled else {})


def _compiled(rows: list[list[str]]) -> dict[str, list[str]]:
    return {row[0]: row[1:] for row in rows}


def _synonym(text: str, term: str, adds: dict[str, str], reason: str) -> Match:
    return doubtful(term, reason, LISTED, adds, text) if reason else certain(term, adds, text)


def write_lexicon(path: Path, lexicon: Lexicon) -> None:
    synonyms = sorted(lexicon.synonyms, key=lambda synonym: synonym.via)
    texts = {*lexicon.terms, *(match.via for match in synonyms), *(label for label, _ in lexicon.labels)}
    write(
        path,
        {
            "terms": [[term, *about] for term, about in lexicon.terms.items()],
            "synonyms": [[match.via, match.term, dict(match.adds), match.reason] for match in synonyms],
            "labels": sorted(lexicon.labels),
            "spellings": [[text, key(text), *words(text)] for text in sorted(texts)],
        },
    )
