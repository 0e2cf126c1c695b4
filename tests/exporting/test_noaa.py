import json
import re

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from paleoannot.cli.main import cli
from paleoannot.exporting.noaa.template import noaa_deposit
from paleoannot.exporting.noaa.variables import Variable
from paleoannot.lipd import read
from paleoannot.locations import vocab_table
from paleoannot.schema.past import SLOTS, derive, past_term
from tests.lipd_files import CORAL_COLUMNS, make_lipd, make_payload, with_metadata, write_bag

DATES = [
    {"variableName": "depth", "units": "cm", "values": [1, 2]},
    {"variableName": "age14C", "units": "yr BP", "values": [1605, 2100]},
    {"variableName": "labID", "values": ["#7", "OS-2"]},
]


def run(*arguments):
    return CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)


def text_of(tmp_path, columns=CORAL_COLUMNS, **root):
    return noaa_deposit(read(make_lipd(tmp_path / "a.lpd", columns, **root))).texts[".txt"]


def variables_in(text):
    pairs = (line[3:].split("\t") for line in text.splitlines() if line.startswith("## "))
    return {name: Variable(*parts.split(",")) for name, parts in pairs}


def values_in(text, key):
    return re.findall(rf"^# *{key}: ?(.*)$", text, re.MULTILINE)


def numbers_in(path):
    return [[str(column.numbers()) for column in table.columns] for table in read(path).tables]


def test_the_header_holds_the_site_papers_funding_and_span(tmp_path):
    paper = {
        "title": "One",
        "author": "Cobb, K.; Charles, C.",
        "doi": "https://doi.org/10.1029/AB12",
        "year": 2001,
    }
    text = text_of(
        tmp_path,
        studyName="Red Sea coral",
        pub=[paper, {"title": "Two", "doi": "No doi", "year": "NA"}],
        funding=[{"agency": "NSF", "grant": "12-3"}, {"agency": "Funding Agency"}],
        geo={"geometry": {"coordinates": [325.7, -27.9, -6]}, "siteName": "Reef"},
    )
    expected = {
        "Study_Name": ["Red Sea coral"],
        "Data_Type": ["corals and sclerosponges"],
        "Authors": ["Cobb, K.; Charles, C.", ""],
        "DOI": ["10.1029/AB12", ""],
        "Published_Date_or_Year": ["2001", ""],
        "Funding_Agency_Name": ["NSF"],
        "Southernmost_Latitude": ["-27.9"],
        "Westernmost_Longitude": ["-34.3"],
        "Elevation_m": ["-6"],
        "First_Year": ["1990"],
        "Last_Year": ["1993"],
        "Time_Unit": ["CE"],
        "Investigators": [""],
    }
    assert {key: values_in(text, key) for key in expected} == expected


SUMMER = [{"variable": "temperature", "variableDetail": "sea@surface", "seasonality": "JJA"}]


