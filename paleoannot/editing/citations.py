"""A publication's fields, from BibTeX, RIS or a reference as it is printed."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from paleoannot.editing.references import reference_parts
from paleoannot.errors import PaleoannotError
from paleoannot.locations import user_path, vocab_table
from paleoannot.schema.fields import fields_of
from paleoannot.schema.people import without_et_al
from paleoannot.schema.values import Value, parse_value
from paleoannot.text import decode, printable

Citation = dict[str, Value]  # By the names of fields, such as pub.title.

MOST_BYTES = 1_000_000
MOST_ENTRIES = 20
_FEWEST_WORDS = 8
_BIBTEX = re.compile(r"@\w+\s*[{(]")
_RIS = re.compile(r"(?m)^TY +-")
_RIS_TAG = re.compile(r"(?m)^(?:[^\S\n]|\ufeff)*([A-Z][A-Z0-9])[^\S\n]+[-–][^\S\n]?")
_BIBTEX_KEYS = {
    "journal": ("journaltitle", "booktitle"),
    "issue": ("number",),
    "year": ("date",),
    "doi": ("url",),
}
_RIS_KEYS = {
    "author": ("authors", "first_authors"),
    "title": ("primary_title",),
    "journal": ("journal_name", "secondary_title", "alternate_title3", "alternate_title2"),
    "year": ("publication_year", "date"),
    "issue": ("number",),
    "doi": ("urls",),
    "abstract": ("notes_abstract",),
}
_SCRIPTS = {
    "sup": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_SCRIPT_TAG = re.compile(r"(?i)<(?:\w+:)?(sup|sub|inf)>\s*(.*?)\s*</(?:\w+:)?\1>")
_STYLE_TAG = re.compile(
    r"(?i)</?(?:jats:[\w-]+|i|b|u|p|em|strong|scp|sc|span|italic|bold|br)(?: [^<>]*=[^<>]*)?/?>"
)
_TILDE = "\ue000"  # Stands in for one that means "about", which LaTeX would print as a space.


def looks_like_citation(text: str) -> bool:
    return _is_tagged(text) or bool(_printed(text))


def _is_tagged(text: str) -> bool:
    return bool(_BIBTEX.search(text) or _RIS.search(_RIS_TAG.sub(r"\1  - ", "\n".join(text.splitlines()))))


def _printed(text: str) -> list[Citation]:
    """One reference, however it is wrapped, or several with an empty line or nothing between them."""
    for parts in (text.splitlines(), re.split(r"\n\s*\n", text)):
        found = [reference_parts(part) for part in parts[: 2 * MOST_ENTRIES + 2] if part.strip()]
        if found and all(map(_is_whole, found)):
            return [_citation(each, {}) for each in found]
    return []


def _is_whole(parts: dict[str, Any]) -> bool:
    """More than a title that holds a year. A sentence with a DOI is kept whole if its parts are unclear."""
    if "doi" in parts and len(parts["citation"].split()) > _FEWEST_WORDS:
        return True
    has_initials = any(re.search(r"\b[A-Z]{1,3}\b", name) for name in parts.get("author", ()))
    return "title" in parts and (has_initials or "volume" in parts or "doi" in parts)


def read_citations(given: str | Path) -> list[Citation]:
    """`given` is BibTeX, RIS or a printed reference, or names a file of it. Raises PaleoannotError."""
    if isinstance(given, str) and looks_like_citation(given):
        source, text = "the citation", given
    else:
        path = user_path(str(given).strip().strip("'\""))
        source, text = str(path), _text_of(path)
    if len(text) > MOST_BYTES:
        raise PaleoannotError(f"{source}: over the limit of {MOST_BYTES:,} bytes for citations")
    text = "\n".join(text.splitlines())
    ris = _RIS_TAG.sub(r"\1  - ", text)
    try:
        tagged = _ris_entries(ris) if _RIS.search(ris) else _bibtex_entries(text)
        entries = [*tagged] if _is_tagged(text) else _printed(text)
    except Exception as error:  # The parsers raise many kinds on text that is cut short.
        raise PaleoannotError(f"{source}: cannot be read as BibTeX or RIS ({error})") from error
    if len(entries) > MOST_ENTRIES:
        raise PaleoannotError(f"{source}: holds {len(entries)} entries; give at most {MOST_ENTRIES}")
    if not (citations := [each for each in entries if each.keys() - {"pub.type"}]):
        raise PaleoannotError(f"{source}: holds no BibTeX or RIS entry, and no whole reference")
    return citations


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return decode(stream.read(MOST_BYTES * 4))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise PaleoannotError(
            f"{str(path)[:200]}: neither BibTeX, RIS, a whole reference nor a file of them ({cause})"
        ) from error


def _bibtex_entries(text: str) -> Iterator[Citation]:
    import pybtex.errors
    from pybtex.database import parse_string
    from pybtex.database.input.bibtex import UndefinedMacro

    with pybtex.errors.capture() as faults:
        entries = parse_string(text, "bibtex").entries.values()
    # Publishers write `month = sept`, which BibTeX does not know and which is not needed.
    if fault := next((each for each in faults if not isinstance(each, UndefinedMacro)), None):
        raise ValueError(fault)
    for entry in entries:
        values: dict[str, Any] = {
            key.lower(): value if key.lower() in ("doi", "url") else _from_latex(value)
            for key, value in entry.fields.items()
        }
        values["author"] = [_from_latex(str(person)) for person in entry.persons.get("author", ())]
        yield _citation(values | _type(entry.type), _BIBTEX_KEYS)


def _type(name: str) -> dict[str, str]:
    return {"type": vocab_table("citations")["types"].get(name.lower(), "")}


def _from_latex(text: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    macros = vocab_table("citations")["macros"]
    text = re.sub(r"\\([a-zA-Z]+)(?:\{\})?", lambda found: macros.get(found[1], found[0]), text)
    text = re.sub(r"(?<![^\s({])~(?= ?[\d.])|\\~\{\}", _TILDE, text)
    text = re.sub(r"(?<!\\)([%&#])", r"\\\1", re.sub(r"\^\{?°\}?", "°", text))
    text = re.sub(r"(?:\^|\\textsuperscript)\{?([-+]?\d+)\}?", lambda found: _script(found, "sup"), text)
    text = re.sub(
        r"(?:(?<=\$)_|_(?=\{)|\\textsubscript)\{?(\d+)\}?", lambda found: _script(found, "sub"), text
    )
    return str(LatexNodes2Text().latex_to_text(text)).replace(_TILDE, "~")


def _from_html(text: str) -> str:
    """Publishers' exports carry their pages' markup, some of it escaped twice."""
    for _ in range(2):
        text = re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text)
    text = _SCRIPT_TAG.sub(
        lambda found: found[2].translate(_SCRIPTS["sup" if found[1].lower() == "sup" else "sub"]), text
    )
    return _STYLE_TAG.sub("", text)


def _script(found: re.Match[str], kind: str) -> str:
    unopened = "}" if found[0].endswith("}") and "{" not in found[0] else ""
    return found[1].translate(_SCRIPTS[kind]) + unopened


def _ris_entries(text: str) -> Iterator[Citation]:
    import rispy

    for entry in rispy.loads(text if re.search(r"(?m)^ER  -", text) else f"{text}\nER  - "):
        pages = "-".join(entry[key] for key in ("start_page", "end_page") if entry.get(key))
        yield _citation(entry | {"pages": pages} | _type(entry.get("type_of_reference", "")), _RIS_KEYS)


def _citation(values: dict[str, Any], other_keys: dict[str, tuple[str, ...]]) -> Citation:
    """Each field takes the first of its keys that holds a value of its type."""
    citation: Citation = {}
    for field in fields_of("pub"):
        for value in filter(None, map(values.get, (field.key, *other_keys.get(field.key, ())))):
            listed = value if isinstance(value, list) else [value]
            texts = [printable(" ".join(_from_html(each).split())) for each in listed]
            given: Value = tuple(map(without_et_al, texts)) if field.type == "people" else texts[0]
            if field.key == "year":
                given = texts[0].strip()[:4]
            elif field.key == "pages":
                given = re.sub(r" *[-–—]+ *", "-", texts[0])
            with suppress(ValueError):
                if parsed := parse_value(field, given):
                    citation.setdefault(field.name, parsed)
    return citation
