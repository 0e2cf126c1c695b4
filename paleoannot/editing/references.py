"""The parts of a reference as journals print it. A part that is not clear is left out."""

import re
from contextlib import suppress
from typing import Any

from paleoannot.locations import vocab_table
from paleoannot.schema.dois import doi_in
from paleoannot.schema.people import parse_people, without_et_al

_LONGEST = 3000
_YEAR = r"(?P<year>(?:1[789]|20)\d\d)[a-z]?"
_LINK = re.compile(
    r"(?i)[,. ]*(?:\(?(?:doi\b[: ]*)?(?:https?://|10\.\d{4,9}/)\S+?|doi: ?\S+?)(?=[,.]?(?: |$))"
)
_NAMES = r"(?P<author>(?:[^\d:\"“]|\b2k\b){3,1500}?)"
_INITIALS = r"(?:[A-ZÀ-Ý]\.?[ -]?){1,4}"
_YEAR_FIRST = re.compile(rf"{_NAMES}(?:[, ]*\((?=\d)|[,.]? ){_YEAR}(?:\)[.,:]?|[.,:]) +(?P<rest>.+)")
# Where the year comes last, the names end at a colon, a quotation, or the last initial.
_NAMES_FIRST = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAMES}[,.]? [\"“](?P<title>.+?)[,.]?[\"”][,.]? (?P<rest>.+)",
        rf"{_NAMES}(?:(?<=\.)|(?<= [A-Z])): (?P<rest>.+)",
        r"(?P<author>(?:[^\d,.:]{2,40}, (?:[A-ZÀ-Ý]\.[ -]?){1,4}(?:,? (?:& |and )?)?)+(?:et al\.)?)"
        r"(?<=[. ]) ?(?P<rest>.+)",
        r"(?P<author>(?:(?:[A-ZÀ-Ý]\.[ -]?){1,4}[^\d,.:]{2,40}(?:et al\.)?, (?:& |and )?)+)(?P<rest>.+)",
        rf"(?P<author>(?:[^\d,.:]{{2,40}} {_INITIALS}, )*(?:[^\d,.:]{{2,40}} [A-Z]{{1,3}}|et al))"
        r"\. (?P<rest>.+)",
    )
]
_BRACKETED_YEAR = rf"\({_YEAR.replace('year', 'late')}\)"
_LAST_YEAR = re.compile(rf"(?:, {_YEAR}| {_BRACKETED_YEAR})\.?$")
_INNER_YEAR = re.compile(rf"\.? {_YEAR}(?: [A-Z][a-z]{{2}}(?: \d\d?)?)?; ?| {_BRACKETED_YEAR}(?=:)")
_NUMBERS = re.compile(
    r"[,.:]? (?:[Vv](?:ol(?:ume)?)?\.? ?)?(?P<volume>[A-Z]?\d{1,4}(?:[-–]\d{1,4}(?=[,:(]))?[A-Z]?)"
    r"(?: ?\((?P<issue>[\w–-]{1,9})\)"
    r"|(?:,? (?i:no\.?|number|issues?) ?|\.(?=\d+:))(?P<number>[\w–-]{1,9}))?"
    r"(?:(?:[,:.] |[,:]|(?<=\)) )(?:pp?\.? ?)?"
    r"(?P<pages>[A-Za-z]{0,4}\d[\w-]*(?: ?[-–—]+ ?[A-Z]?\d+[A-Z]?)?))?\.?$"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
# The day of an issue, after its volume. Its year stays where no other is given.
_ISSUE_DATE = re.compile(rf"(?<=\d), (?:\d\d? )?{_MONTH}(?:[-/]{_MONTH})? (?:\d\d?, )?(\d{{4}})\b")
_BREAK = re.compile(r"[.?!,] +(?=[A-Z])")
_IN_A_BOOK = re.compile(r"(?i)\b(in:|eds?\b|edited|thesis|dissertation|press\b)|[.,] in ")


def reference_parts(text: str) -> dict[str, Any]:
    """By the keys of `pub`. `citation` always holds the whole, and `author` is a list."""
    text = " ".join(text.split())
    parts: dict[str, Any] = {"citation": text, "doi": doi_in(text[:_LONGEST])}
    bare = (
        re.sub(r"^(?:\[\d+\]|\d{1,3}\.) ", "", _LINK.sub("", text).replace(", n/a–n/a", "")).strip()
        if len(text) < _LONGEST
        else ""
    )
    found = next(filter(None, (each.fullmatch(bare) for each in (_YEAR_FIRST, *_NAMES_FIRST))), None)
    if found and (authors := _authors(found["author"], bare[found.end("author") :])):
        stated = found.groupdict()
        rest = _ISSUE_DATE.sub("" if "year" in stated else r", \1", stated.pop("rest"))
        if year := _LAST_YEAR.search(rest) or (None if "year" in stated else _INNER_YEAR.search(rest)):
            stated.setdefault("year", year["year"] or year["late"])
            after = rest[year.end() :]
            rest = rest[: year.start()] + (" " if after[:1].isalnum() else "") + after
        if "year" in stated:
            parts |= _title_and_source(stated.get("title", ""), rest) | stated | {"author": authors}
    return {key: value for key, value in parts.items() if value}


def _authors(text: str, after: str) -> list[str]:
    text = without_et_al(text.strip(" ,"))
    if re.search(r"\b[A-Z]$", text) and after.startswith(".") and "." in text:
        text += "."
    text = re.sub(r"(?<=\w\w)\.$", "", text)
    with suppress(ValueError):
        is_surname_first = re.fullmatch(r"(?:[^,.]+ [A-Z]{1,3}(?:, |$))+", text)
        names = text.split(", ") if is_surname_first else [*parse_people(text)]
        # A sentence that holds a year is no reference.
        if all(len(re.findall(r"\b[a-z]{4,}", name)) < 2 and not name.islower() for name in names):
            return names
    return []


def _title_and_source(title: str, rest: str) -> dict[str, str]:
    numbers = None if _IN_A_BOOK.search(rest) else _NUMBERS.search(rest)
    if numbers and not (numbers["pages"] or numbers["issue"]) and re.fullmatch(_YEAR, numbers["volume"]):
        numbers = None
    words = rest[: numbers.start()] if numbers else rest if _is_abbreviated(rest) else rest.removesuffix(".")
    if numbers and numbers[0].startswith(".") and _is_abbreviated(f"{words}."):
        words += "."
    start = 0 if title else _start_of_journal(words, bool(numbers))
    found = {"title": title or words[:start].rstrip(" .,")}
    journal = words[start:] if start is not None else ""
    if start is None and (sentence := re.match(r"(.{12,}?\w{3})[.?] [A-Z]|(.+?), in:? ", words)):
        found["title"] = sentence[1] or sentence[2]
    if not numbers and (re.search(r", \d|\d\(\d", found["title"]) or _is_abbreviated(found["title"] + ".")):
        return {}
    if journal and not _IN_A_BOOK.search(rest) and (numbers or not re.search(r"\d|, ", journal)):
        found["journal"] = journal
    if numbers and journal:
        issue = numbers["issue"] or numbers["number"]
        found |= {"volume": numbers["volume"], "issue": issue, "pages": numbers["pages"]}
    return found


def _start_of_journal(words: str, has_numbers: bool) -> int | None:
    """After the last break that is not inside the journal's own name, as in `Earth Planet. Sci. Lett.`."""
    # A break at the very start is mostly that of `Mt.` or `St.`, but a volume must follow a journal.
    every = [*_BREAK.finditer(words)]
    breaks = [
        at.end() for at in every if at.start() > 8 or (has_numbers and at is every[-1] and at.start() > 3)
    ]
    if not has_numbers:
        breaks = [] if _IN_A_BOOK.search(words) else [at for at in breaks if words[:at].rstrip()[-1] != ","]
    if not breaks:
        return None
    start = breaks.pop()
    while breaks:
        part = words[breaks[-1] : start]
        # Palaeogeography, Palaeoclimatology, Palaeoecology
        is_listed = re.fullmatch(r"(?:Palaeo|Geo)\w+, ", part) and words[start:].startswith(part[:3])
        if not (is_listed or (len(part.split()) <= 3 and _is_abbreviated(part))):
            break
        start = breaks.pop()
    return start


def _is_abbreviated(words: str) -> bool:
    """Whether they end in a word that journals' names are cut to. In `Lake Malawi, Africa.` they do not."""
    last = re.search(r"(?<![\w.])([A-Z]\w*)\.,? ?$", words)
    return bool(last and re.fullmatch(vocab_table("citations")["abbreviations"], last[1], re.X))