@pytest.mark.parametrize(
    ("column", "slots"),
    [
        ({"variableName": "year", "units": "AD", "values": [1990, 1991]}, ("age", "", "year Common Era", "")),
        (
            {
                "variableName": "d18o",
                "units": "per mil VPDB",
                "sensorGenus": "Porites",
                "sensorSpecies": "lutea",
            },
            ("delta 18O", "Porites lutea", "per mil VPDB", ""),
        ),
        (
            {"variableName": "temperature", "units": "degC", "proxy": "Sr/Ca", "interpretation": SUMMER},
            ("sea surface temperature", "strontium/calcium", "degree Celsius", "Jun-Aug"),
        ),
        ({"variableName": "depthTop", "units": "cm"}, ("depth at sample end", "", "centimeter", "")),
        ({"variableName": "depthBottom", "units": "m"}, ("depth at sample start", "", "meter", "")),
        ({"variableName": "age14C", "units": "yr BP"}, ("age", "", "radiocarbon year before present", "")),
        ({"variableName": "age", "units": "yr b2k"}, ("age", "", "calendar year", "")),
        ({"variableName": "age", "units": "yr BP", "datum": "2000"}, ("age", "", "calendar year", "")),
        ({"variableName": "age", "units": "Ma"}, ("age", "", "million years ago", "")),
        ({"variableName": "age", "units": "ka b2k"}, ("age", "", "calendar kiloyear", "")),
        ({"variableName": "U/Ca", "units": "µmol/mol"}, ("uranium/calcium", "", "micromole per mole", "")),
        (
            {"variableName": "CO2", "units": "ug/cm2/yr"},
            ("carbon dioxide", "", "microgram per square centimeter per year", ""),
        ),
        ({"variableName": "x", "longName": "gas age", "units": "kiloyear"}, ("gas age", "", "kiloyear", "")),
        (
            {"variableName": "d18O", "pastWhat": "delta 17O", "pastUnits": "percent"},
            ("delta 17O", "", "percent", ""),
        ),
        ({"variableName": "d18O", "notApplicable": "pastWhat"}, ("", "", "", "")),
        ({"variableName": "Si/Ti", "units": "log(mmol/mol)"}, ("silicon/titanium", "", "", "")),
        ({"variableName": "density", "units": "kg/m3"}, ("density", "", "kilogram per cubic meter", "")),
        ({"variableName": "wobble", "units": "smoots", "measurementMaterial": "goo"}, ("", "", "", "")),
        ({"variableName": "sst", "units": "permil"}, ("", "", "per mil", "")),
    ],
)
def test_a_slot_holds_the_right_past_term_or_nothing(tmp_path, column, slots):
    (variable,) = variables_in(text_of(tmp_path, [column])).values()
    assert (variable.what, variable.material, variable.units, variable.seasonality) == slots


def test_an_uncertainty_takes_the_quantity_that_it_belongs_to(tmp_path):
    columns = [
        {"variableName": "d18O", "units": "permil"},
        {"variableName": "uncertainty1s", "units": "permil", "inferredFrom": "d18O"},
        {"variableName": "uncertaintyHigh", "units": "permil"},
    ]
    found = [(each.what, each.error) for each in variables_in(text_of(tmp_path, columns)).values()]
    assert found[1:] == [
        ("delta 18O", "68% confidence interval margin of error"),
        ("delta 18O", "unspecified error upper bound"),
    ]


def test_what_past_has_no_term_for_is_kept_and_listed(tmp_path):
    column = {"variableName": "wobble", "units": "smoots", "measurementMaterial": "goo, wet"}
    path = make_lipd(tmp_path / "a.lpd", [CORAL_COLUMNS[0], column], investigators="Cobb, K.")
    (line,) = run("convert", "--to", "noaa", "--json", path, "--out", tmp_path).stdout.splitlines()
    wanted = {(want["column"], want["field"]) for want in json.loads(line)["wanted"]}
    assert {("1.1.2", "pastWhat"), ("1.1.2", "pastUnits"), (None, "studyName"), (None, "pub1.doi")} <= wanted
    assert (None, "investigators") not in wanted and not any(column == "1.1.1" for column, _ in wanted)
    written = variables_in((tmp_path / "a.txt").read_text(encoding="utf-8"))
    assert written["wobble"].additional_information == "units: smoots; material: goo; wet"


def test_every_term_that_we_chose_is_pasts_own():
    slots = {"temperature": "what", "taxa": "what", "units": "unit", "data_type": "data type"}
    tables = {name: table for name, table in vocab_table("noaa").items() if isinstance(table, dict)}
    chosen = [
        (slot, term)
        for slot, lists in tables.pop("usual").items()
        for each in lists.values()
        for term in each
    ]
    del tables["symbols"], tables["short"]
    chosen += [(slots.get(name, name), term) for name, table in tables.items() for term in table.values()]
    assert [term for slot, term in chosen if past_term(slot, term) != term] == []


