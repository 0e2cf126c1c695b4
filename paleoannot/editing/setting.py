"""The edits that set an address to what a person gave, alike for `set`, the Python API and the forms."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from paleoannot import names
from paleoannot.editing.citations import Citation, looks_like_citation, read_citations
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import KEEP, Edit, keep_edit, make_edit, refusal
from paleoannot.lipd import Column, Dataset, read
from paleoannot.lipd.compilations import split_names
from paleoannot.lipd.places import items_of
from paleoannot.schema.address import Address
from paleoannot.schema.coordinates import parse_position
from paleoannot.schema.values import Value, value_text

_SAME_TITLE = 85
POSITION = ("geo.latitude", "geo.longitude")
_TAKING_A_REFERENCE = ("pub.author", "pub.title", "pub.citation", "pub.doi")


def edits_to_set(target: Dataset | Column, address: Address, value: Value | Path) -> list[Edit]:
    """A whole item is removed by nothing, moved by its new number, or filled by a citation.

    A whole reference or a whole position that is pasted into one of its fields fills them all.
    """
    given = str(value) if isinstance(value, Path) else value
    if position := whole_position(address, given):
        return [make_edit(target, *each) for each in position.items()]
    if isinstance(target, Dataset) and is_whole_reference(address, given):
        return citation_edits(target, str(given), address.item)
    if not address.is_whole_item:
        if value_text(given).strip().lower() == KEEP:
            return [keep_edit(target, address.field, address.item)]
        if isinstance(target, Column) and address.field == names.COMPILATIONS and given:
            given = _joined_and_left(target, split_names(value_text(given)))
        return [make_edit(target, address.field, given, address.item)]
    text = value_text(given).strip()
    if text and not text.isdecimal():
        if isinstance(target, Column) or address.field != "pub":
            raise refusal(target, f"{address.name} takes a number to move it, or nothing to remove it")
        return citation_edits(target, text, address.item)
    top = target.raw if isinstance(target, Column) else target.metadata
    if address.item >= len(items_of(top, address.field)):
        raise refusal(target, f"there is no {address.label}")
    return [make_edit(target, address.field, int(text[:6]) - 1 if text else "", address.item)]


def whole_position(address: Address, given: Value | Path) -> dict[str, float]:
    """Both coordinates by their fields, if both were given for either."""
    position = parse_position(given) if address.field in POSITION and isinstance(given, str) else None
    return dict(zip(POSITION, position, strict=True)) if position else {}


def is_whole_reference(address: Address, given: Value | Path) -> bool:
    return isinstance(given, str) and address.field in _TAKING_A_REFERENCE and looks_like_citation(given)


def edits_for_columns(
    path: Path, pending: Sequence[Edit], ids: Iterable[str], field: str, text: str
) -> list[Edit]:
    """For a file that is not open, so that a worker can do it. A column that says so already gets none."""
    dataset = Draft(read(path), pending).dataset
    targets = ((dataset.column(id) if id else dataset, Address.parse(field, id)) for id in ids)
    edits = (edit for target, address in targets for edit in edits_to_set(target, address, text))
    return [edit for edit in edits if edit.text != edit.was or edit.kind == "kept"]


def _joined_and_left(column: Column, given: list[str]) -> str:
    """A name joins that compilation, and `not NAME` leaves it. The others stay."""
    left = {name[4:].casefold() for name in given if name.startswith("not ")}
    joined = (name for name in given if not name.startswith("not "))
    wanted: dict[str, str] = {}
    for name in (*column.compilations, *joined):
        wanted.setdefault(name.casefold(), name)
    return "; ".join(name for folded, name in wanted.items() if folded not in left)


def citation_edits(
    dataset: Dataset, given: str | Path, item: int | None = None, near: int | None = None
) -> list[Edit]:
    """Fill publication `item`; or else the same paper, or `near` if it is no other paper, or a new one."""
    citations, count = read_citations(given), len(dataset.publications)
    if item is not None and len(citations) > 1:
        raise refusal(dataset, f"one publication takes one entry, and {len(citations)} were given")
    edits: list[Edit] = []
    for citation in citations:
        same = (index for index in range(count) if is_same_paper(dataset, index, citation))
        is_free = near is not None and not edits and is_same_paper(dataset, near, citation) is None
        index = next(same, near if near is not None and is_free else count) if item is None else item
        # Nothing of another paper may stay behind, so it is replaced whole.
        replaces = index < count and is_same_paper(dataset, index, citation) is False
        item_to_fill = count if replaces else index
        edits += [
            make_edit(dataset, name, value, item_to_fill)
            for name, value in citation.items()
            if not (name == "pub.type" and dataset.get(name, item_to_fill))
        ]
        if replaces:
            edits += [make_edit(dataset, "pub", "", index), Edit(Address("", "pub", count - 1), index)]
        count += index == count
    return edits


def is_same_paper(dataset: Dataset, item: int, citation: Citation) -> bool | None:
    """None if they have neither a DOI nor a title to compare."""
    from rapidfuzz import fuzz, utils

    doi, title = (dataset.get(name, item) for name in ("pub.doi", "pub.title"))
    if "10." in doi and "pub.doi" in citation:
        return doi.strip().lower().endswith(str(citation["pub.doi"]).lower())
    if title and "pub.title" in citation:
        return fuzz.ratio(title, str(citation["pub.title"]), processor=utils.default_process) >= _SAME_TITLE
    return None
