"""What a source's labels and cells mean, by vocab/importing.toml."""

import re
from functools import cache, lru_cache

from paleoannot.locations import vocab_table
from paleoannot.tables.looks.fonts import RAISED
from paleoannot.tables.numbers import looks_like_number
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.header import read_header

# The kinds of cell. One letter each, so that a row's kinds are a short string.
EMPTY, NUMBER, NO_NUMBER, TEXT = ".", "n", "m", "t"

_MARK = rf"(?:[{RAISED}₀-₉†‡§][{RAISED}₀-₉,*†‡§ ]*|\^\w{{1,2}}|(?<=\d)\*+[a-z]?|(?<=\d )\*+)"
MARKED = re.compile(rf"(?=.*{_MARK})(?P<before>{_MARK}?)(?P<number>[-−+]?\.?\d[\d.,]*) ?(?P<after>{_MARK}?)")
FOOTNOTE = re.compile(rf"(?:[{RAISED[17:]}]|(?<=[^\W\d]{{4}}|...\)|...\s)[{RAISED[:10]}])[{RAISED},]*(?= |$)")
POWER = re.compile(r"(?:([-−]?\d[\d.,]*) ?[x×·⋅*] ?)?10([⁻⁺]?[⁰¹²³⁴-⁹]{1,2}|\^[-+−]?\d{1,2})")
ANGLE = re.compile(r"(\d{1,3}(?:\.\d+)?) ?[°º] ?([NSEW])")
_MEASURE = re.compile(
    r"(?:[<>≤≥~±]|\+/-) ?[-−]?[\d.,]+"  # <0.1
    r"|[-−]?\d[\d.,]* ?(?:±|\ufffd|\+/-) ?[\d.,]+"  # 12±3
    r"|[(\[][-−]?\d+[.,]\d+[)\]]|[-−]?\d[\d.,]*-"  # Doubtful, or negative to an accountant.
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}/\d\d?/\d\d?"
)
_NUMERIC = (_MEASURE, MARKED, POWER, ANGLE)
_ERROR = re.compile(r"#[A-Z][A-Z/0_]+[!?]")
_LONGEST_HEADING = 200
_BEFORE_BRACKET = re.compile(r"[^(\[,]*")


def kind_of(cell: str) -> str:
    """NO_NUMBER is for what takes a number's place, such as NaN or bdl."""
    if not cell.strip("0123456789.-") and cell[-1:].isdigit() and "-" not in cell[1:]:
        return NUMBER
    return _kind_of_other(cell) if cell else EMPTY


@lru_cache(maxsize=10_000)
def _kind_of_other(cell: str) -> str:
    if not (cell := cell.strip()):
        return EMPTY
    if looks_like_number(cell) or (len(cell) < 60 and any(each.fullmatch(cell) for each in _NUMERIC)):
        return NUMBER
    is_stand_in = is_missing(cell) or is_error(cell) or cell.lower() in words("values") or cell[0] == "="
    return NO_NUMBER if is_stand_in else TEXT


def is_missing(cell: str) -> bool:
    return cell.lower() in words("missing") and cell != "Na"  # Sodium.


def is_error(cell: str) -> bool:
    return _ERROR.fullmatch(cell) is not None


@cache
def words(kind: str) -> frozenset[str]:
    return frozenset(vocab_table("importing")["words"][kind])


@lru_cache(maxsize=2_000)
def plain_label(label: str) -> str:
    before = _BEFORE_BRACKET.match(label)
    return re.sub(r"[\W_]", "", before[0].lower()) if before else ""


@lru_cache(maxsize=2_000)
def meaning(label: str, table: str = "labels") -> str:
    """The field that a label stands for, or ""."""
    return _meanings(table).get(plain_label(label), "")


@cache
def _meanings(table: str) -> dict[str, str]:
    return {label: name for name, labels in vocab_table("importing")[table].items() for label in labels}


def stated(text: str) -> str:
    """Empty for what only says that there is nothing, and for a template's <placeholder>."""
    if not (text := " ".join(text.split())):
        return ""
    is_placeholder = (text[:1] == "<" and text[-1:] == ">") or text.lower().startswith(("select one", "e.g."))
    return "" if is_placeholder or is_missing(text) or text.startswith(("(i.e", "(e.g")) else text


def axis_of(heading: str) -> str:
    """ "depth" or "time" if the heading names one, and not a rate or an error; else ""."""
    role = _role(heading)
    return role if role in ("depth", "time") else ""


def is_measurement(heading: str) -> bool:
    """Whether a column of numbers under it is neither an axis nor the error of another column."""
    return not axis_of(heading) and not read_header(heading[:_LONGEST_HEADING]).spread


@lru_cache(maxsize=2_000)
def _role(heading: str) -> str:
    return load_vocabulary().role(heading[:_LONGEST_HEADING])


def is_units(cell: str, name: str) -> bool:
    """Whether the cell holds nothing but units for a column of that name."""
    return read_header(f"{re.sub(r'[][()]', ' ', name)} [{cell}]").units == cell


def names_chronology(name: str) -> bool:
    return any(f" {phrase} " in f" {' '.join(words_in(name))} " for phrase in words("chronologies"))


def is_summary_row(cells: list[str], kind: str = "summaries") -> bool:
    labels = [cell for cell in cells if kind_of(cell) == TEXT]
    return 0 < len(labels) <= 2 and plain_label(labels[0]) in words(kind)


def summaries_among(rows: list[list[str]]) -> int:
    """How many of the rows are totals, averages or the like."""
    sure = sum(map(is_summary_row, rows))
    return sure and sure + sum(is_summary_row(row, "statistics") for row in rows)


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
