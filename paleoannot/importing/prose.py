"""What labelled lines and prose state about a study: its site, its people and its paper."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from paleoannot.editing.references import reference_parts
from paleoannot.importing.source import Facts, Study
from paleoannot.importing.words import meaning, stated
from paleoannot.schema.coordinates import parse_position

_LABELLED = re.compile(r"[#%\s]*([A-Za-z][\w /&.°]{0,50}?(?: ?[(\[][^)\]]{0,40}[)\]])?) *([:=\t])\s*(.*)")
_DEGREES = (
    r"(?<![\d.~-])(\d{1,3}(?:\.\d+)?) ?[°º˚\ufffd¡]? ?"
    r"(?:(\d\d?(?:\.\d+)?) ?['′’] ?(?:(\d\d?(?:\.\d+)?) ?(?:[\"″”]|'')? ?)?)?"
)
_HEIGHT = r"(-?\d[\d.]*) ?m\.? ?(water depth|elevation|a\.?s\.?l)"
_POINT = re.compile(rf"{_DEGREES}([NS])\b[,;]?\s+{_DEGREES}([EW])\b(?!-)(?:[,;]?\s+{_HEIGHT})?")
_NEXT_LABEL = re.compile(
    r"(?i)[\t,;] *(?=(?:lat|latitude|lon|long|longitude|elevation)\.? ?(?:\(.{1,12}\))?[:=\t])"
)
_SOUTH_OR_WEST = re.compile(
    r"(?i)(?:[(\[] ?(?:decimal )?(?:°|º|deg\w*\.?)? ?|[ _°])([SW])(?:outh|est)?(?: ?[)\]]|$)"
)
_PART_OF_ANGLE = re.compile(r"(?i)\d\d?(\.\d+)? ?['′\"″]?|(°|deg\w*\.?)? ?([NSEW]|north|south|east|west)")
_METRES = re.compile(r"(?i)m(et(er|re)s)?\.? ?(a\.?s\.?l\.?)?|ft|feet")
_NOT_METRES_UP = re.compile(r"(?i)\b(ft|feet|km|below|m?bsl)\b")
_LONG_FACTS = ("description", "_reference", "_ownReference", "studyName", "investigators")
_SITE_FACTS = ("_north", "_east")


class Offer(NamedTuple):
    """What prose mentions, which may or may not be about this record."""

    question: str
    quoted: str
    study: Study


def citation_facts(text: str) -> Facts:
    """The parts of `Authors (2010): Title. Journal, 25(3), 1-9, doi`. The whole is kept beside them."""
    return {
        key: part if isinstance(part, str) else "; ".join(part) for key, part in reference_parts(text).items()
    }


def study_in(lines: Iterable[str]) -> tuple[Study, list[Offer]]:
    """From `Label: value` lines. A label that comes again with another value states nothing."""
    lines = [part for line in lines for part in _NEXT_LABEL.split(line.replace("\xa0", " "))]
    found: dict[str, list[str]] = {}
    for index, line in enumerate(lines):
        labelled = _LABELLED.fullmatch(line)
        name = meaning(labelled[1]) if labelled else ""
        if not labelled or not name:
            continue
        cells = [cell for cell in labelled[3].split("\t") if cell.strip()]
        is_measure = name in (*_SITE_FACTS, "geo.elevation", "_waterDepth") and re.match(
            r"[-+−]?\d", labelled[3]
        )
        is_alone = all(
            _PART_OF_ANGLE.fullmatch(each) or _METRES.fullmatch(each) for each in map(str.strip, cells[1:])
        )
        if labelled[2] != ":" and not (is_measure and is_alone):
            continue  # Without a colon, it is as likely a header.
        value = labelled[3] if name in (*_SITE_FACTS, "_position") else "".join(cells[:1])
        if name in _LONG_FACTS and (labelled[1].isupper() or not value):
            following = lines[index + 1 : index + 60]
            is_spaced = not value and following and not following[0].strip()
            value = " ".join([value, *_paragraph(following[1:] if is_spaced else following)])
        if name in _SITE_FACTS:
            value = _in_hemisphere(value, labelled[1])
        if name in ("geo.elevation", "_waterDepth") and _NOT_METRES_UP.search(
            " ".join([labelled[1], *cells[1:2]])
        ):
            continue
        if value := stated(value):
            found.setdefault(name, []).append(value)
    study = Study({name: each[0] for name, each in found.items() if len({*each}) == 1 or name in _LONG_FACTS})
    offers = []
    for name in ("_ownReference", "_reference"):
        if len(paper := citation_facts(study.facts.pop(name, ""))) > 1 and not study.publications:
            study.publications += [paper] if name == "_ownReference" else []
            offers += (
                [] if study.publications else [Offer("reference", paper["citation"], Study({}, [paper]))]
            )
    if not any(name in found for name in _SITE_FACTS):
        labelled_places = (
            study.facts.get(name, "") for name in ("_position", "geo.location", "geo.siteName")
        )
        if position := parse_position(study.facts.get("_position", "").replace("\t", ", ")):
            study.facts |= dict(zip(_SITE_FACTS, map(str, position), strict=True))
        elif point := _only_point("\n".join(labelled_places)):
            study.facts = point.study.facts | study.facts
        elif point := _only_point("\n".join(lines)):
            offers.append(point)
    return study, offers


def _in_hemisphere(value: str, label: str) -> str:
    """`8.04.00N ( 8.06667)` gives the decimal, and `Latitude (°S): 12` the hemisphere."""
    if decimal := re.search(r"\(\s*(-?\d+(\.\d+)?)\)", value):
        return decimal[1]
    first, *rest = [cell.strip() for cell in value.strip().split("\t")]
    value = " ".join([first, *takewhile(_PART_OF_ANGLE.fullmatch, rest)])  # As in `12 | 30 | S`.
    side = _SOUTH_OR_WEST.search(label)
    return f"{value} {side[1].upper()}" if side and re.fullmatch(r"[\d.]+", value) else value


def _paragraph(lines: list[str]) -> list[str]:
    """Up to the next empty line, label or entry of a list with hanging indents."""
    taken: list[str] = []
    indents: list[int] = []
    for line in (line.lstrip("#%") for line in lines):
        indents.append(len(line) - len(line.lstrip()))
        label = _LABELLED.fullmatch(line)
        is_label = (
            label and label[2] == ":" and (meaning(label[1]) or label[1].isupper() or label[1] == "Variables")
        )
        if not re.search(r"\w", line) or is_label or 0 < indents[-1] == indents[0] < max(indents):
            break
        taken.append(line.strip())
    return taken


def _only_point(text: str) -> Offer | None:
    """If the text gives coordinates for exactly one place."""
    points = {found.groups("")[:8]: found for found in _POINT.finditer(text)}
    if len(points) != 1 or len({*re.findall(r"\d[°º˚\ufffd¡'′’\"] ?[\d.'′’\"]* ?[NS]\b", text)}) > 1:
        return None
    ((parts, found),) = points.items()
    facts = {"_north": " ".join(filter(None, parts[:4])), "_east": " ".join(filter(None, parts[4:]))}
    if found[9]:
        facts["_waterDepth" if found[10] == "water depth" else "geo.elevation"] = found[9]
    return Offer(
        "site",
        " ".join(text[text.rfind("\n", 0, found.start()) + 1 : found.end()].split()[-14:]),
        Study(facts),
    )
