"""Tilia's XML file: a sheet with a taxon in each row, with its site, papers and dates.

Of its contacts only names are read, since they hold private addresses.
"""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from paleoannot.importing.formats.given import Given, table_of
from paleoannot.importing.source import Facts, Remark, Sheet, Study, Table
from paleoannot.locations import vocab_table
from paleoannot.tables.grid import MOST_CELLS

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

NAME = "Tilia"

_CODE, _NAME, _ELEMENT, _UNITS, _CONTEXT, _TAPHONOMY, _GROUP, _FIRST_SAMPLE = range(1, 9)
_DEPTHS, _SAMPLE_NAMES = 1, 2
_AGES = re.compile(r"#Chron(\d*)(?:\.(Young|Old))?", re.IGNORECASE)
_BOUNDS = {"young": "uncertaintyLow", "old": "uncertaintyHigh"}
_DAY_ZERO = date(1899, 12, 30)

Rows = dict[int, dict[int, str]]


def read(sheets: list[Sheet]) -> list[Table]:
    tables = []
    for sheet in [*sheets]:
        if sheet.text is not None and (sheet.suffix == ".tlx" or "<TiliaFile" in sheet.start[:500]):
            sheet.format = NAME
            tables += _tables(sheet, _parsed(sheet.text))
    return tables


def _parsed(text: str) -> "Element":
    from defusedxml import ElementTree

    try:
        root: Element = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"its XML is damaged ({error})") from None
    return root


def _text(element: "Element | None", path: str) -> str:
    text = " ".join((element.findtext(path) or "").split()) if element is not None else ""
    return "" if text == "NA" else text


def _tables(first: Sheet, root: "Element") -> list[Table]:
    study, tables = _study(root), list[Table]()

    def add(columns: list[Given], name: str, is_chron: bool = False) -> None:
        if columns:
            tables.append(table_of(Sheet(format=NAME) if tables else first, columns, name, is_chron))
            tables[-1].sheet.study = study

    for page in root.iter("SpreadSheet"):
        add([*_sample_columns(_rows(page), root)], page.get("name", ""))
    if not tables:
        raise ValueError("its sheet holds no samples, which start in column 8")
    for name, layout in vocab_table("tilia")["tables"].items():
        for holder in root.findall(layout["holder"]):
            title = " ".join(filter(None, (name, _text(holder, "ChronologyName"))))
            add([*_listed(holder, layout)], title, layout["chronology"])
    if others := {each.tag for each in root} - {*vocab_table("tilia")["sections"]}:
        tables[0].remarks.append(Remark("", f"left out: Tilia's section on {', '.join(sorted(others))}"))
    return tables


def _rows(page: "Element") -> Rows:
    rows: Rows = {}
    for column in page.findall("Col"):
        for cell in column.findall("cell"):
            row, number = cell.get("row", ""), column.get("ID", "")
            if not (row.isdecimal() and number.isdecimal()):
                raise ValueError(f"a cell of column {number} does not say which row it is in")
            text = _text(cell, "value") or _text(cell, "text") or _text(cell, "contact")
            if (day := _text(cell, "date")).isdecimal() and len(day) < 7:
                text = str(_DAY_ZERO + timedelta(int(day)))
            if text := text or day:
                rows.setdefault(int(row), {})[int(number)] = text
    return rows


def _sample_columns(rows: Rows, root: "Element") -> Iterator[Given]:
    samples = sorted({number for row in rows.values() for number in row if number >= _FIRST_SAMPLE})
    if len(samples) * len(rows) > MOST_CELLS:
        raise ValueError(f"it is over the limit of {MOST_CELLS:,} cells")
    models = {_text(model, "ChronNumber"): model for model in root.iter("AgeModel")}
    ages = _ages({at: row for at, row in rows.items() if _AGES.fullmatch(row.get(_CODE, ""))}, models)
    kind = _text(root, "Datasets/Dataset/DatasetType").lower()
    for at, row in sorted(rows.items()):
        cells = [row.get(sample, "") for sample in samples]
        heading = row.get(_NAME) or row.get(_CODE, "")
        if at == _DEPTHS and any(cells):
            yield Given("depth", {"units": "cm", "variableType": "depth"}, cells)
        elif at == _SAMPLE_NAMES and any(cells):
            yield Given("sampleID", {}, cells)
        elif at in ages:
            yield Given(heading, ages[at], cells)
        elif row.get(_CODE, "").startswith("#"):
            if any(cells):
                known = vocab_table("tilia")["rows"].get(row[_CODE].lower(), {})
                yield Given(heading, known | ({"units": row[_UNITS]} if _UNITS in row else {}), cells)
        elif heading or any(cells):
            yield Given(heading, _taxon(row, kind), cells)


def _taxon(row: dict[int, str], kind: str) -> Facts:
    words, units, element = vocab_table("tilia"), row.get(_UNITS, ""), row.get(_ELEMENT, "")
    parts = [element, row.get(_CONTEXT), row.get(_TAPHONOMY), _GROUP in row and f"group {row[_GROUP]}"]
    is_taxon = row.get(_GROUP) != "LABO"
    return {
        "units": words["units"].get(units, units),
        "description": ", ".join(part for part in parts if part),
        "variableType": "measured",
        "proxy": words["proxies"].get(element or kind, words["proxies"].get(kind, "")) if is_taxon else "",
    }


