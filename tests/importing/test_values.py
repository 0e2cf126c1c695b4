"""No value changes without a word."""

from datetime import date, datetime

import pandas
import pytest

from paleoannot.columns.profile import profile_of
from paleoannot.importing.unattended import Options, new_from_python
from paleoannot.lipd import read
from tests.importing.sources import imported, said, tables_of, text_file, workbook


def column_of(tmp_path, cells, first=None, separator="\t", **options):
    rows = zip(first or map(str, range(len(cells))), cells, strict=True)
    text = "".join(separator.join(row) + "\n" for row in [("depth", "x"), *rows])
    dataset, written = imported(text_file(tmp_path, text), **options)
    return dataset.columns[1].cells(), written


@pytest.mark.parametrize(
    "cells",
    [
        ["0.10", "1e-06", "007", "-0.0", "0.1234567890123456789"],
        ["-1000", "-999", "-998"],  # Years.
        ["-99.9", "-80.5", "-120.25"],  # δD.
        ["14E999", "14E998", "14E001"],  # The codes of samples.
    ],
)
def test_values_stay_as_written(tmp_path, cells):
    found, written = column_of(tmp_path, cells)
    assert (found, said(written)) == (cells, "")


@pytest.mark.parametrize(
    ("cells", "expected", "words"),
    [
        (["1.5", "<0.1", "2"], ["1.5", "<0.1", "2"], "B3: text among numbers, such as '<0.1', is kept"),
        (["1.5", "-999", "2"], ["1.5", "NaN", "2"], "B3: -999 is written as missing"),
        (["1.5", "#DIV/0!", "NA", ""], ["1.5", "NaN", "NaN", "NaN"], "B3: the spreadsheet's error #DIV/0!"),
        (["1.5", "-", "2"], ["1.5", "NaN", "2"], "B3: '-' is written as missing"),
        (
            ["12,25", "-1,5", "1,250"],
            ["12.25", "-1.5", "1.250"],
            "B2: 12,25 is read as having a decimal comma",
        ),
        (["1,250.5", "2,500"], ["1250.5", "2500"], "a comma between thousands"),
        (["−1.5", "1 250", "０．５"], ["-1.5", "1250", "0.5"], "plain notation"),
        (["12%", "NA", "7.5 %"], ["12", "NaN", "7.5"], "B2: the units in cells such as 12%"),
        (["12 cm", "7 mm"], ["12 cm", "7 mm"], "are kept as text"),
    ],
)
def test_each_change_is_named_with_its_cell(tmp_path, cells, expected, words):
    found, written = column_of(tmp_path, cells)
    assert found == expected
    assert words in said(written) and written.is_whole
    assert words in str(read(written.path).metadata["changelog"]).replace("\\'", "'")


@pytest.mark.parametrize(
    ("comma", "expected"),
    [("", ["1,250", "2,500"]), ("decimal", ["1.250", "2.500"]), ("thousands", ["1250", "2500"])],
)
def test_an_ambiguous_comma_is_not_guessed(tmp_path, comma, expected):
    found, written = column_of(tmp_path, ["1,250", "2,500"], comma=comma)
    assert (found, written.is_whole) == (expected, bool(comma))


@pytest.mark.parametrize(("answer", "expected"), [("", "9999"), ("value", "9999"), ("missing", "NaN")])
def test_a_doubtful_code_is_asked_about(tmp_path, answer, expected):
    found, written = column_of(
        tmp_path, ["5", "9999", "700"], answers={"code:9999": answer} if answer else {}
    )
    assert (found[1], written.is_whole) == (expected, bool(answer)) and "B3: 9999" in said(written)


