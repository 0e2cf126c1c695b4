import pytest

from paleoannot.columns.roles import applicable_fields
from paleoannot.columns.sources import source_candidates, supported_source
from paleoannot.lipd import read
from paleoannot.locations import vocab_table
from paleoannot.vocabulary import load_vocabulary
from tests.columns.cases import AGE, column
from tests.lipd_files import make_lipd


@pytest.mark.parametrize(
    ("described", "is_proxy"),
    [
        (column("d18O"), True),
        (column("Tmax"), True),
        (column("Quercus_cerris-type"), True),
        (column("age_type"), False),
        (column("temperatureWarm"), True),
        (column("elevation"), False),
        (column("elevation", interpretation=[{"variable": "effectivePrecipitation"}]), True),
        (column("PC2s mode"), True),
        (column("STD", description="standard ring-width chronology"), True),
        (column("STD"), False),
        (column("temp2s"), False),
        (column("SST_95CI"), False),
        (column("nTrees"), False),
        (column("Sample depth", description="number of trees"), False),
        (column("u", description="1 sigma uncertainty of the temperature"), False),
        (column("n", description="Number of samples in each bin"), False),
        (column("d18O", values=["NaN", "NaN"]), False),
        (column("facies", values=["mud", "sand"]), False),
        (AGE, False),
    ],
)
def test_only_a_quantity_has_a_proxy_and_an_interpretation(tmp_path, described, is_proxy):
    fields = applicable_fields(read(make_lipd(tmp_path / "a.lpd", [described, AGE])).columns[0])
    assert ("proxy" in fields) == ("interpretation.variable" in fields) == is_proxy


def test_a_column_of_text_needs_only_a_name(tmp_path):
    dataset = read(make_lipd(tmp_path / "a.lpd", [column("section", values="ABC"), AGE]))
    assert applicable_fields(dataset.columns[0]) == ["variableName"]


MEASURED = [column("Mg/Ca"), column("Mg/Ca_error"), column("Uk37"), column("d18O"), column("d18O")]


@pytest.mark.parametrize(
    ("described", "source"),
    [
        (column("temperature"), None),
        (column("temperature", proxy="Mg/Ca"), "Mg/Ca"),
        (column("temperature", proxy="alkenone"), "Uk37"),
        (column("sst - mg/ca"), "Mg/Ca"),
        (column("temperature", calibration={"equation": "T = (Uk37 - 0.044) / 0.033"}), "Uk37"),
        (column("temperature", description="mean of Mg/Ca and Uk37 estimates"), None),
        (column("temperature", description="independent of Mg/Ca"), None),
        (column("temperature", proxy="d18O"), None),
        (column("temperature", proxy="pollen", description="compared with Mg/Ca"), None),
        (column("temperature error", proxy="Mg/Ca"), None),
    ],
)
def test_a_source_is_named_only_where_the_file_points_to_one(tmp_path, described, source):
    found = supported_source(read(make_lipd(tmp_path / "a.lpd", [described, *MEASURED])).columns[0])
    assert (found and found.name) == source


def test_reconstructions_and_errors_are_no_sources(tmp_path):
    columns = [column(name, proxy="pollen") for name in ("temperature", "precipitation", "MTWM", "T_err")]
    dataset = read(make_lipd(tmp_path / "a.lpd", [*columns, AGE]))
    assert source_candidates(dataset.columns[0]) == []
    assert [supported_source(each) for each in dataset.columns] == [None] * 5


def test_the_tables_name_only_terms():
    quantities, roles, groups = (
        vocab_table("quantities")["quantity"],
        vocab_table("roles"),
        vocab_table("quantities")["groups"],
    )

    def listed(*keys):
        return {
            each
            for entry in quantities
            for key in keys
            for name in entry.get(key, ())
            for each in groups.get(name, [name])
        }

    by_field = {
        "variableName": listed("terms")
        | {
            *roles["terms"]["if_interpreted"],
            *roles["terms"]["reconstructed"],
            *vocab_table("respelling")["incidental"],
        },
        "proxy": listed("proxies") | roles["measured_as"].keys(),
        "units": listed("usual", "not_in", "sizes"),
        "archiveType": listed("archives", "ambiguous_in") | vocab_table("archives").keys(),
    }
    unknown = {
        term
        for field, terms in by_field.items()
        for term in terms
        if not any(load_vocabulary().is_term(field, term, chronology=each) for each in (False, True))
    }
    assert unknown == {"any", "any element", "any element ratio"}
