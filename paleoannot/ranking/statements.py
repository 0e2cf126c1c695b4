"""Reading a description, or a sentence pasted from the paper, for what it asserts."""

import re
from functools import lru_cache

from paleoannot import names
from paleoannot.ranking.terms import Terms
from paleoannot.ranking.words import plain

_DENIED = re.compile(
    r"(?i)\b(?:rather than|instead of|not(?! only)|although|whereas|independent of)\b[^,.;]*"
)
_MONTH = (
    r"(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
)
_BETWEEN = r" ?(?:[-–—/]|to|through|and|until|,) ?(?:and |the )?(?:(?:current|following|next) )?"
_MONTHS = re.compile(rf"\b{_MONTH}(?:{_BETWEEN}{_MONTH})*")
# JJA, or month numbers as PANGAEA writes them.
_SHORT = re.compile(r"(?<![A-Za-z])[JFMASOND]{3,}(?![A-Za-z])|^\d\d?-\d\d?(?=;|$)")


@lru_cache(maxsize=1024)
def asserted(text: str) -> str:
    """The text without what it denies or concedes: `rainfall rather than temperature` asserts rainfall."""
    return _DENIED.sub(" ", plain(text))


def seasons_in(text: str, terms: Terms) -> tuple[str, ...]:
    """The seasons that the text names. `June to August` is one season, and not two months."""
    found = [_run_of(run, terms) for run in _MONTHS.findall(text)]
    found += [terms.standard(names.SEASON, short) for short in _SHORT.findall(text)]
    # In lower case, "may" and "march" are verbs.
    found += terms.mentions(re.sub(r"\b(?:may|march)\b", " ", _MONTHS.sub(" ", text))).get(names.SEASON, ())
    return tuple(dict.fromkeys(filter(None, found)))


def _run_of(text: str, terms: Terms) -> str:
    months = [month[:3] for month in re.findall(_MONTH, text)]
    return terms.standard(names.SEASON, "-".join(dict.fromkeys((months[0], months[-1]))))
