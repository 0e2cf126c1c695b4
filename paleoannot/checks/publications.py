"""Whether each publication can be cited, and is written as readers want it."""

import re
from collections.abc import Iterator

from paleoannot.checks.finding import Offer, quoted
from paleoannot.checks.rules import Fault, rule
from paleoannot.editing.edits import make_edit
from paleoannot.editing.references import reference_parts
from paleoannot.lipd import Dataset
from paleoannot.lipd.keys import Node, as_text, keys_for, listed, text_of, value_of
from paleoannot.schema.address import Address
from paleoannot.schema.dois import dois_in
from paleoannot.schema.people import is_body
from paleoannot.schema.values import parse_value

_NEEDED = ("author", "title", "year", "journal")
_AUTHOR, _DOI = (Address("", name).definition for name in ("pub.author", "pub.doi"))
_FROM_R = re.compile(r'list\("([^"]*)"\)')
_BETWEEN_PEOPLE = re.compile(r" , | AND ")


def reference_of(dataset: Dataset) -> str:
    """The first title, citation or DOI by which a publication can be found, or the answer that none can."""
    for item, publication in enumerate(dataset.publications):
        dois = dois_in(dataset.get("pub.doi", item))
        if found := text_of(publication, "title") or text_of(publication, "citation") or "".join(dois[:1]):
            return found
    return dataset.answer("pub.title")


@rule("file", "structure.publication", "warning", "Publications that are missing or incomplete")
def _publications(dataset: Dataset) -> Iterator[Fault]:
    entries = listed(value_of(dataset.metadata, "pub"))
    for text in filter(None, (as_text(entry) for entry in entries if not isinstance(entry, dict))):
        message = f"the publication {quoted(text)} is bare text, which readers skip"
        yield Fault(message, "pub.author", len(dataset.publications), advice="paste it as a publication")
    if not (dataset.publications or as_text(entries) or dataset.answer("pub.title")):
        yield Fault(
            "there is no publication", "pub.author", advice="paste its reference, BibTeX or RIS as pub1"
        )
    for item, publication in enumerate(dataset.publications):
        if not any(value_of(publication, key) for key in publication) and len(dataset.publications) > 1:
            removal = Offer("Remove it", (make_edit(dataset, "pub", "", item),))
            message = f"publication {item + 1} is empty"
            yield Fault(message, "pub.author", item, offers=(removal,), advice="fill it in or remove it")
        elif lacking := [key for key in _NEEDED if not dataset.answer(f"pub.{key}", item)]:
            message = f"publication {item + 1} has no {', '.join(lacking)}"
            advice = f"paste its whole reference as pub{item + 1}, or set each field"
            yield Fault(message, f"pub.{lacking[0]}", item, advice=advice, offers=_filling(dataset, item))


def _filling(dataset: Dataset, item: int) -> tuple[Offer, ...]:
    """An offer of what the publication's full citation says, and its fields do not."""
    parts = reference_parts(text) if (text := dataset.get("pub.citation", item)) else {}
    edits = tuple(
        make_edit(dataset, f"pub.{key}", tuple(part) if key == "author" else part, item)
        for key, part in parts.items()
        if not dataset.answer(f"pub.{key}", item)
    )
    return (Offer("Fill it in from its full citation", edits),) if "journal" in parts and edits else ()


@rule("file", "structure.author-list", "warning", "Authors that are not a list of names", "pub.author")
def _author_lists(dataset: Dataset) -> Iterator[Fault]:
    for item, publication in enumerate(dataset.publications):
        written = value_of(publication, "author")
        is_sound = isinstance(written, list) and not any(isinstance(each, str) for each in written)
        if is_sound or not as_text(written) or _is_nested(written):
            continue
        message = f"lipdR wants the authors of publication {item + 1} as a list of names"
        if people := _people(written):
            fix = make_edit(dataset, "pub.author", people, item, kind="respelling")
            yield Fault(message, item=item, fix=(fix,))
        else:
            yield Fault(message, advice="enter them with semicolons between them", item=item)