@pytest.mark.parametrize(
    ("heading", "cells", "answer", "expected"),
    [
        ("Sr/Ca", ["9.125", "9.250"], "", None),
        ("Sr/Ca", ["9.125", "9.250"], "decimal", ["9.125", "9.250"]),
        ("x", ["9.125", "9.250"], "thousands", ["9125", "9250"]),
        ("Sr/Ca", ["9.125", "9.25"], "", ["9.125", "9.25"]),
        ("Age (yr BP)", ["1.250", "2.500"], "", ["1250", "2500"]),
        ("x", ["950", "2.500"], "", ["950", "2500"]),
        ("Age (ka BP)", ["1.250", "2.500"], "", None),
    ],
)
def test_a_point_beside_decimal_commas_is_not_guessed(tmp_path, heading, cells, answer, expected):
    source = text_file(tmp_path, f"d18O;{heading}\n-3,1;{cells[0]}\n-3,4;{cells[1]}\n")
    dataset, written = imported(source, answers={"point": answer} if answer else {})
    assert (dataset.columns[1].cells(), written.is_whole) == (expected or cells, bool(expected))
    assert expected or "B2: the point in" in said(written)


@pytest.mark.parametrize(
    ("dates", "answers", "years"),
    [
        (["1990-01-01", "1990-07-02", "1992-12-31"], {}, ["1990.0014", "1990.5", "1992.9986"]),
        (["01/01/1990", "02/07/1990", "31/12/1992"], {}, ["1990.0014", "1990.5", "1992.9986"]),
        (["01/01/1990", "07/02/1990"], {"order": "month-first"}, ["1990.0014", "1990.5"]),
        (["01/01/1990", "07/02/1990"], {}, None),
        (["1 Jan 1990", "July 1990"], {}, ["1990.0014", "1990.5356"]),
    ],
)
def test_calendar_dates_give_a_time_axis(tmp_path, dates, answers, years):
    source = text_file(tmp_path, "Date,Sr/Ca\n" + "".join(f"{date},9.1\n" for date in dates))
    dataset, written = imported(source, answers=answers)
    (table,) = tables_of(dataset)
    assert (table.get("year"), written.is_whole) == (years, bool(years))
    assert table["Date"] == [date.replace("-", "/") for date in dates]  # lipdR refuses dashes.


def test_dates_of_analysis_are_no_time_axis(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "Date Analyzed,x\n2001-05-06,1\nlost,2\n2001-05-07,3\n"))
    assert tables_of(dataset) == [{"Date Analyzed": ["2001-05-06", "lost", "2001-05-07"], "x": [*"123"]}]


@pytest.mark.parametrize(
    ("heading", "names"),
    [("14C age ± 1σ (yr BP)", ["14C age", "14C age ± 1σ"]), ("Age (yr BP)", ["Age", "Age uncertainty"])],
)
def test_an_error_in_the_same_cell_gets_a_column(tmp_path, heading, names):
    dataset, _ = imported(text_file(tmp_path, f"Depth,{heading}\n1,1200 ± 30\n2,1850+/-45\n3,2000\n"))
    assert [(c.name, c.get("units"), c.cells()) for c in dataset.columns[1:]] == [
        (names[0], "yr BP", ["1200", "1850", "2000"]),
        (names[1], "yr BP", ["30", "45", "NaN"]),
    ]
    assert profile_of(dataset.columns[2]).error_of == 1


def test_ranges_of_depth_give_tops_and_bottoms(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "Depth (cm),x\n0-1,5\n1–2.5,6\n3,7\n"))
    assert [(c.name, c.get("units"), c.cells()) for c in dataset.columns[1:3]] == [
        ("depthTop", "cm", ["0", "1", "3"]),
        ("depthBottom", "cm", ["1", "2.5", "3"]),
    ]


@pytest.mark.parametrize("mark", ["¹", "ᵃ", "*", " **", "†"])
def test_a_footnote_mark_is_told_and_is_no_digit(tmp_path, mark):
    dataset, written = imported(text_file(tmp_path, f"Depth,Age\n1,900\n2,2450{mark}\n3,3000\n"))
    assert dataset.columns[1].cells() == ["900", "2450", "3000"] and "B3" in said(written)
    assert dataset.columns[1].get("notes") == f"At Depth 2: the value has the mark {mark.strip()}"


@pytest.mark.parametrize(
    ("lines", "datum"),
    [
        ('"Age (yr BP, present = 2000)",x', "2000"),
        ("Age (years before 2010),x", "2010"),
        ("Ages are in years before 2005\nAge (yr),x", "2005"),
        ("# age: years before present (present = 1989)\nage,x", "1989"),
        ("Ages are in years before 2005\nYear (CE),x", ""),
    ],
)
def test_a_zero_year_is_kept(tmp_path, lines, datum):
    dataset, _ = imported(text_file(tmp_path, f"{lines}\n10,5\n1000,6\n"))
    assert dataset.columns[0].get("datum") == datum