def test_terms_are_derived_by_the_branch_that_they_lie_in():
    def concept(name, *parents):
        skos = "http://www.w3.org/2004/02/skos/core#"
        return {
            "@id": name,
            f"{skos}prefLabel": {"@value": name},
            f"{skos}broader": [{"@id": p} for p in parents],
        }

    graph = [
        concept("what"),
        concept("material"),
        concept("mineral", "what", "material"),
        concept("ice", "mineral"),
    ]
    derived = derive(
        {"@graph": [{"http://purl.org/dc/elements/1.1/date": "2023"}, *graph, concept("age", "what")]}
    )
    assert {slot: [*terms] for slot, terms in derived.items()} == {
        "material": ["ice", "mineral"],
        "what": ["age", "ice", "mineral"],
    }


def test_new_reads_each_table_back_with_its_chronology(tmp_path):
    second = [{"variableName": "depth", "values": ["0.10", 1e-12, -999]}, {"variableName": "depth"}]
    path = make_lipd(tmp_path / "a.lpd", tables=[CORAL_COLUMNS, second], chron=DATES)
    assert run("convert", "--to", "noaa", path, "--out", tmp_path / "out").exit_code == 0
    first_table, second_table, dates = numbers_in(path)
    for name, table in (("a", first_table), ("a-table2", second_table)):
        assert run("new", "--yes", tmp_path / "out" / f"{name}.txt").exit_code == 0
        assert numbers_in(tmp_path / "out" / f"{name}.lpd") == [table, dates]
    assert "depth\tdepth_2\n0.10\t1\n1e-12\t2\nNaN\t3\n" in (tmp_path / "out" / "a-table2.txt").read_text(
        "utf-8"
    )


awkward = st.lists(
    st.sampled_from([*',\t\n\r#"\x0b\x85\u2028 ;:', "## ", "# Data:", "δ", "x"]), max_size=8
).map("".join)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(awkward, min_size=8, max_size=8))
def test_no_text_can_break_the_layout(tmp_path_factory, texts):
    name, units, note, title, site, *cells = texts
    columns = [
        {"variableName": name, "units": units, "notes": note, "values": cells},
        {"variableName": name, "description": note, "sensorSpecies": site, "values": [1, 2, 3]},
    ]
    metadata = json.loads(
        make_payload(studyName=title, pub=[{"title": title}], geo={"siteName": site})["metadata.jsonld"]
    )
    tables = [{"measurementTable": [{"tableName": title, "columns": columns}]}]
    path = with_metadata(
        tmp_path_factory.mktemp("noaa") / "a.lpd", metadata | {"paleoData": tables, "chronData": tables}
    )
    text = noaa_deposit(read(path)).texts[".txt"]
    *comments, header, one, two, three = text.splitlines()
    assert all(line.startswith("#") for line in comments)
    assert header.split("\t") == list(variables_in(text)) and len(variables_in(text)) == 2
    assert [row.split("\t")[1:] for row in (one, two, three)] == [["1"], ["2"], ["3"]]
    assert not any(row.startswith(("#", '"', "\t", " ")) for row in (header, one, two, three))


def test_an_output_that_was_edited_or_is_anothers_is_replaced_only_by_force(tmp_path):
    path, target = make_lipd(tmp_path / "a.lpd"), tmp_path / "a.txt"
    convert = ("convert", "--to", "noaa", path, "--out", tmp_path)
    assert run(*convert).exit_code == run(*convert).exit_code == 0
    target.write_text("my edits", encoding="utf-8")
    refused = run(*convert)
    assert refused.exit_code == 1 and "--force" in refused.stderr and target.read_text("utf-8") == "my edits"
    assert run(*convert, "--force").exit_code == 0 and "Template Version" in target.read_text("utf-8")


