"""Finding a value under the keys that LiPD has used for it over the years."""

from functools import lru_cache
from typing import Any

from paleoannot.schema.fields import all_fields

Node = dict[str, Any]

# The spellings of fields are in vocab/fields.toml. These are of the structure around them.
_OLD_KEYS = {
    "number": ("column",),
    "paleoData": ("measurements",),
    "chronData": ("chronology",),
    "measurementTable": ("paleoMeasurementTable", "chronMeasurementTable"),
    "model": ("chronModel", "paleoModel"),
    "tableName": ("paleoDataTableName", "chronDataTableName", "measurementTableName", "measTableName"),
}
_INTERPRETATION_KEYS = ("interpretation", "climateinterpretation", "isotopeinterpretation")


def keys_for(node: Node, name: str) -> list[str]:
    """The keys of `node` that stand for `name`, in any letter case, today's spelling first."""
    # Files that have a variableName use "parameter" for something else.
    if name == "variableName" and name in node:
        return [name]
    return [*_keys_among(tuple(node), name)]


@lru_cache(maxsize=8192)  # Most columns have the same keys as many others.
def _keys_among(keys: tuple[str, ...], name: str) -> tuple[str, ...]:
    wanted = _spellings(name)
    found = (key for key in keys if key.lower() in wanted)
    return tuple(sorted(found, key=lambda key: (key != name, wanted[key.lower()])))


@lru_cache(maxsize=512)
def _spellings(name: str) -> dict[str, int]:
    others = _OLD_KEYS.get(name) or [
        key for field in all_fields() if field.key == name for key in field.spellings
    ]
    return {spelling.lower(): rank for rank, spelling in enumerate((name, *others))}


def value_of(node: Node, name: str) -> Any:
    if (value := node.get(name)) is not None and not _is_blank(value):
        return value
    for key in keys_for(node, name) if name in node else _keys_among(tuple(node), name):
        if not _is_blank(node[key]):
            return node[key]
    return None


def text_of(node: Node, name: str) -> str:
    value = value_of(node, name)
    return "" if value is None else value if type(value) is str else as_text(value)


def as_text(value: Any) -> str:
    if value is None or _is_blank(value):
        return ""
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return text_of(value, "variableName") or text_of(value, "name") or text_of(value, "compilationName")
    return str(value)


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number - number == 0 else None  # Neither NaN nor infinite.


def listed(value: Any) -> list[Any]:
    """LiPD writers drop the brackets around a single item."""
    return value if isinstance(value, list) else [] if _is_blank(value) else [value]


def nodes(value: Any) -> list[Node]:
    """The objects in `value`, without the ones that MATLAB writes for an empty array."""
    return [item for item in listed(value) if isinstance(item, dict) and not _is_matlab_array(item)]


def _is_matlab_array(node: Node) -> bool:
    """Some publications have these keys beside their own."""
    return "_ArrayType_" in node and all(key.startswith("_Array") for key in node)


def interpretation_keys(column: Node) -> list[str]:
    """Today's key comes last, so that an interpretation added under it is the column's last."""
    return [*_interpretation_keys_among(tuple(column))]


@lru_cache(maxsize=1024)
def _interpretation_keys_among(keys: tuple[str, ...]) -> tuple[str, ...]:
    found = (key for key in keys if key.lower() in _INTERPRETATION_KEYS)
    return tuple(sorted(found, key=lambda key: key.lower() == "interpretation"))


def _is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip() or value == "_NaN_"
    return value is None or value != value or value == []