@pytest.mark.parametrize(("answers", "expected"), [({}, "(3.1)"), ({"sign": "negative"}, "-3.1")])
def test_a_number_in_brackets_is_asked_about(tmp_path, answers, expected):
    found, written = column_of(tmp_path, ["1.5", "(3.1)"], answers=answers)
    assert (found[1], written.is_whole) == (expected, bool(answers))


def test_words_for_missing_stay_in_a_column_of_words(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "region,age\nNA,1\nEU,2\nAS,3\n"))
    assert dataset.columns[0].cells() == ["NA", "EU", "AS"]


def test_a_comma_inside_a_value_is_a_problem(tmp_path):
    _, written = imported(text_file(tmp_path, "depth,SST\n1,20,5\n2,21,5\n"))
    assert not written.is_whole and "C2: this row has more cells than the header" in said(written)


def test_a_workbook_keeps_dates_digits_and_merged_labels(tmp_path):
    rows = [
        [None, None, "G. ruber", None],
        ["core", "day", "d18O", "Mg/Ca"],
        [None, None, "‰", "mmol/mol"],
        ["A", date(2020, 1, 31), 0.1 + 0.2, 4],
        [None, datetime(2020, 2, 1, 12, 30), 1.0011e-06, 5],
    ]
    dataset, _ = imported(workbook(tmp_path, {"Data": rows}, merged=["C1:D1", "A4:A5"]))
    assert tables_of(dataset) == [
        {
            "core": ["A", "A"],
            "day": ["2020/01/31", "2020/02/01 12:30:00"],
            "year": ["2020.0833", "2020.0861225"],
            "d18O": ["0.3", "1.0011e-06"],
            "Mg/Ca": ["4", "5"],
        }
    ]
    assert (dataset.columns[4].header, dataset.columns[4].get("units")) == (
        "G. ruber Mg/Ca",
        "mmol/mol",
    )


def test_a_formula_that_was_never_worked_out_is_a_problem(tmp_path):
    _, written = imported(workbook(tmp_path, {"Data": [["age", "x"], [1, 2], [2, "=B2*2"]]}))
    assert not written.is_whole and "Data!B3: the formula =B2*2 has no saved value" in said(written)


def test_totals_are_left_out_and_named(tmp_path):
    dataset, written = imported(text_file(tmp_path, "id,age,x\na,1,2\nb,2,3\nc,3,4\nMean,2,3\n"))
    assert dataset.columns[1].cells() == ["1", "2", "3"]
    assert "B5:C5: these totals or averages are left out" in said(written) and written.is_whole


def test_scale_and_zero_year_survive(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "Age (ka),Age [yr b2k],time_Ma\n1,2,3\n2,3,4\n"))
    assert [(c.name, c.get("units"), c.header) for c in dataset.columns] == [
        ("Age", "ka", "Age (ka)"),
        ("Age", "yr b2k", "Age [yr b2k]"),
        ("time_Ma", "Ma", "time_Ma"),
    ]


def test_lipdr_gets_two_columns_and_no_text_under_age(tmp_path):
    dataset, _ = imported(text_file(tmp_path, "age\n1\n2\nmodern\n4\n"))
    assert tables_of(dataset) == [{"age (text)": ["1", "2", "modern", "4"], "row": ["2", "3", "4", "5"]}]
    assert dataset.columns[0].header == "age"


def test_a_data_frame(tmp_path):
    frame = pandas.DataFrame(
        {
            "SST (°C)": pandas.array([20.1, None], "float32"),
            "n": pandas.array([None, 3], "Int64"),
            "day": pandas.to_datetime(["2020-01-31", None]),
        },
        pandas.Index([0.1 + 0.2, 2], name="age"),
    )
    written = new_from_python([frame], tmp_path / "a.lpd", Options())
    assert tables_of(read(written.path)) == [
        {
            "age": ["0.30000000000000004", "2"],
            "SST": ["20.1", "NaN"],
            "n": ["NaN", "3"],
            "day": ["2020/01/31", "NaN"],
        }
    ]
