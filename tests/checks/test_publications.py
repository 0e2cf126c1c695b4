import pytest

from paleoannot.checks import check_dataset, completeness
from paleoannot.checks.rules import RULES
from paleoannot.editing.draft import Draft
from paleoannot.lipd import read
from tests.checks.running import lines_of, run, run_cli
from tests.lipd_files import CORAL_COLUMNS, make_lipd, make_payload, metadata_of, validate_bag, write_bag

CITED = {"title": "T", "author": [{"name": "A"}], "year": 2000, "journal": "J"}


def mended(tmp_path, **keys):
    run(path := make_lipd(tmp_path / "a.lpd", pub=[CITED | keys]), "--mend")
    validate_bag(path)
    return metadata_of(path)["pub"][0], [line["rule"] for line in lines_of(path, "--rule", "structure")]


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Cobb, Kim M.;Charles, C.", ["Cobb, Kim M.", "Charles, C."]),
        ("Wang, Z. , Liu, W.", ["Wang, Z.", "Liu, W."]),
        ("Bunn, A.G. AND Urban, D.L.", ["Bunn, A.G.", "Urban, D.L."]),
        ("Cole, J. E., Thompson, D. M. and Tudhope, A.", ["Cole, J. E.", "Thompson, D. M.", "Tudhope, A."]),
        ('list("Johnson, Thomas C. and McCave, I. N.")', ["Johnson, Thomas C.", "McCave, I. N."]),
        ("PAGES 2k Consortium", ["PAGES 2k Consortium"]),
        ({"name": "Sano M."}, ["Sano M."]),
        ([{"name": ["Cobb, K.", "Charles, C."]}], ["Cobb, K.", "Charles, C."]),
        ({"name": ["Cobb, K."]}, ["Cobb, K."]),
        ([["Cobb, K."], [{"name": {"name": "Charles, C."}}]], ["Cobb, K.", "Charles, C."]),
        (["Cobb, K.", "Charles, C."], ["Cobb, K.", "Charles, C."]),
    ],
)
def test_authors_become_a_list(tmp_path, written, names):
    assert mended(tmp_path, author=written) == (CITED | {"author": [{"name": name} for name in names]}, [])


@pytest.mark.parametrize(
    "written",
    [
        "Tierney, Jessica,Abram, Nerilie,Evans",
        "Department of Earth and Ocean Sciences",
        {"name": "A", "orcid": "1"},
    ],
)
def test_authors_that_need_a_person_are_left_as_they_are(tmp_path, written):
    assert mended(tmp_path, author=written) == (CITED | {"author": written}, ["structure.author-list"])


@pytest.mark.parametrize(
    ("written", "saved"),
    [
        ("https://doi.org/10.1029/2000GL012243", "10.1029/2000GL012243"),
        ("10.1016/j.x.2020.1?via=ihub", "10.1016/j.x.2020.1"),
        ("10.1130/0091(2002)030%3C0443:A%3E2.0.CO;2", "10.1130/0091(2002)030<0443:A>2.0.CO;2"),
        ("10.1029%2F2000GL012243", "10.1029/2000GL012243"),
        ("doi:10.1029/2000GL012243", "10.1029/2000GL012243"),
        ("10.1130/0091-7613(2002)030<0443:A>2.0.CO;2", "10.1130/0091-7613(2002)030<0443:A>2.0.CO;2"),
        ("10.1038/nature01779,10.1029/2001GL012918", None),
        ("No publication", None),
    ],
)
def test_a_doi_is_made_bare_and_anything_else_is_left(tmp_path, written, saved):
    assert mended(tmp_path, DOI=written) == (
        CITED | {"DOI": saved or written},
        [] if saved else ["structure.doi"],
    )


@pytest.mark.parametrize(
    ("tables", "interpretations", "version"),
    [
        ("measurementTable", "interpretation", 1.3),
        ("paleoMeasurementTable", "climateInterpretation", 1.2),
        ("measurementTable", "climateInterpretation", None),
    ],
)
def test_a_missing_version_is_written_only_where_the_keys_tell_it(tmp_path, tables, interpretations, version):
    payload = make_payload(
        "a", [each | {interpretations: [{"variable": "T"}]} for each in CORAL_COLUMNS], lipdVersion=None
    )
    payload["metadata.jsonld"] = payload["metadata.jsonld"].replace(b"measurementTable", tables.encode())
    run(path := write_bag(tmp_path / "a.lpd", payload), "--mend")
    assert metadata_of(path).get("lipdVersion") == version


def test_each_finding_leads_to_a_field_that_set_takes_and_that_mends_it(tmp_path):
    lacking = dict.fromkeys(("archiveType", "dataSetName", "createdBy", "geo"))
    path = make_lipd(tmp_path / "a.lpd", pub=[CITED, {"title": "T", "doi": "none"}], **lacking)
    answers = {"archiveType": "Coral", "geo.latitude": "27.9", "geo.longitude": "34.3", "pub2.year": "2001"}
    answers |= {"pub2.doi": "10.1029/x", "pub2.journal": "none applies"}
    visited = []
    while found := [each for each in check_dataset(read(path)) if each.rule.startswith("structure.")]:
        name = found[0].address.name
        assert "metadata" not in found[0].message and name not in visited
        visited.append(name)
        run_cli("set", name, answers.get(name, "Text"), path)
    assert set(visited) == {*answers, "dataSetName", "createdBy", "pub2.author"}


def test_a_publication_can_be_filled_in_from_its_citation(tmp_path):
    paper = {"citation": "Aa, B., 2003. A bog and its history. Boreas 42, 71-76.", "year": 2004}
    draft = Draft(read(make_lipd(tmp_path / "a.lpd", pub=[paper])))
    [finding] = (each for each in check_dataset(draft.dataset) if each.rule == "structure.publication")
    draft.reset(finding.offers[0].edits)
    assert [draft.dataset.get(f"pub.{key}") for key in ("author", "year", "journal")] == [
        "Aa, B.",
        "2004",
        "Boreas",
    ]


def test_every_rule_is_in_the_manual(pytestconfig):
    import paleoannot.checks.folder  # noqa: F401

    manual = (pytestconfig.rootpath / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [id for id in RULES if f"`{id}`" not in manual and f"`{id.partition('.')[2]}`" not in manual] == []


def test_completeness_counts_a_publication_and_no_answered_gap(tmp_path):
    columns = [
        {"variableType": "time", "variableName": "year", "units": "yr AD"},
        {"variableType": "measured", "variableName": "d18O", "units": "permil", "proxy": "d18O"},
    ]
    path = make_lipd(tmp_path / "a.lpd", columns, pub=[{"pubYear": 0}])
    assert completeness(read(path)) == (8, 13)
    run_cli("set", "interpretation.variable", "none applies", "--column", "1.1.2", path)
    assert completeness(read(path)) == (8, 9)
    run_cli("set", "pub1.doi", "10.1029/x", path)
    assert completeness(read(path)) == (9, 9)


def test_nested_names_are_an_error_until_mended_and_then_pylipd_loads_the_file(tmp_path):
    nested = [{"name": ["Aa, B.", "Cc, D."]}]
    root = {
        "pub": [CITED | {"author": nested}],
        "investigators": nested,
        "funding": [{"investigator": nested}],
    }
    path = make_lipd(tmp_path / "a.lpd", **root)
    assert [line["severity"] for line in lines_of(path, "--rule", "nested-names")] == ["error"] * 3
    assert run(path, "--mend", "--read-back").exit_code == 0
    assert read(path).get("investigators") == "Aa, B.; Cc, D."
