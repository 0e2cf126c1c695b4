"""The names in a list of authors, where some may be of bodies."""

import re

_PARTICLES = ("da ", "de ", "De ", "del ", "di ", "Di ", "du ", "Le ", "St. ", "ter ", "van ", "Van ", "von ")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]*)+[^\W\d_]?|[A-Z](?:[ -]?[A-Z]){0,2}")
_GIVEN = re.compile(r"[^\W\d_]{2,}(?:-\w+)?(?: [A-Z]\.?)*")
_SUFFIXES = ("Jr", "Jr.", "Sr.")
_AND = re.compile(r"(,? (?:and|&) )")
_BODY = re.compile(
    r"(?i)\b(for|of|cent(?:er|re|ro)s?|survey|institut\w*|universi\w+|department|dept|laborator\w+|museum"
    r"|consortium|members|participants|project|team|group|community|committee|council|agency|administration"
    r"|service|office|bureau|ministry|academy|society|foundation|organi[sz]ation|association|commission"
    r"|program(?:me)?|network|observatory|college|school|division|party|scientists|research|sciences?)\b"
)
_ET_AL = re.compile(r"(?:^|,? )(?:et\.? al\.?|and others|others)$")


def is_body(name: str) -> bool:
    """`Smith, A.` is a person, even with the surname Service."""
    return bool(_BODY.search(name)) and not _INITIALS.fullmatch(name.partition(",")[2].strip())


def without_et_al(name: str) -> str:
    return _ET_AL.sub("", name)


def parse_people(text: str) -> tuple[str, ...]:
    """Raises ValueError where it is not clear."""
    text = " ".join(text.split())
    if ";" in text:
        names = [re.sub(r"^(and|&) ", "", name.strip()) for name in text.split(";")]
    else:
        groups = _split_at_and(text)
        names = [name for group in groups for name in _split_at_commas(group, is_alone=len(groups) == 1)]
    if not any(names):
        raise ValueError("it names nobody")
    return tuple(filter(None, names))


def _has_initials(text: str) -> bool:
    return bool(re.search(r"(?<![\w.])(?!U\.S\.)[A-Z]\.|, [A-Z]{1,3}\b(?=,|$)", text))


def _split_at_and(text: str) -> list[str]:
    """The `and` in a body's name parts nothing."""

    def is_person(group: str) -> bool:
        return not is_body(group) and ("," in group or _has_initials(group))

    groups, *rest = _AND.split(text)
    found = [groups]
    for joint, group in zip(rest[::2], rest[1::2], strict=True):
        last = found[-1] if not _has_initials(found[-1]) else found[-1].rpartition(", ")[2]
        ends_in_person = is_person(found[-1]) or (last != found[-1] and not is_body(last))
        if (is_body(last) or is_body(group)) and not (ends_in_person or is_person(group)):
            found[-1] += joint + group
        else:
            found.append(group)
    return found


def _split_at_commas(text: str, is_alone: bool) -> list[str]:
    """A comma parts two people, or a surname from its given names."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if is_body(text) and not _has_initials(text):
        return [text.strip(" ,")]
    if len(parts) < 2 or (
        len(parts) == 2 and (min(map(_words, parts)) == 1 or parts[0].startswith(_PARTICLES))
    ):
        return [", ".join(parts)]
    # Some styles turn round only the first name: "Aa, Bob, Carl Dd, Eve Ff".
    if _words(parts[0]) == 1 and _GIVEN.fullmatch(parts[1]) and min(map(_words, parts[2:])) > 1:
        parts[:2] = [", ".join(parts[:2])]
    names: list[str] = []
    for part in parts:
        if names and (part in _SUFFIXES or (_INITIALS.fullmatch(part) and "," not in names[-1])):
            names[-1] += f", {part}"
        else:
            names.append(part)
    # "Garcia Lopez, Maria Jose" may be one person or two.
    is_unclear = (
        is_alone and len(parts) == len(names) == 2 and not any(map(_INITIALS.fullmatch, parts[0].split()))
    )
    if is_unclear or any(_words(name) == 1 or _INITIALS.fullmatch(name) for name in names):
        raise ValueError("it is not clear where each name ends; put a semicolon after each")
    return names


def _words(text: str) -> int:
    return len(text.split())
