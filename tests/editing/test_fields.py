"""Every declared field, through `set`, judged by what the saved file holds."""

import pytest
from click.testing import CliRunner

import paleoannot
from paleoannot.checks.read_back import load_with_pylipd
from paleoannot.cli.main import cli
from paleoannot.schema.address import Address
from paleoannot.schema.fields import all_fields
from tests.edits import sample_value
from tests.lipd_files import columns_of, make_lipd, metadata_of, validate_bag

YEAR = {"variableName": "year"}
PAPERS = [{"title": "First", "year": 2001.0}, {"title": "Second", "citeKey": "b"}, {"title": "Third"}]


def run(path, field, value, column=""):
    arguments = ["set", field, value, str(path), *(["--column", column] if column else [])]
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


@pytest.fixture
def saved(tmp_path):
    """The metadata after each (field, value) or (field, value, column) is set in its own run."""

    def set_all(*edits, **content):
        path = make_lipd(tmp_path / "a.lpd", **content)
        for edit in edits:
            assert (result := run(path, *edit)).exit_code == 0, result.output
        validate_bag(path)
        return metadata_of(path) | {"columns": columns_of(path)}

    return set_all


def test_every_field_is_set_read_logged_and_cleared(tmp_path):
    lipd = paleoannot.open(path := make_lipd(tmp_path / "a.lpd"))
    places = {
        field: (Address("", field.name).name, "1.1.3" if field.on_column else None) for field in all_fields()
    }
    for field, (name, column) in places.items():
        lipd.edit(name, sample_value(field), column)
    assert {change.address.definition for change in lipd.changes() if change.address} == {*places}
    lipd.save()
    load_with_pylipd(path)
    assert {field: lipd.get(*place) for field, place in places.items()} == {
        f: sample_value(f) for f in places
    }
    clearable = [place for field, place in places.items() if not field.required]
    for name, column in clearable:
        lipd.edit(name, "", column)
    lipd.save()
    load_with_pylipd(path)
    assert not [place for place in clearable if lipd.get(*place)]


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ([{"DOI": "x"}], ("pub1.doi", "doi:10.1234/a"), [{"DOI": "10.1234/a"}]),
        (
            [{"pubYear": "1999"}],
            ("pub2.year", "2001"),
            [{"pubYear": "1999"}, {"pubYear": 2001, "type": "misc", "citeKey": "2001"}],
        ),
        ([{"page": "1"}], ("pub1.pages", "2-3"), [{"page": "2-3"}]),
        (
            [{"author": "A, B.; C, D."}],
            ("pub1.author", "A, B.; C, D."),
            [{"author": [{"name": "A, B."}, {"name": "C, D."}]}],
        ),
        (
            [{"identifier": [{"type": "doi", "id": "10.1234/a", "url": "old"}]}],
            ("pub1.doi", "10.1234/b"),
            [{"identifier": [{"type": "doi", "id": "10.1234/b", "url": "https://doi.org/10.1234/b"}]}],
        ),
        (
            [{"title": "T", "doi": "10.1234/a", "identifier": [{"type": "doi", "id": "10.1234/a"}]}],
            ("pub1.doi", ""),
            [{"title": "T"}],
        ),
        (None, ("pub1.title", "T"), [{"title": "T", "type": "misc", "citeKey": "t"}]),
        (
            {"title": "T"},
            ("pub2.title", "U"),
            [{"title": "T"}, {"title": "U", "type": "misc", "citeKey": "u"}],
        ),
        (PAPERS, ("pub2", ""), [PAPERS[0], PAPERS[2]]),
        (PAPERS, ("pub3", "1"), [PAPERS[2], PAPERS[0], PAPERS[1]]),
        (PAPERS[:1], ("pub1", ""), []),
        (
            PAPERS,
            ("pub2", "@book{k, title={second}, year=2002}"),
            [PAPERS[0], {"title": "second", "citeKey": "b", "year": 2002, "type": "book"}, PAPERS[2]],
        ),
        (
            PAPERS,
            ("pub2", "@book{k, title={Another}}"),
            [PAPERS[0], {"title": "Another", "citeKey": "another", "type": "book"}, PAPERS[2]],
        ),
    ],
)
def test_publications(saved, before, edit, after):
    metadata = saved(edit, pub=before)
    assert repr(metadata["pub"]) == repr(after)
    assert [*metadata["changelog"][0]["changes"]] == ["Publication metadata"]


