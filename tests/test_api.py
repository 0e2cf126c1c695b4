import pytest

import paleoannot
from tests.lipd_files import columns_of, make_lipd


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


def test_classify():
    text = "Inflation, interest rates and unemployment in a model of monetary policy for small open economies"
    assert paleoannot.classify(text).fields[0] == "Economics"
