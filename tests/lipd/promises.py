"""What a save promises, judged with zipfile, json and bagit. Shared with benchmarks/save_sweep.py."""

import json
import re
import zipfile
from collections import Counter

import bagit

from paleoannot.checks import check_dataset
from paleoannot.lipd import read
from tests.lipd_files import validate_bag

ABSENT = object()
_TAG_FILE = re.compile(r"(bagit|bag-info|(tag)?manifest-\w+)\.txt")
# The keys that may change with an edit, in its own column or anywhere in the file.
_FOLLOWERS = {"proxy": ["proxyGeneral"], "variable": ["scope"], "doi": ["id", "url", "type"]}
_FAR_FOLLOWERS = {
    "variableName": ["inferredfrom"],
    "TSid": ["inferredfrom"],
    "direction": ["direction", "interpdirection"],
}
_AXES = ("longitude", "latitude", "elevation")


def broken_promises(before, after, edits):
    old, new = _members(before), _members(after)
    name = next(n for n in old if n.endswith(".jsonld") and "__MACOSX" not in n)
    broken = [
        f"{member} changed"
        for member in old
        if member != name and not _is_tag(member) and new.get(member) != old[member]
    ]
    broken += [f"{member} appeared" for member in new if member not in old and not _is_tag(member)]
    if {n for n in old if "manifest-" in n} != {n for n in new if "manifest-" in n}:
        broken.append("the checksum algorithms changed")
    try:
        validate_bag(after)
    except bagit.BagError as error:
        broken.append(f"the bag does not verify: {error}")
    broken += _unapproved(_json(old[name]), _json(new[name]), edits, places_of(before))
    return broken + [f"new fault {fault}" for fault in _faults(after) - _faults(before)]


def differences(old, new, path=()):
    """Paths at which two JSON values differ in value, type or the order of their keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        if [key for key in old if key in new] != [key for key in new if key in old]:
            yield (*path, "order of keys")
        for key in old | new:
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        for index in range(max(len(old), len(new))):
            yield from differences(
                *((*side[index : index + 1], ABSENT)[0] for side in (old, new)), (*path, index)
            )
    elif old is ABSENT and isinstance(new, (dict, list)) and new:
        yield from differences(type(new)(), new, path)
    elif new is ABSENT and isinstance(old, (dict, list)) and old:
        yield from differences(old, type(old)(), path)
    elif type(old) is not type(new) or old != new:
        yield path


def _unapproved(old, new, edits, places):
    entry, *history = new.pop("changelog")
    places = places | {"pub": sum(isinstance(each, dict) and "title" in each for each in old.get("pub", []))}
    broken = ["the earlier changelog changed"] * any(differences(old.pop("changelog", []), history))
    if (
        "datasetVersion" in old
        and (old.pop("datasetVersion"), new.pop("datasetVersion"))[1] != entry["version"]
    ):
        broken.append("datasetVersion was not raised")
    return broken + [
        f"{'/'.join(map(str, path))} changed"
        for path in differences(old, new)
        if not any(_belongs(path, edit, places) for edit in edits)
    ]


def _belongs(path, edit, places):
    """Whether `path` is the edited key, one that goes with it, or the author's spelling of either."""
    field = edit.address.definition
    steps = [
        step.removesuffix("Original").removeprefix("former").lower() for step in path if isinstance(step, str)
    ]
    if any(key in steps for key in _FAR_FOLLOWERS.get(field.key, ())):
        return True
    if field.key in _AXES and path[:3] == ("geo", "geometry", "coordinates"):
        return path[3:] == (_AXES.index(field.key),)
    keys = [field.key, *field.spellings, *_FOLLOWERS.get(field.key, ()), "notApplicable", "notKnown"]
    keys += [added.rpartition(".")[2] for added, _ in edit.adds]
    if field.owner == "pub" and path[:2] == ("pub", edit.address.item) and path[1] >= places["pub"]:
        keys += ["type", "citeKey"]  # A new publication gets them.
    if field.key == "inCompilation":
        steps = [step for step in steps if step not in ("compilationname", "compilationversion")]
    if field.type == "people":
        steps = steps[:2]
    if steps[-1] not in map(str.lower, keys):
        return False
    if not edit.column:
        return path[0] == field.owner or len(path) == 1
    return path[: len(places[edit.column])] == places[edit.column]


def places_of(path):
    """The path in the metadata of each column, by its position."""
    dataset = read(path)
    positions = {id(column.raw): column.id for column in dataset.columns}

    def walk(node, steps):
        if id(node) in positions:
            yield positions[id(node)], steps
        elif isinstance(node, (dict, list)):
            for key, child in node.items() if isinstance(node, dict) else enumerate(node):
                yield from walk(child, (*steps, key))

    return dict(walk(dataset.metadata, ()))


def _members(path):
    """By the bytes of their names: R writes UTF-8 names without the flag that says so, and a save adds it."""
    with zipfile.ZipFile(path) as archive:
        return {
            info.filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437").decode(
                errors="replace"
            ): archive.read(info)
            for info in archive.infolist()
        }


def _is_tag(name):
    return "data" not in name.split("/") and _TAG_FILE.fullmatch(name.rpartition("/")[2])


def _json(data):
    """Numbers keep their spelling."""
    return json.loads(
        data, strict=False, parse_float=lambda text: (text,), parse_constant=lambda text: (text,)
    )


def _faults(path):
    """The lipdR and lipd.net rules, as `check` has them."""
    rules = ((f.rule, f.column) for f in check_dataset(read(path)) if f.rule.startswith("structure."))
    return Counter(rule for rule in rules if rule[0] != "structure.earlier-checksum")
