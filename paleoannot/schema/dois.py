"""DOIs, freed of what links, LaTeX and sentences wrap them in."""

import html
import re
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/(?:(?![,;]10\.\d{4,9}/)\S)+")
# What may stand before a DOI that is given alone: a label, a resolver or a publisher's page.
_BEFORE = re.compile(
    r"(?i)[<(\[]?(?:doi\b[: ]*)?(?:(?:https?://)?(?:(?:www\.|dx\.)?doi[.-]\w[\w.-]*"
    r"|[\w.-]+/(?:doi|article|articles|chapter)(?:/(?:abs|full|e?pdf))?)/)?(?:doi: *)?"
)
_AFTER = re.compile(r"(?i)(?:\?\w+=.*|\?|#[\w-]{2,}.*|/(?:abstract|full|e?pdf|meta|html|suppinfo)/?|/)$")
_LATEX = re.compile(r"\{?\$?\\(?:text)?(less|greater|underscore|[_%#&])\$?(?:\{\})?\}?|[{$]+([<>])[$}]+")
_CHARACTERS = {"less": "<", "greater": ">", "underscore": "_"}
_TYPESET = str.maketrans("‐‑–−", "----", "\u200b\u00ad\ufeff")
_OPENING = {")": "(", "]": "[", ">": "<", "}": "{"}


def _plain(text: str) -> str:
    text = _LATEX.sub(lambda found: found[2] or _CHARACTERS.get(found[1], found[1]), text)
    text = re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), unquote(unquote(text)))
    return text.translate(_TYPESET)


def _bare(doi: str) -> str:
    while True:
        is_unopened = doi[-1] in _OPENING and doi.count(doi[-1]) > doi.count(_OPENING[doi[-1]])
        shorter = doi[:-1] if is_unopened else _AFTER.sub("", doi).rstrip(".,;:\"'")
        if shorter == doi or "/" not in shorter:
            return doi if shorter == doi else ""
        doi = shorter


def dois_in(text: str) -> list[str]:
    return [*filter(None, map(_bare, _DOI.findall(_plain(text))))] if "10" in text else []


def doi_in(text: str) -> str:
    """The first, or nothing."""
    return "".join(dois_in(text)[:1])


def parse_doi(text: str) -> str:
    """Of a text that is one DOI and nothing else. Raises ValueError."""
    found = _DOI.search(plain := _plain(text).strip())
    if not (found and found.end() == len(plain) and _BEFORE.fullmatch(plain[: found.start()])):
        found = None
    if not (doi := found and _bare(found[0])):
        raise ValueError("a DOI looks like 10.1029/2019PA003632")
    return doi