def _people(written: Node | list[object] | str) -> tuple[str, ...]:
    """The names, unless it takes a person to part them, or a list of names would lose something."""
    entries = listed(written)
    if not all(
        isinstance(each, str) or (isinstance(each, dict) and set(each) == {"name"}) for each in entries
    ):
        return ()
    if len(entries) > 1:
        return tuple(filter(None, map(as_text, entries)))
    text = " ".join(as_text(entries).split())
    text = from_r[1] if (from_r := _FROM_R.fullmatch(text)) else text
    try:
        people = parse_value(_AUTHOR, _BETWEEN_PEOPLE.sub("; ", text))
    except ValueError:
        return ()
    return people if isinstance(people, tuple) and all(map(_is_one_person, people)) else ()


def _is_one_person(name: str) -> bool:
    """`Surname, Given` or `Given Surname`. A body's name may hold `and`, so its parts are not people."""
    is_doubtful = re.search(r"(?i)\band\b|[&\"{}]", name) or (is_body(name) and "," in name)
    return not is_doubtful and name.count(",") <= 1 and len(name.split()) <= 6 and name.isprintable()


def _is_nested(written: object) -> bool:
    """Whether a name is anything but text."""
    found = (each.get("name") if isinstance(each, dict) else each for each in listed(written))
    return any(name and not isinstance(name, str) for name in found)


def _names_in(written: object) -> list[str]:
    if isinstance(written, (list, dict)):
        inner = written if isinstance(written, list) else [written.get("name")]
        return [name for each in inner for name in _names_in(each)]
    return [text] if (text := as_text(written)) else []


def _holds_only_names(written: object) -> bool:
    if isinstance(written, dict):
        return set(written) <= {"name"} and _holds_only_names(written.get("name"))
    return not isinstance(written, list) or all(map(_holds_only_names, written))


@rule("file", "structure.nested-names", "error", "Names of people that are not text, on which pylipd fails")
def _nested_names(dataset: Dataset) -> Iterator[Fault]:
    places = [
        *(("pub.author", item, node) for item, node in enumerate(dataset.publications)),
        *(("funding.investigator", item, node) for item, node in enumerate(dataset.grants)),
        *((field, 0, dataset.metadata) for field in ("investigators", "contributor", "creator")),
    ]
    for field, item, node in places:
        for key in keys_for(node, field.rpartition(".")[2]):
            if not _is_nested(written := node[key]):
                continue
            address, people = Address("", field, item), tuple(_names_in(written))
            value = people if field == "pub.author" else "; ".join(people)
            is_first = written is value_of(node, address.definition.key)
            can_mend = is_first and _holds_only_names(written) and value != as_text(written)
            yield Fault(
                f"a name in {address.name} is not plain text, so pylipd fails on this file and its folder",
                "" if field == "creator" else field,
                item,
                fix=(make_edit(dataset, field, value, item, kind="respelling"),) if can_mend else (),
                advice="" if can_mend else "enter the names again, with semicolons between them",
            )


@rule("file", "structure.doi", "warning", "DOIs that are links, or are not DOIs", "pub.doi")
def _dois(dataset: Dataset) -> Iterator[Fault]:
    for item in range(len(dataset.publications)):
        if not (written := dataset.get("pub.doi", item)):
            continue
        subject = f"the DOI of publication {item + 1}"
        try:
            bare = parse_value(_DOI, written)
        except ValueError:
            bare = ""
        held = dois_in(written)
        if not bare or len(held) > 1:
            offers = [Offer(f"Keep {doi}", (make_edit(dataset, "pub.doi", doi, item),)) for doi in held[:3]]
            offers += [] if held else [Offer("Clear it", (make_edit(dataset, "pub.doi", "", item),))]
            problem = f"{subject}, {quoted(written)}, {'holds several' if held[1:] else 'is not a DOI'}"
            advice = "give each paper its own" if held[1:] else "correct or clear it"
            yield Fault(problem, item=item, offers=tuple(offers), advice=advice)
        elif bare != written:
            fix = make_edit(dataset, "pub.doi", bare, item, kind="respelling")
            yield Fault(f"{subject} should be written bare, as {bare}", item=item, fix=(fix,))
