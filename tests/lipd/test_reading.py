import json
import math
import zipfile

import pytest

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import find_files, read
from tests.lipd_files import make_lipd, make_payload, rezip, with_metadata, write_bag


def one_table(*columns, **table):
    return {"paleoData": [{"measurementTable": [{"filename": "t.csv", "columns": list(columns), **table}]}]}


@pytest.mark.parametrize(
    ("folder", "metadata"),
    [
        ("bag/data/", "metadata.jsonld"),
        ("Reef.2000/data/", "Reef.2000.jsonld"),
        ("data/files/", "Reef.jsonld"),
        ("bag\\data\\", "metadata.jsonld"),
        ("./", "METADATA.JSONLD"),
        ("", "Reef.jsonld"),
    ],
)
def test_the_metadata_is_found_wherever_it_lies(tmp_path, folder, metadata):
    with zipfile.ZipFile(tmp_path / "a.lpd", "w") as archive:
        archive.writestr("__MACOSX/bag/data/._metadata.jsonld", b"\0\5\26\7")
        for name, data in make_payload().items():
            archive.writestr(folder + name.replace("metadata.jsonld", metadata), data)
    assert read(tmp_path / "a.lpd").column("1.1.3").numbers() == [25.1, 26.0, 25.5, 24.8]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_metadata_reads_the_same_however_an_editor_saved_it(tmp_path, encoding, line_end):
    text = json.dumps(one_table({"variableName": "Sítio", "units": "‰ °C"}), indent=1, ensure_ascii=False)
    column = read(with_metadata(tmp_path / "a.lpd", text.replace("\n", line_end).encode(encoding))).columns[0]
    assert (column.name, column.get("units")) == ("Sítio", "‰ °C")


def test_lipd_1_0_keys(tmp_path):
    column = {
        "column": 2,
        "parameter": "d18O",
        "climateInterpretation": {"parameter": "T", "parameterDetail": "air", "climateDirection": "negative"},
    }
    metadata = {"LiPDVersion": "1.0", "measurements": [{"filename": "t.csv", "columns": [column]}]}
    found = read(with_metadata(tmp_path / "a.lpd", metadata, t=b"1,-3.5\n")).column("1.1.1")
    fields = (names.NAME, names.VARIABLE, names.DETAIL, names.DIRECTION)
    assert [found.get(field) for field in fields] == ["d18O", "T", "air", "negative"]
    assert found.numbers() == [-3.5]


def test_lipd_1_2_keys_and_inline_chronologies(tmp_path):
    table = {
        "filename": "t.csv",
        "columns": [{"number": "2", "variableName": "x", "ProxyObservationType": ["a", "b"]}],
    }
    inline = {"key": "k", "depth": {"variableName": "depth", "values": [[3], [4.5]]}}
    metadata = {
        "paleoData": [{"paleoMeasurementTable": [table]}],
        "chronData": [{"chronMeasurementTable": inline}],
    }
    dataset = read(with_metadata(tmp_path / "a.lpd", metadata, t=b"1,2\n"))
    assert [(c.id, c.numbers()) for c in dataset.columns] == [("1.1.1", [2]), ("c1.1.1", [3, 4.5])]
    assert dataset.columns[0].get("proxyObservationType") == "a, b"


def test_placeholders_are_not_values(tmp_path):
    matlab = {"_ArrayType_": "double", "_ArraySize_": [0, 0], "_ArrayData_": None}
    raw = {
        "variableName": "x",
        "units": "_NaN_",
        "proxy": matlab,
        "notes": math.nan,
        "interpretation": matlab,
    }
    column = read(with_metadata(tmp_path / "a.lpd", one_table(raw))).columns[0]
    assert [column.get(key) for key in ("units", "proxy", "notes")] == ["", "", ""]
    assert column.interpretations == []


def test_a_damaged_column_keeps_its_position(tmp_path):
    metadata = one_table("oops", {"variableName": "x", "number": 2})
    assert [c.id for c in read(with_metadata(tmp_path / "a.lpd", metadata, t=b"1,2\n")).columns] == ["1.1.2"]


def test_a_shared_tsid_asks_for_a_position(tmp_path):
    dataset = read(make_lipd(tmp_path / "a.lpd", [{"variableName": "x", "TSid": "T"}] * 2))
    with pytest.raises(PaleoannotError, match=r"1\.1\.1, 1\.1\.2 share"):
        dataset.column("T")


def test_an_ensemble_in_a_measurement_table_shows_its_first_member(tmp_path):
    metadata = one_table({"variableName": "age", "number": [1, 2, 3]}, {"variableName": "x", "number": 4})
    dataset = read(with_metadata(tmp_path / "a.lpd", metadata, t=b"1,2,3,4\n5,6,7,8\n"))
    assert [c.numbers() for c in dataset.columns] == [[1, 5], [4, 8]]
    assert set(dataset.tables[0].sheet.runs) == {1, 4}


def test_model_tables_are_never_unpacked(tmp_path, monkeypatch):
    chron = [{"model": [{"ensembleTable": [{"filename": "e.csv"}]}]}]
    path = write_bag(tmp_path / "a.lpd", make_payload(chronData=chron) | {"e.csv": b"1,2\n"})
    opened, open_member = [], zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile, "open", lambda z, info: opened.append(info.filename) or open_member(z, info)
    )
    assert all(column.numbers() for column in read(path).columns)
    assert opened == ["bag/data/metadata.jsonld", "bag/data/sample.paleo1.csv"]


def test_a_missing_csv_leaves_the_metadata_readable(tmp_path):
    dataset = read(rezip(make_lipd(tmp_path / "a.lpd"), {"bag/data/a.paleo1.csv": None}))
    assert dataset.tables[0].problem == "a.paleo1.csv is not in the file"
    assert [(c.name, c.numbers()) for c in dataset.columns] == [("year", []), ("d18o", []), ("sst", [])]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.mkdir(), "cannot be read"),
        (lambda path: path.write_text("<html>"), "not a readable zip"),
        (lambda path: path.write_bytes(make_lipd(path).read_bytes()[:-40]), "not a readable zip"),
        (lambda path: write_bag(path, {"t.csv": b"1"}), "no .jsonld"),
        (lambda path: write_bag(path, {"a.jsonld": b"{}", "b.jsonld": b"{}"}), "several metadata files"),
        (lambda path: with_metadata(path, b'{"a": 1,\n}'), "line . column"),
        (lambda path: with_metadata(path, b"\xff\xfe{"), "not usable JSON"),
        (lambda path: with_metadata(path, []), "not a JSON object"),
        (lambda path: rezip(make_lipd(path), {}, zipfile.ZIP_BZIP2), "unusual compression"),
    ],
)
def test_what_cannot_be_opened_is_named_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "a.lpd")
    with pytest.raises(PaleoannotError, match=rf"a\.lpd: .*{cause}"):
        read(tmp_path / "a.lpd")


def test_folders_are_searched_recursively_and_each_file_found_once(tmp_path):
    wanted = [make_lipd(tmp_path / name) for name in ("a.lpd", "deep/B.LPD")]
    (tmp_path / "._a.lpd").touch()
    assert list(find_files([tmp_path, wanted[0]])) == wanted
