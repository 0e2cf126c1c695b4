"""Write docs/fields.md from vocab/fields.toml: `python docs/fields.py`."""

from pathlib import Path

from paleoannot.schema.address import Address
from paleoannot.schema.fields import Field, fields_of

INTRODUCTION = """# Fields

These names work in `paleoannot set`, in [Python](python.md) and in [sheets](spreadsheets.md), and the app's
[forms](edit.md) show the same fields.
A file may hold a field under one of the other keys listed, in any letter case.
paleoannot reads it there, and writes it under the spelling that the file already uses.
"""
SECTIONS = {
    "dataset": ("The data set", ""),
    "geo": ("The site", ""),
    "pub": ("A publication", "Later publications are `pub2`, `pub3` and so on."),
    "funding": ("A grant", "Later grants are `funding2`, `funding3` and so on."),
    "column": ("A column", ""),
    "calibration": ("A column's calibration", ""),
    "physicalSample": ("A column's physical sample", ""),
    "interpretation": ("A column's interpretation", "Later ones are `interpretation2` and so on."),
}
TYPES = {
    "past": "A PaST term",
    "integer": "A whole number",
    "boolean": "Yes or no",
    "doi": "A DOI",
    "people": "Names",
}


def takes(field: Field) -> str:
    if field.vocabulary:
        return "[A term](vocabulary.md)"
    kind = TYPES.get(field.type, "Text" if field.type in ("text", "prose") else "A number")
    if field.least is None:
        return kind
    return f"{kind} from {field.least:g}" + ("" if field.most is None else f" to {field.most:g}")


def row(field: Field) -> str:
    meaning = field.help + " It cannot be cleared." * field.required
    keys = ", ".join(f"`{key}`" for key in field.spellings)
    return f"| `{Address('', field.name).name}` | {meaning} | {takes(field)} | {keys} |\n"


def page() -> str:
    text = INTRODUCTION
    for owner, (heading, note) in SECTIONS.items():
        text += f"\n## {heading}\n\n" + f"{note}\n\n" * bool(note)
        text += "| Name | Meaning | Takes | Other keys |\n|---|---|---|---|\n" + "".join(
            map(row, fields_of(owner))
        )
    return text


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8", newline="\n")
