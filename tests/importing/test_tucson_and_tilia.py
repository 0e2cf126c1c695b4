import zipfile

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.cli.main import cli
from paleoannot.importing.formats import tucson
from paleoannot.importing.source import Sheet
from paleoannot.lipd import read

HEADER = """\
XYZ    1 High Ridge                                          PSME
XYZ    2 {:13}Douglas-fir       0970M {}          1898 1911
XYZ    3 A. Writer, B. Corer
"""


def lines_of(id, year, widths, mark=999):
    lines = []
    for at, width in enumerate([*widths, mark], year):
        if at == year or at % 10 == 0:
            lines.append(f"{id:7}{at}" if at < -999 else f"{id:8}{at:4}")
        lines[-1] += f"{width:6}"
    return "\n".join(lines) + "\n"


def made(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    result = CliRunner().invoke(cli, ["new", "--yes", str(tmp_path / name)], catch_exceptions=False)
    target = (tmp_path / name).with_suffix(".lpd")
    return result, read(target) if target.exists() else None


@given(
    st.lists(
        st.tuples(
            st.integers(-1030, 2000), st.lists(st.integers(0, 998), min_size=12, max_size=35), st.booleans()
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_series_come_back_in_millimetres(series):
    text = "".join(lines_of(f"A {n}", y, w, -9999 if fine else 999) for n, (y, w, fine) in enumerate(series))
    (table,) = tucson.read([Sheet(text, suffix=".rwl")])
    years, *columns = table.grid.columns(table.cells)
    for (year, widths, fine), cells in zip(series, columns, strict=True):
        found = {int(at): float(cell) for at, cell in zip(years, cells, strict=True) if cell}
        assert found == {at: width / (1000 if fine else 100) for at, width in enumerate(widths, year)}


@pytest.mark.parametrize(("name", "ending"), [("a.rwl", "\n"), ("a.RWL", "\r\n"), ("a.txt", "\n")])
def test_the_header_gives_the_site_and_species(tmp_path, name, ending):
    text = HEADER.format("Washington", "+4648-12153") + lines_of(
        "T1", 1898, [0, 999, -999, *range(40)], -9999
    )
    result, dataset = made(tmp_path, name, text.replace("\n", ending))
    assert (result.exit_code, dataset.latitude, dataset.longitude, dataset.elevation) == (
        0,
        46.8,
        -121.8833,
        970,
    )
    assert [*map(dataset.get, ("archiveType", "geo.siteName"))] == ["Wood", "High Ridge"]
    widths = dataset.columns[1]
    assert widths.cells()[:3] == ["0.000", "0.999", "NaN"]
    assert (widths.name, widths.header, widths.get("sensorSpecies")) == (
        "ringWidth",
        "T1",
        "Pseudotsuga menziesii",
    )


def test_coordinates_that_are_not_in_the_named_place_are_left_out(tmp_path):
    result, dataset = made(
        tmp_path, "a.rwl", HEADER.format("Finland", " 6700-2707") + lines_of("T", 1900, [5, 6])
    )
    assert (dataset.longitude, "not in Finland" in result.stderr) == (None, True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "line 3: T does not end in 999"),
        (lambda lines: [lines[0], *lines[2:]], "line 2: T goes on at 1920"),
        (lambda lines: [*lines[:2], lines[2].replace(" 22", "2?2"), lines[3]], "line 3 is not an id"),
    ],
)
def test_damage_is_named_by_its_line(tmp_path, damage, cause):
    result, dataset = made(tmp_path, "a.rwl", "\n".join(damage(lines_of("T", 1900, range(35)).splitlines())))
    assert (result.exit_code, dataset, cause in result.stderr) == (1, None, True)


def test_a_chronology_starts_at_its_first_ring(tmp_path):
    text = "XYZres1908" + "9990  0" * 8 + "1109  3 955 12\nXYZres1910 675 18" + "9990  0" * 9 + "\n"
    columns = made(tmp_path, "a.crn", text)[1].columns
    assert {column.name: column.numbers() for column in columns} == {
        "year": [1908, 1909, 1910],
        "residualChronology": [1.109, 0.955, 0.675],
        "sampleCount": [3, 12, 18],
    }


def tilia():
    rows = {
        1: ["", "", "", "", "", "", "", 10, 20],
        3: ["#Chron1", "Old model", "", "", "", "", "", 400, 800],
        4: ["#Chron2", "Bacon", "", "cal yr BP", "", "", "", 450, 900],
        5: ["#Chron2.Young", "Bacon min", "", "cal yr BP", "", "", "", 300, 700],
        6: ["Bet", "Betula", "pollen", "NISP", "", "", "TRSH", 3, 0],
    }
    cell = '<cell row="{0}"><{1}>{2}</{1}></cell>'
    columns = "".join(
        f'<Col ID="{n + 1}">'
        + "".join(
            cell.format(at, "value" if n > 6 else "text", row[n]) for at, row in rows.items() if row[n] != ""
        )
        + "</Col>"
        for n in range(9)
    )
    return f"""<TiliaFile>
<Contacts><Contact ID="1"><ShortContactName>Corer, B.</ShortContactName>
<Address>1 Private Road</Address></Contact></Contacts>
<Publications><Publication><PublicationYear>2001</PublicationYear><Title>Pollen</Title></Publication></Publications>
<SpreadSheetBook><SpreadSheet name="Data">{columns}</SpreadSheet></SpreadSheetBook>
<Site><SiteName>Round Lake</SiteName><LatNorth>44.5</LatNorth><LongEast>-93.5</LongEast></Site>
<CollectionUnit><DepositionalEnvironment>Kettle Lake</DepositionalEnvironment></CollectionUnit>
<Datasets><Dataset><Investigators><Contact ID="1"/></Investigators></Dataset></Datasets>
<GeochronDataset><Geochronology><GeochronSample><AgeUnits>Radiocarbon years BP</AgeUnits><Depth>15</Depth>
<LabNumber>Y-1</LabNumber><Age>600</Age><StdDev>40</StdDev></GeochronSample></Geochronology></GeochronDataset>
<AgeModels><AgeModel><ChronNumber>1</ChronNumber>
<AgeUnits>Radiocarbon years BP</AgeUnits></AgeModel></AgeModels>
</TiliaFile>"""


def test_tilia_brings_its_site_paper_and_dates_and_no_address(tmp_path):
    result, dataset = made(tmp_path, "a.tlx", tilia())
    assert [(c.name, c.get("units"), c.cells()) for c in dataset.columns] == [
        ("depth", "cm", ["10", "20"]),
        ("age14C", "yr 14C BP", ["400", "800"]),
        ("age", "yr BP", ["450", "900"]),
        ("uncertaintyLow", "yr BP", ["300", "700"]),
        ("Betula", "count", ["3", "0"]),
        ("labID", "", ["Y-1"]),
        ("depth", "cm", ["15"]),
        ("age14C", "yr 14C BP", ["600"]),
        ("age14CUnc", "yr 14C BP", ["40"]),
    ]
    stated = [*map(dataset.get, ("archiveType", "investigators", "pub1.title"))]
    assert (result.exit_code, dataset.latitude, stated) == (0, 44.5, ["LakeSediment", "Corer, B.", "Pollen"])
    with zipfile.ZipFile(dataset.path) as bag:
        assert not any(b"Private" in bag.read(name) for name in bag.namelist())


def test_damaged_xml_is_named_by_its_line(tmp_path):
    assert "line 6" in made(tmp_path, "a.tlx", tilia().replace("</SiteName>", ""))[0].stderr