def test_the_changelog_keeps_all_that_a_removed_publication_said(saved):
    assert saved(("pub2", ""), pub=PAPERS)["changelog"][0]["changes"]["Publication metadata"] == [
        ["pub2_title: 'Second' has been replaced by ''"],
        ["pub2_citeKey: 'b' has been replaced by ''"],
    ]


def point(*coordinates, **rest):
    return {"geometry": {"type": "Point", "coordinates": [*coordinates]}, **rest}


@pytest.mark.parametrize(
    ("before", "edits", "after"),
    [
        (point(1, 2, 3), [("geo.latitude", "-27,85")], point(1, -27.85, 3)),
        (point(1, 2, "NA"), [("geo.longitude", "70°30'W")], point(-70.5, 2, "NA")),
        (point(1, 2), [("geo.elevation", "-6 m")], point(1, 2, -6)),
        (point(1, 2, 3), [("geo.elevation", "")], point(1, 2)),
        (point(1, 2, latitude=2), [("geo.latitude", "5")], point(1, 5, latitude=5)),
        (point("1", "2"), [("geo.latitude", "2")], point("1", 2)),
        (None, [("geo.latitude", "5")], point(latitude=5)),
        (None, [("geo.latitude", "5"), ("geo.longitude", "0")], point(0, 5, latitude=5)),
        (
            point(1, 2, properties={"ocean": "x"}),
            [("geo.siteName", "A")],
            point(1, 2, properties={"ocean": "x", "siteName": "A"}),
        ),
        (point(1, 2, siteName="a"), [("geo.siteName", "A")], point(1, 2, siteName="A")),
    ],
)
def test_the_site(saved, before, edits, after):
    assert saved(*edits, geo=before)["geo"] == after


def test_a_site_given_in_one_go_is_only_a_point(tmp_path):
    lipd = paleoannot.open(path := make_lipd(tmp_path / "a.lpd", geo=None))
    for name, value in (("geo.elevation", 9), ("geo.latitude", 5.5), ("geo.longitude", 0)):
        lipd.edit(name, value)
    assert {c.key: c.kind for c in lipd.changes() if c.address} == dict.fromkeys(
        ("geo_longitude", "geo_latitude", "geo_elevation"), "choice"
    )
    lipd.save()
    assert metadata_of(path)["geo"] == point(0, 5.5, 9)


def test_a_key_is_spelled_as_the_files_other_columns_spell_it(saved):
    metadata = saved(
        ("measurementInstrument", "ICP", "1.1.2"),
        ("calibration.reference", "A paper", "1.1.2"),
        ("contributor", "New"),
        columns=[YEAR | {"instrument": "none"}, YEAR | {"calibration": {"calibrationDOI": "x"}}],
        contributorName="Old",
    )
    column = metadata["columns"][1]
    assert (column["instrument"], column["calibration"]) == ("ICP", {"calibrationDOI": "A paper"})
    assert (metadata["contributorName"], "dataContributor" in metadata) == ("New", False)


