"""Setting one value in a JSON object, where it stands, without losing what the author wrote."""

import json
from typing import Any

from paleoannot import names
from paleoannot.lipd.keys import Node, as_text, keys_for, nodes, text_of
from paleoannot.vocabulary import is_marker

_WITHOUT_ORIGINAL = (names.FIELD_OF_STUDY, names.SOURCE, "TSid", "datasetId")


def written_form(value: Any) -> str:
    """The value as text; an object that has no name, as JSON."""
    return as_text(value) or (json.dumps(value) if any(nodes(value)) else "")


def set_value(node: Node, as_read: Node, name: str, value: str) -> None:
    """Always starts again from `as_read`, so only the file's own value can become the `…Original`."""
    keys = keys_for(as_read, name)
    for touched in (name, *(f"{key}Original" for key in (name, *keys))):
        for key in keys_for(node, touched):
            del node[key]
        node.update({key: as_read[key] for key in keys_for(as_read, touched)})
    authored = text_of(as_read, name)
    if value == authored:
        return
    agreeing = [key for key in keys if as_text(as_read[key]) == authored]
    twins = [key for key in keys if key not in agreeing and as_text(as_read[key]) not in ("", value)]
    if not value:
        for key in keys:
            del node[key]
    else:
        # Readers differ on which of direction and interpDirection they believe, so both must change.
        twins = twins if name == "direction" else []
        node.update(dict.fromkeys([*((agreeing if authored else agreeing[:1]) or [name]), *twins], value))
    if name not in _WITHOUT_ORIGINAL:
        for stem, key in [*((name, key) for key in agreeing[:1]), *zip(twins, twins, strict=True)]:
            _keep(node, f"{stem}Original", written_form(as_read[key]))


def _keep(node: Node, name: str, authored: str) -> None:
    if authored and not is_marker(authored) and not text_of(node, name):
        node[next(iter(keys_for(node, name)), name)] = authored
