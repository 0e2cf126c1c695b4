"""The order of the chain and the sorts of evidence, shared by training and ranking."""

from paleoannot import names

# Raise this when a change to the features, the clues or the lists below makes older models misread them.
FEATURE_VERSION = 3

CHAIN = (
    names.ARCHIVE,
    names.KIND,
    names.NAME,
    names.PROXY,
    names.UNITS,
    names.VARIABLE,
    names.DETAIL,
    names.SEASON,
    names.DIRECTION,
)
SIBLING_FIELDS = (names.NAME, names.PROXY, names.VARIABLE)
HELD = {field: f"held {field}" for field in CHAIN}
SIBLINGS = {field: f"siblings' {field}" for field in SIBLING_FIELDS}

# Group of features -> the kind of evidence it is. A group is shown to the network or hidden as a whole.
KIND_OF_GROUP = {
    "question": "question",
    "header": "header",
    "header units": "header",
    "reading": "profile",
    "units reading": "profile",
    "values": "values",
    "sibling headers": "siblings",
    "site": "site",
    "titles": "titles",
    "statements": "statements",
    "notes": "held",
    "name matches": "profile",
    "peers": "siblings",
    **dict.fromkeys(HELD.values(), "held"),
    **dict.fromkeys(SIBLINGS.values(), "siblings"),
}
GROUPS = tuple(KIND_OF_GROUP)
# The LSTM reads these at every step. The others change from step to step, so they join after it.
STEADY_GROUPS = GROUPS[: GROUPS.index("notes") + 1]
EVIDENCE_KINDS = ("header", "profile", "held", "statements", "values", "siblings", "site", "titles")


def is_visible(group: str, field: str) -> bool:
    """A column's own value matters until the chain has passed it; its siblings' values, from then on."""
    step = CHAIN.index(field)
    return not any(
        group == (HELD if place < step else SIBLINGS).get(other) for place, other in enumerate(CHAIN)
    )


def groups_without(*kinds: str) -> list[bool]:
    return [kind not in kinds for kind in KIND_OF_GROUP.values()]
