"""A list of terms for variableDetail, which has no table, from what real files say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from paleoannot.vocabulary.lexicon import Lexicon, Term
from paleoannot.vocabulary.matches import Match, certain, is_marker
from paleoannot.vocabulary.spelling import MISSING, key

_FEWEST_DATASETS = 2
# Many authors put a sentence here. A term is a few words.
_PHRASE = re.compile(r"[^\s;?]+( [^\s;?]+){0,2}")


def detail_lexicon(uses: Iterable[tuple[str, str]], corrections: list[Match]) -> Lexicon:
    """From pairs of a data set's name and a detail in it. A detail's commonest spelling is the term."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for _, text in sorted({(dataset, text.strip()) for dataset, text in uses}):
        if _PHRASE.fullmatch(text) and len(text) > 1 and key(text) not in MISSING and not is_marker(text):
            spellings[key(text)][text] += 1
    for correction in corrections:
        if correction.safe and key(correction.via) != key(correction.term):
            spellings[key(correction.term)][correction.term] += spellings.pop(
                key(correction.via), Counter()
            ).total()
    groups = sorted(spellings.values(), key=lambda group: (-group.total(), min(group)))
    chosen = {group.most_common(1)[0][0]: group for group in groups if group.total() >= _FEWEST_DATASETS}
    synonyms = [certain(term, via=text) for term, group in chosen.items() for text in group if text != term]
    corrected = [correction for correction in corrections if correction.term in chosen]
    return Lexicon(dict.fromkeys(chosen, Term()), [*corrected, *synonyms])
