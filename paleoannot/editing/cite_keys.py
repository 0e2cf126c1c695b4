"""The `type` and `citeKey` of a publication that we write. Without them pylipd's BibTeX is unusable."""

import re
import unicodedata

from paleoannot.lipd.keys import Node, as_text, listed, text_of, value_of

_LETTERS_OF_TITLE = 25


def _implied(publication: Node) -> dict[str, str]:
    if not publication.keys() - {"type", "citeKey", "notApplicable", "notKnown"}:
        return {}
    surname, comma, _ = as_text(listed(value_of(publication, "author"))[:1]).partition(",")
    words = [word for word in surname.split() if not re.fullmatch(r"(?:[A-Z]\.?-?){1,3}", word)]
    start, title = (
        re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text.lower()))
        for text in (
            "".join(words if comma else words[-1:]) + text_of(publication, "year"),
            text_of(publication, "title") or text_of(publication, "doi") or text_of(publication, "citation"),
        )
    )
    return {
        "type": "journal-article" if text_of(publication, "journal") else "misc",
        "citeKey": start + title[:_LETTERS_OF_TITLE] or "publication",
    }


def follow_publication(publication: Node, before: Node) -> None:
    """After a change to a new publication. A type or a key that someone gave stays."""
    old, new = _implied(before), _implied(publication)
    for key in ("type", "citeKey"):
        if publication.get(key) in (None, old.get(key)):
            publication.pop(key, None)
            publication.update({key: new[key]} if new else {})
