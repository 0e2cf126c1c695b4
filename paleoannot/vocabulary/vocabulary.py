"""The one vocabulary that the app, the commands and training share."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.locations import bundled, home_override
from paleoannot.vocabulary import local as additions
from paleoannot.vocabulary import roles, store, units
from paleoannot.vocabulary.chronology import chronology_names, search_chronology
from paleoannot.vocabulary.lexicon import Term
from paleoannot.vocabulary.matcher import Matcher
from paleoannot.vocabulary.matches import Description, Match, best_first


class Vocabulary:
    """Each field is read when first used. Two threads may at worst both read it."""

    fields: Sequence[str] = store.FIELDS

    def __init__(self, user_folder: Path | None = None) -> None:
        self._user_folder = user_folder
        self._additions = additions.read_additions(user_folder) if user_folder else []
        self._matchers: dict[str, Matcher] = {}

    def matcher(self, field: str) -> Matcher:
        if field not in self._matchers:
            if field not in self.fields:
                raise PaleoannotError(f"{field} has no list of terms; these have: {', '.join(self.fields)}")
            rebuilt = self._user_folder and store.field_file(self._user_folder, field)
            path = rebuilt if rebuilt and rebuilt.exists() else store.field_file(bundled("vocab"), field)
            lexicon = store.read_lexicon(path, is_bundled=path != rebuilt)
            if own := [addition for addition in self._additions if addition.field == field]:
                lexicon = additions.extended(lexicon, own)
            self._matchers.setdefault(field, Matcher(field, lexicon, self._understand_units))
        return self._matchers[field]

    def _understand_units(self, text: str) -> list[Match]:
        return self.matcher(names.UNITS).understand(text, partly=False)

    def terms(self, field: str) -> Sequence[str]:
        return tuple(self.matcher(field).lexicon.terms)

    def is_term(self, field: str, text: str, chronology: bool = False) -> bool:
        """A chronology's columns have further names."""
        is_chronology_name = chronology and field == names.NAME and text in chronology_names()
        return is_chronology_name or text in self.matcher(field).lexicon.terms

    def standard(self, field: str, text: str) -> Match | None:
        """The one `same` or `adds` match, if there is one. A term is itself."""
        return self.matcher(field).standard(text)

    def match(self, field: str, text: str, limit: int = 10) -> list[Match]:
        """Matches of every kind, best first. Only the first can be `same` or `adds`."""
        return self.matcher(field).match(text)[:limit]

    def search(self, field: str, text: str, limit: int = 10, chronology: bool = False) -> list[Match]:
        """`match` for a text still being typed: also what it starts or is part of."""
        found = self.matcher(field).match(text, typing=True)
        if chronology and field == names.NAME:
            found = best_first([*search_chronology(text), *found])
        return found[:limit]

    @cached_property
    def _glosses(self) -> dict[str, dict[str, str]]:
        with store.reading(bundled("vocab") / "glosses.json") as stored:
            return stored

    def describe(self, field: str, term: str) -> Description:
        if field not in self.fields:
            return Description("", "", "")
        about = self.matcher(field).lexicon.terms.get(term, Term())
        own = (new.gloss for new in self._additions if new[:2] == (field, term) and new.gloss)
        gloss = next(own, None) or self._glosses.get(field, {}).get(term, "")
        if not gloss and field == names.NAME and term in chronology_names():
            gloss = chronology_names()[term].gloss
        return Description(gloss, about.past_name, about.past_id)

    def proxy_general(self, proxy: str) -> str:
        return self.matcher(names.PROXY).lexicon.terms.get(proxy, Term()).general

    def role(self, variable_name: str) -> str:
        """What a column with this term or raw header is for: depth, time, auxiliary or quantity."""
        header = self.matcher(names.NAME).header(variable_name)
        role = "error" if header.spread else roles.role_of(header.quantity, header.unread)
        return "auxiliary" if role in ("error", "label") else role

    def unit_dimension(self, units_term: str) -> str:
        return units.dimension(units_term) if self.is_term(names.UNITS, units_term) else ""


_bundled = cache(Vocabulary)


@lru_cache(maxsize=8)
def _with_additions(_home: str | None) -> Vocabulary:
    folder = store.user_folder()
    return Vocabulary(folder) if folder.exists() else _bundled()


def load_vocabulary(local: bool = True) -> Vocabulary:
    """The bundled vocabulary with the user's additions or, for training, without them."""
    return _with_additions(home_override()) if local else _bundled()


def forget_loaded() -> None:
    """Make the next `load_vocabulary` read the files again."""
    _with_additions.cache_clear()
    _bundled.cache_clear()