@pytest.mark.parametrize(
    ("edit", "content", "reason"),
    [
        (("geo.latitude", "95"), {}, "between -90 and 90"),
        (("geo.latitude", ""), {}, "cannot be cleared"),
        (("geo.latitude", "5"), {"geo": point([[1, 2], [3, 4]])}, "only a point"),
        (("geo.siteName", "A"), {"geo": "Red Sea"}, "damaged"),
        (("pub3.title", "T"), {}, "no publication 2"),
        (("pub2", ""), {}, "no publication 2"),
        (("pub1", "2"), {}, "cannot be moved"),
        (("archiveType", "not known"), {}, "cannot be cleared"),
        (("inferredFrom", "1.1.3", "1.1.3"), {}, "from itself"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, edit, content, reason):
    before = (path := make_lipd(tmp_path / "a.lpd", **content)).read_bytes()
    result = run(path, *edit)
    assert (result.exit_code, path.read_bytes()) == (1, before)
    assert str(path) in result.stderr and reason in result.stderr


def test_none_applies_is_remembered_and_no_reader_takes_it_for_a_value(saved, tmp_path):
    edits = [("proxy", "none applies"), ("interpretation.variable", "None applies"), ("units", "not known")]
    column = saved(*((*edit, "1.1.2") for edit in edits))["columns"][1]
    assert (column["notApplicable"], column["notKnown"]) == ("proxy, interpretation.variable", "units")
    assert not {"proxy", "units", "interpretation"} & column.keys()
    load_with_pylipd(path := tmp_path / "a.lpd")
    assert paleoannot.open(path).columns[1].answer("proxy") == "none applies"
    run(path, "interpretation.variable", "temperature", "1.1.2")
    run(path, "units", "", "1.1.2")
    assert (columns_of(path)[1]["notApplicable"], columns_of(path)[1].get("notKnown")) == ("proxy", None)


@pytest.mark.parametrize("earlier", [{}, {"unitsOriginal": "per mille"}])
def test_r_cannot_find_a_cleared_value_by_a_partial_name(saved, earlier):
    column = saved(("units", "", "1.1.2"), columns=[YEAR, YEAR | {"units": "permil"} | earlier])["columns"][1]
    assert not [key for key in column if key.startswith("units")]
    assert {"permil", *earlier.values()} == {
        value for key, value in column.items() if key.startswith("former")
    }


@pytest.mark.parametrize(
    ("variable", "scope"),
    [("temperature", "climate"), ("seawaterIsotope", "isotope"), ("fire", "environment"), ("my own", None)],
)
def test_a_new_interpretation_gets_its_scope(saved, variable, scope):
    column = saved(("interpretation.variable", variable, "1.1.2"))["columns"][1]
    assert column["interpretation"][0].get("scope") == scope


@pytest.mark.parametrize(("given", "written"), [("positive", "positive"), ("+1", "positive")])
@pytest.mark.parametrize("number", [-1, "-1", -1.0])
def test_pylipd_reads_a_direction_beside_a_numeric_one(saved, tmp_path, number, given, written):
    first = {"variableName": "a", "interpretation": [{"variable": "temperature", "direction": number}]}
    second = {"variableName": "b", "interpretation": [{"variable": "temperature"}]}
    saved(("interpretation.direction", given, "1.1.2"), columns=[first, second])
    graph = load_with_pylipd(tmp_path / "a.lpd").graph
    read = {
        str(value) for _, key, value in graph.triples((None, None, None)) if key.lower().endswith("direction")
    }
    assert read == {"negative", written}


@pytest.mark.parametrize(
    ("link", "rename", "after"),
    [
        ("Mg_Ca", ("Mg/Ca", "1.1.2"), "Mg/Ca"),
        (["Mg_Ca", "other"], ("Mg/Ca", "1.1.2"), ["Mg/Ca", "other"]),
        (
            {"variableName": "Mg_Ca", "units": "x"},
            ("Mg/Ca", "1.1.2"),
            {"variableName": "Mg/Ca", "units": "x"},
        ),
        ("a.paleo1-2", ("Mg/Ca", "1.1.2"), "a.paleo1-2"),
        ("Mg_Ca", ("Mg_Ca", "1.1.1"), "a.paleo1-2"),
        ("Mg_Ca", ("other", "1.1.2"), "a.paleo1-2"),
    ],
)
def test_a_link_goes_on_finding_its_source_through_a_rename(saved, link, rename, after):
    columns = [
        {"variableName": "other"},
        {"variableName": "Mg_Ca"},
        {"variableName": "sst", "inferredFrom": link},
    ]
    assert saved(("variableName", *rename), columns=columns)["columns"][2]["inferredFrom"] == after


def test_a_version_that_was_set_stands_until_the_next_save(saved):
    assert saved(("datasetVersion", "2.0.0"))["datasetVersion"] == "2.0.0"
    assert saved(("datasetVersion", "2.0.0"), ("notes", "x"))["datasetVersion"] == "2.0.1"


def test_a_link_follows_a_new_tsid(saved):
    columns = [{"variableName": "x"}, {"variableName": "sst", "inferredFrom": "a.paleo1-1"}]
    assert saved(("TSid", "new", "1.1.1"), columns=columns)["columns"][1]["inferredFrom"] == "x"


def test_set_and_python_write_links_alike(saved, tmp_path):
    columns = [{"variableName": "d18O"}, {"variableName": "d18O"}, {"variableName": "sst"}]
    lipd = paleoannot.open(make_lipd(tmp_path / "python/a.lpd", columns))
    lipd.edit("inferredFrom", "1.1.2", "1.1.3")
    written = saved(("inferredFrom", "1.1.2", "1.1.3"), columns=columns)["columns"][2]["inferredFrom"]
    assert written == lipd.get("inferredFrom", "1.1.3") == "a.paleo1-2"