def _age_units(text: str) -> str:
    words = text.casefold()
    if "radiocarbon" in words and not words.startswith("cal"):
        return "yr 14C BP"
    if "ad/bc" in words:
        return "yr AD"
    return "yr BP" if words.startswith(("cal", "varve")) and not re.search(r"\bk[ay]", words) else text


def _ages(rows: Rows, models: dict[str, "Element"]) -> dict[int, Facts]:
    """The default chronology gives `age`, or `age14C`. The others keep Tilia's names."""
    found, taken = {}, set[str]()
    codes = {at: code for at, row in rows.items() if (code := _AGES.fullmatch(row[_CODE]))}
    named = set[str]()
    for at in sorted(
        codes, key=lambda at: (bool(codes[at][2]), _text(models.get(codes[at][1]), "Default") != "True")
    ):
        number, bound = codes[at][1], (codes[at][2] or "").lower()
        model = models.get(number)
        units = _age_units(rows[at].get(_UNITS) or _text(model, "AgeUnits"))
        name = {"yr 14C BP": "age14C", "yr AD": "year"}.get(units, "age")
        how = ", ".join(filter(None, (_text(model, "ChronologyName"), _text(model, "Model"))))
        facts = {
            "units": units,
            "description": f"{f'The {bound}est age' if bound else 'The age'} of chronology {number}"
            + (f" ({how})" if how else ""),
        }
        if bound and number in named:
            facts["variableName"] = _BOUNDS[bound]
        elif not bound and name not in taken:
            facts |= {"variableName": name, "variableType": "time"}
            taken.add(name)
            named.add(number)
        found[at] = facts
    return found


def _listed(holder: "Element", layout: dict[str, "str | dict[str, Facts]"]) -> Iterator[Given]:
    """A list of dates or layers. Radiocarbon ages and calendar ages get columns of their own."""
    items, columns = holder.findall(str(layout["item"])), layout["columns"]
    assert isinstance(columns, dict)
    units = [_age_units(_text(item, "AgeUnits") or _text(holder, "AgeUnits")) for item in items]
    unknown = (each.tag for item in items for each in item if each.tag not in (*columns, "AgeUnits"))
    described: dict[str, dict[str, Any]] = columns | {tag: {} for tag in unknown}
    for tag, facts in described.items():
        cells = [_text(item, tag) for item in items]
        if "radiocarbon" not in facts:
            yield from [Given(tag, facts, cells)] * any(cells)
            continue
        for scale in dict.fromkeys(units):
            own = [cell if each == scale else "" for cell, each in zip(cells, units, strict=True)]
            name = facts["radiocarbon"] if scale == "yr 14C BP" else facts["variableName"]
            yield from [Given(tag, {"variableName": name, "units": scale}, own)] * any(own)


def _study(root: "Element") -> Study:
    site, unit = root.find("Site"), root.find("CollectionUnit")
    names = {each.get("ID"): _text(each, "ShortContactName") for each in root.findall("Contacts/Contact")}
    people = (names.get(each.get("ID")) for each in root.findall("Datasets/Dataset/Investigators/Contact"))
    setting = _text(unit, "DepositionalEnvironment")
    archives = vocab_table("tilia")["archives"]
    facts = {
        "geo.siteName": _text(site, "SiteName"),
        "geo.elevation": _text(site, "Altitude"),
        "geo.location": ", ".join(filter(None, (_text(site, tag) for tag in ("County", "State", "Country")))),
        "archiveType": next((archives[w] for w in setting.lower().split()[-1:] if w in archives), ""),
        "investigators": "; ".join(dict.fromkeys(filter(None, people))),
        "description": _text(site, "SiteDescription"),
        "_waterDepth": _text(unit, "WaterDepth"),
        "notes": " ".join(
            filter(
                None,
                (_text(root, f"{path}/Notes") for path in ("Site", "CollectionUnit", "Datasets/Dataset")),
            )
        ),
    }
    if _text(unit, "GPSLat") and _text(unit, "GPSLong"):
        facts |= {"_north": _text(unit, "GPSLat"), "_east": _text(unit, "GPSLong")}
    else:
        corners = {"_north": "LatNorth", "_south": "LatSouth", "_east": "LongEast", "_west": "LongWest"}
        facts |= {name: _text(site, tag) for name, tag in corners.items()}
    papers = sorted(root.findall("Publications/Publication"), key=lambda each: each.get("Primary") != "true")
    return Study({name: text for name, text in facts.items() if text}, [*map(_publication, papers)])


def _publication(paper: "Element") -> Facts:
    authors = (
        ", ".join(filter(None, (_text(a, "LastName"), _text(a, "Initials")))) for a in paper.iter("Author")
    )
    tags = {"title": "Title", "year": "PublicationYear", "doi": "DOI", "citation": "Citation"}
    tags |= {name: name.title() for name in ("volume", "issue", "pages")}
    return {name: _text(paper, tag) for name, tag in tags.items()} | {
        "author": "; ".join(filter(None, authors)),
        "journal": _text(paper, "Journal") or _text(paper, "BookTitle"),
    }
