import numpy
import pandas
import pytest

import paleoannot
from tests.lipd_files import columns_of, make_lipd, metadata_of, validate_bag


def test_open_suggest_edit_save(tmp_path):
    path = make_lipd(tmp_path / "a.lpd")
    file = paleoannot.open(str(path))
    best = file.suggest("variableName", "1.1.2")[0]
    file.edit("variableName", best.term, file.columns[1])
    assert [(c.key, c.new) for c in file.changes()] == [
        ("variableName", "d18O"),
        ("variableNameOriginal", "d18o"),
    ]
    file.save()
    file.edit("proxy", "d18O", "1.1.2")
    file.save(tmp_path / "copy.lpd")
    assert (columns_of(path)[1]["variableName"], columns_of(path)[1].get("proxy")) == ("d18O", None)
    assert columns_of(tmp_path / "copy.lpd")[1]["proxy"] == "d18O"


def test_only_public_fields_can_be_edited(tmp_path):
    with pytest.raises(paleoannot.PaleoannotError, match="no field number"):
        paleoannot.open(make_lipd(tmp_path / "a.lpd")).edit("number", "7", "1.1.1")


def test_a_column_of_another_file_is_refused_and_one_from_before_a_save_is_not(tmp_path):
    one, other = (paleoannot.open(make_lipd(tmp_path / name)) for name in ("a.lpd", "b.lpd"))
    with pytest.raises(paleoannot.PaleoannotError, match=r"belongs to .*b\.lpd"):
        one.edit("units", "m", other.columns[0])
    for column in one.columns:
        one.edit("notes", "seen", column)
        one.save()
    assert [column["notes"] for column in columns_of(tmp_path / "a.lpd")] == ["seen"] * 3


@pytest.mark.parametrize("gap", [None, float("nan"), numpy.float64("nan"), pandas.NA])
def test_a_gap_is_refused_and_clears_nothing(tmp_path, gap):
    file = paleoannot.open(make_lipd(tmp_path / "a.lpd"))
    with pytest.raises(paleoannot.PaleoannotError, match="to clear it"):
        file.edit("units", gap, "1.1.1")
    file.edit("pub1.year", numpy.int64(2001))
    assert [(change.key, change.new) for change in file.changes()] == [("pub1_year", "2001")]


def test_save_takes_a_folder_or_a_home_path_and_replaces_no_other_data_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    file, other = paleoannot.open(make_lipd(tmp_path / "a.lpd")), make_lipd(tmp_path / "b.lpd")
    assert file.save("out/").path.resolve() == (tmp_path / "out/a.lpd").resolve()
    assert file.save("~/x.lpd").path == tmp_path / "home/x.lpd"
    with pytest.raises(paleoannot.PaleoannotError, match="not replaced"):
        file.save(other)
    assert metadata_of(other)["dataSetName"] == "b"
    assert metadata_of(file.save(other, force=True).path)["dataSetName"] == "a"


def test_a_new_file_from_a_data_frame_with_its_dates_added(tmp_path):
    frame = pandas.DataFrame({"Depth (cm)": [1, 2, 3], "d18O": [-3.1, None, -2.9]})
    with pytest.warns(UserWarning, match="still missing"):
        file = paleoannot.new(frame, tmp_path / "new.lpd", {"archiveType": "Coral", "geo.latitude": 5})
    file.add_table(pandas.DataFrame({"depth": [1, 3], "age14C": [100, 900]}), chronology=True)
    file.save()
    validate_bag(file.dataset.path)
    assert (file.get("units", "1.1.1"), file.columns[1].numbers()[::2]) == ("cm", [-3.1, -2.9])
    assert (file.columns[-1].id, file.columns[-1].numbers()) == ("c1.1.2", [100, 900])


def test_classify_gives_every_field_a_probability():
    text = "Inflation, interest rates and unemployment in a model of monetary policy for small open economies"
    assert len(paleoannot.classify(text).probabilities) == 20


def test_a_revised_frame_updates_the_file_and_a_gone_column_is_asked_about(tmp_path):
    frame = pandas.DataFrame({"Age (yr BP)": [100, 200], "d18O (permil)": [-3.1, -3.4], "Sr/Ca": [9.1, 9.2]})
    site = {"archiveType": "Coral", "geo.siteName": "Reef", "geo.latitude": 27.9, "geo.longitude": 34.3}
    file = paleoannot.new(frame, tmp_path / "a.lpd", site)
    tsids = [column.tsid for column in file.columns]
    frame.loc[2] = [300, -2.9, 9.3]
    with pytest.raises(paleoannot.PaleoannotError, match=r"not updated: .*Sr/Ca.*give answers="):
        file.update(frame.drop(columns="Sr/Ca"))
    file.update(frame)
    file.remove(column=tsids[2])
    file.save()
    assert {each.tsid: each.numbers() for each in file.columns} == {
        tsids[0]: [100, 200, 300],
        tsids[1]: [-3.1, -3.4, -2.9],
    }


def test_a_folder_is_asked_about_standardized_compared_merged_and_reported(tmp_path):
    mine, theirs = tmp_path / "mine", tmp_path / "theirs"
    make_lipd(mine / "a.lpd")
    other = paleoannot.open(make_lipd(theirs / "a.lpd"))
    other.edit("description", "from a colleague", "1.1.2")
    other.edit("geo.siteName", "Lagoon")
    other.save()
    assert {each["new"] for each in paleoannot.diff(mine, theirs)} == {"from a colleague", "Lagoon"}
    assert [each["field"] for each in paleoannot.merge(mine, theirs)] == ["geo.siteName"]
    assert columns_of(mine / "a.lpd")[1]["description"] == "from a colleague"
    before = len(paleoannot.todo(mine))
    assert [saved.path for saved in paleoannot.standardize(mine, sure=True)] == [mine / "a.lpd"]
    assert len(paleoannot.todo([mine])) < before
    assert [row.column.id for row in paleoannot.open(mine).where("name:d18O")] == ["1.1.2"]
    paleoannot.report(mine, tmp_path / "page.html")
    assert "Reef" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_comparing_with_a_file_that_cannot_be_read_is_an_error_and_not_no_difference(tmp_path):
    (tmp_path / "empty.lpd").touch()
    with pytest.raises(paleoannot.PaleoannotError, match="empty"):
        paleoannot.diff(make_lipd(tmp_path / "a.lpd"), tmp_path / "empty.lpd")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_empty_age_gives_up_the_name_that_lipdr_checks_until_it_has_values(tmp_path):
    (source := tmp_path / "a.csv").write_text("depth,age,d18O\n1,NaN,-3.1\n2,NaN,-3.2\n3,NaN,-3.4\n")
    lipd = paleoannot.new(source, tmp_path / "a.lpd", {"archiveType": "Coral"})
    lipd.standardize(sure=True)
    lipd.save()
    assert lipd.columns[1].name == "age (empty)"
    source.write_text("depth,age,d18O\n1,10,-3.1\n2,20,-3.2\n3,30,-3.4\n")
    lipd.update(source)
    lipd.save()
    assert (lipd.columns[1].name, list(lipd.columns[1].numbers())) == ("age", [10, 20, 30])