def test_a_chronology_without_its_values_is_listed_and_the_data_are_written(tmp_path):
    payload = make_payload("a", chron=DATES)
    del payload["a.chron1.csv"]
    result = run("convert", "--to", "noaa", write_bag(tmp_path / "a.lpd", payload), "--out", tmp_path)
    assert result.exit_code == 0 and "a.chron1.csv is not in the file" in result.stdout
    assert len(variables_in((tmp_path / "a.txt").read_text(encoding="utf-8"))) == 3


def test_bad_files_and_lost_tables_are_named_and_the_rest_go_on(tmp_path):
    make_lipd(tmp_path / "in" / "deep" / "good.lpd")
    (tmp_path / "in" / "empty.lpd").touch()
    payload = make_payload("lost")
    del payload["lost.paleo1.csv"]
    write_bag(tmp_path / "in" / "lost.lpd", payload)
    result = run("convert", "--to", "noaa", tmp_path / "in", "--out", tmp_path / "out")
    assert result.exit_code == 1 and "empty.lpd" in result.stderr and "lost.paleo1.csv" in result.stderr
    assert list((tmp_path / "out").rglob("*.txt")) == [tmp_path / "out" / "deep" / "good.txt"]


def test_values_are_written_as_in_the_file(tmp_path):
    columns = [
        {"variableName": "year", "units": "yr AD", "values": [-998, -999, -999, -1000]},
        {"variableName": "notes", "values": ["NA", "EU", "NaN", "007"]},
        {"variableName": "d18O", "values": ["NA", "1.50", "1e-3", -999]},
    ]
    rows = text_of(tmp_path, columns).splitlines()[-4:]
    assert rows == ["-998\tNA\tNaN", "-999\tEU\t1.50", "-999\tNaN\t1e-3", "-1000\t007\tNaN"]


def test_a_datum_a_second_interpretation_and_a_body_are_kept(tmp_path):
    columns = [
        {"variableName": "age", "units": "yr BP", "datum": "2010", "values": [10, 500, 1000]},
        {
            "variableName": "d18O",
            "interpretation": [*SUMMER, {"variable": "salinity", "direction": "positive"}],
        },
    ]
    text = text_of(tmp_path, columns, investigators="Centre for Ice and Climate", chron=DATES)
    age, proxy = (each.additional_information for each in variables_in(text).values())
    assert "datum: 2010" in age and "interpretation 2: salinity; direction 2: positive" in proxy
    assert values_in(text, "First_Year") + values_in(text, "Last_Year") == ["1010", "2000"]
    assert values_in(text, "Investigators") == ["Centre for Ice and Climate"]
    assert "# depth (cm)\tage14C (yr BP)\tlabID" in text and "Chronology_Variable" not in text


def test_the_terms_of_a_noaa_file_come_out_as_they_went_in(tmp_path):
    line = "gas age,bulk ice,one standard error,kiloyear,Jun-Aug,ice cores,smoothed,,N"
    terms = dict(zip(SLOTS, line.split(","), strict=False))
    del terms["pastDataType"], terms["pastMethod"]
    (source := tmp_path / "b.txt").write_text(
        text_of(tmp_path, [CORAL_COLUMNS[0], {"variableName": "x", **terms}]), "utf-8"
    )
    assert run("new", "--yes", source, "--set", "archiveType=GlacierIce").exit_code == 0
    assert variables_in(noaa_deposit(read(tmp_path / "b.lpd")).texts[".txt"])["x"].text.startswith(line)


def test_a_chronology_with_no_values_is_left_out_and_named(tmp_path):
    empty = [{"variableName": name, "values": ["NaN"] * 2} for name in ("age", "dummy2")]
    deposit = noaa_deposit(read(make_lipd(tmp_path / "a.lpd", chron=empty)))
    assert "dummy2" not in deposit.texts[".txt"]
    assert "the chronology table c1.1 is left out: it holds no values" in deposit.notes
