"""The list of variables that NOAA's and LiPD's templates give above a table."""

import re

from paleoannot.importing.source import Facts, Remark, Table
from paleoannot.importing.words import is_units, plain_label, stated

_PARTS = (
    "longName",
    "measurementMaterial",
    "_error",
    "units",
    "_season",
    "_category",
    "_detail",
    "measurementMethod",
)
_EXTRA_PARTS = {
    "units": "units",
    "material": "measurementMaterial",
    "method": "measurementMethod",
    "seasonality": "_season",
    "season": "_season",
    "what": "longName",
    "name": "_short",
}
_LABELS = {
    "_error": "error",
    "_season": "season",
    "_detail": "detail",
    "_inferredVariable": "inferred variable",
}


def variable_in(line: str) -> Facts:
    """From NOAA's `short name<TAB>what,material,error,units,season,type,detail,method,N or C,more`."""
    line = line.strip()
    has_gap = "\t" in line or "  " in line.partition(",")[0]
    name, rest, *_ = *re.split(r"\t| {2,}" if has_gap else " ", line, maxsplit=1), ""
    parts = [part.strip() for part in rest.strip(' \t"').split(",")]
    end = next((index for index, part in enumerate(parts) if index >= 7 and part in ("N", "C")), len(_PARTS))
    if end <= len(_PARTS):
        facts = dict(zip(_PARTS, parts[:end], strict=False))
    else:  # A comma inside some part has moved the rest along.
        moved = parts[_PARTS.index("units") :][: end - len(_PARTS) + 1]
        units = next((part for part in moved if part and is_units(part, "x")), "")
        facts = {"longName": parts[0], "units": units, "notes": ", ".join(filter(None, parts[1:end]))}
    facts["description"] = ", ".join(filter(None, parts[end + 1 :]))
    kind = "".join(parts[end : end + 1])
    if kind not in ("N", "C"):
        facts["description"] = ", ".join(filter(None, parts[end:]))
    return noaa_facts(facts) | {"_name": name.strip(), "_format": kind}


def noaa_facts(facts: Facts) -> Facts:
    """As fields. What has no field of its own joins the description, where the ranking reads it."""
    facts = {name: text for name, value in facts.items() if (text := stated(value))}
    for name in ("longName", "units", "measurementMaterial", "measurementMethod"):
        if ">" in facts.get(name, "") and not re.search(r">\s*\d", facts[name]):
            facts[name] = facts[name].rpartition(">")[2].strip()  # The end of a path in the thesaurus.
    rest = []
    for part in filter(None, facts.pop("description", "").split("; ")):
        label, _, value = part.partition(": ")
        if (extra := _EXTRA_PARTS.get(label)) and value:
            facts[extra] = value
        else:
            rest.append(part.removeprefix("description: "))
    rest += [f"{label}: {facts[name]}" for name, label in _LABELS.items() if name in facts]
    return facts | ({"description": "; ".join(rest)} if rest else {})


def matched(table: Table, variables: list[Facts]) -> tuple[dict[int, Facts], list[Remark]]:
    """Each column's facts: by position if they are as many and no name is out of place, and else by name."""
    columns = range(table.cells.left, table.cells.right)
    variables = [variable for variable in variables if variable["_name"]]
    names = [_key(variable["_name"]) for variable in variables]
    headings = {
        column: _key(table.grid.cell(table.header[0], column)) if table.header else "" for column in columns
    }
    is_in_order = len(variables) == len(columns) and all(
        heading == name or heading not in names
        for heading, name in zip(headings.values(), names, strict=True)
    )
    if is_in_order:
        return dict(zip(columns, variables, strict=True)), []
    declared = {
        column: variables[names.index(heading)]
        for column, heading in headings.items()
        if names.count(heading) == 1
    }
    unused = [variable["_name"] for variable in variables if variable not in declared.values()]
    if not unused or len(declared) == len(columns):
        return declared, []
    return declared, [
        Remark(table.place, f"no heading matches the variables declared as {', '.join(unused[:6])}")
    ]


def _key(name: str) -> str:
    return "".join(name.lower().split()) if plain_label(name) else name.strip()
