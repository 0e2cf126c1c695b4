"""From the source tables to the files that `load_vocabulary` reads."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from rapidfuzz.distance import OSA, LCSseq

from paleoannot import names
from paleoannot.locations import bundled, vocab_table
from paleoannot.vocabulary import store
from paleoannot.vocabulary.building import sources, taxa
from paleoannot.vocabulary.building.audit import audit
from paleoannot.vocabulary.building.details import with_usual_details
from paleoannot.vocabulary.lexicon import Lexicon, Term
from paleoannot.vocabulary.matcher import Matcher
from paleoannot.vocabulary.matches import Match, certain, is_marker
from paleoannot.vocabulary.spelling import key, words


def build(tables: Path, out: Path, details: Iterable[tuple[str, str]] | None = None) -> dict[str, Lexicon]:
    """Compile every field into `out`. `details` are pairs of a data set's name and a detail in it."""
    thesaurus_file = tables / sources.THESAURUS
    thesaurus = sources.read_thesaurus(thesaurus_file) if thesaurus_file.exists() else None
    matchers: dict[str, Matcher] = {}
    for field, (table, _) in sources.TABLES.items():
        rows = sources.read_table(tables / table)
        known = _bundled_thesaurus(field) if thesaurus is None else thesaurus
        matchers[field] = _compile(field, rows, known, lambda text: matchers[names.UNITS].understand(text))
    lexicons = {field: matcher.lexicon for field, matcher in matchers.items()}
    for field, terms in vocab_table("untabled").items():
        lexicons[field] = Lexicon(dict.fromkeys(terms, Term()), sources.read_corrections(field))
    if details is not None:
        lexicons[names.DETAIL] = with_usual_details(lexicons[names.DETAIL], details)

    paths = {field: store.field_file(out, field) for field in lexicons}
    for path in filter(Path.exists, paths.values()):
        store.read_lexicon(path)  # refuses a newer or damaged file before anything is replaced
    for field, path in paths.items():
        store.write_lexicon(path, lexicons[field])
    if (tables / taxa.NEOTOMA).exists() and (tables / taxa.FORAMINIFERA).exists():
        taxa.build_taxa(tables, out)
    return lexicons


def _bundled_thesaurus(field: str) -> dict[str, list[str]]:
    """The ids that were verified when the bundled vocabulary was built."""
    lexicon = store.read_lexicon(store.field_file(bundled("vocab"), field))
    return {
        about.past_id: [about.past_name, *(label for label, owner in lexicon.labels if owner == term)]
        for term, about in lexicon.terms.items()
        if about.past_id
    }


def _compile(
    field: str,
    rows: list[sources.Row],
    thesaurus: dict[str, list[str]],
    read_units: Callable[[str], list[Match]],
) -> Matcher:
    by_term: dict[str, list[sources.Row]] = {}
    for row in rows:
        if not is_marker(row.term):
            by_term.setdefault(row.term, []).append(row)
    corrections = [match for match in sources.read_corrections(field) if match.term in by_term]
    misnamed = {(match.via, match.term) for match in sources.read_corrections(f"past:{field}")}
    terms = {term: _about(own, thesaurus, misnamed) for term, own in by_term.items()}
    labels = {(label, term) for term, about in terms.items() for label in thesaurus.get(about.past_id, ())}
    corrections = [match for match in corrections if match.via not in terms]
    matcher = Matcher(field, Lexicon(terms, corrections, sorted(labels)), read_units)

    uses = Counter(about.past_name for about in terms.values())
    for term, about in terms.items():
        if uses[about.past_name] == 1 and _spells_out(about.past_name, term):
            _offer(matcher, certain(term, via=about.past_name))
    audit(field, rows, matcher)
    for name, label in sources.pylipd_spellings(field).items():
        if (meant := matcher.standard(label)) and not matcher.understand(name):
            _offer(matcher, replace(meant, via=name))
    return matcher


def _offer(matcher: Matcher, synonym: Match) -> None:
    if not matcher.lexicon.listed(synonym.via):
        matcher.learn(synonym)


def _about(rows: list[sources.Row], thesaurus: dict[str, list[str]], misnamed: set[tuple[str, str]]) -> Term:
    generals = Counter(row.general for row in rows if row.general)
    about = Term(
        general=max(generals, key=generals.__getitem__, default=""), taxon=any(row.taxon for row in rows)
    )
    for row in rows:
        # An id is verified when the thesaurus gives it the name that the table does.
        label = thesaurus.get(row.past_id, [""])[0]
        agrees = label and OSA.distance(key(label), key(row.past_name or row.term)) <= 1
        if agrees and (label, row.term) not in misnamed:
            return about._replace(past_name=label, past_id=row.past_id)
    return about


def _spells_out(label: str, term: str) -> bool:
    """Whether the term is the label's acronym, as LOI is of `loss on ignition`."""
    initials = "".join(word[0] for word in words(label))
    return term.isupper() and term.isalpha() and LCSseq.similarity(initials, term.lower()) == len(term) > 1
