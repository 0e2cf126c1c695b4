"""A cell means what it shows, in every kind of workbook."""

import random

import pytest

from tests.importing.sources import imported, said, tables_of
from tests.importing.workbooks import KINDS, Shown, book, rich

pytestmark = pytest.mark.parametrize("kind", KINDS)


def column_from(folder, kind, heading, cells, **options):
    rows = [["n", heading], *enumerate(cells, 1)]
    dataset, written = imported(book(folder, kind, rows), **options)
    return dataset.columns[1], written


@pytest.mark.parametrize(
    ("heading", "name", "units"),
    [
        (rich("Pollen (10", "^3", " grains/g)"), "Pollen", "10³ grains/g"),
        (rich("Ba/Ca (", "@m", "mol/mol)"), "Ba/Ca", "µmol/mol"),
        (rich("@d", "^18", "O"), "δ18O", ""),
        (rich("SST (", "^o", "C)", "^a"), "SST", "°C"),
        (rich("Depth (", "~mm", "cm)"), "Depth", "cm"),
    ],
)
def test_fonts_in_a_heading(tmp_path, kind, heading, name, units):
    column, _ = column_from(tmp_path, kind, heading, [1.5, 2.5])
    assert (column.name, column.get("units")) == (name, units)


@pytest.mark.parametrize(
    ("cell", "answers", "expected", "is_whole"),
    [
        (rich("2450", "^1"), {}, "2450", True),
        (rich("1.2×10", "^-3"), {}, "1.2e-3", True),
        (rich("10", "^3"), {}, "10³", False),
        (rich("10", "^3"), {"raised": "power"}, "1e3", True),
        (rich("10", "^3"), {"raised": "mark"}, "10", True),
        (rich("~2450"), {}, "NaN", False),
        (rich("~2450"), {"struck": "keep"}, "2450", True),
        (Shown(0.1, '"<"0.0'), {}, "<0.1", True),
        (Shown(0.123456, "0.0"), {}, "0.123456", True),
        (Shown(33.5, '0.0"°S"'), {}, "-33.5", True),
    ],
)
def test_fonts_and_formats_in_a_value(tmp_path, kind, cell, answers, expected, is_whole):
    column, written = column_from(tmp_path, kind, "x", [900, cell, 3000], answers=answers)
    assert (column.cells()[1], written.is_whole) == (expected, is_whole)
    assert is_whole or "Data!B3" in said(written)


@pytest.mark.parametrize(
    ("north", "east"),
    [
        (Shown(33.5, '0.0"°S"'), Shown(70.5, '0.0" W"')),
        (Shown(-33.5, '0.0"°N";0.0"°S"'), Shown(-70.5, '0.0"°E";0.0"°W"')),
    ],
)
def test_a_format_gives_the_hemisphere(tmp_path, kind, north, east):
    rows = [["Latitude", north], ["Longitude", east], [], ["Depth", "x"], [1, 2], [3, 4]]
    dataset, _ = imported(book(tmp_path, kind, rows))
    assert (dataset.latitude, dataset.longitude) == (-33.5, -70.5)


@pytest.mark.parametrize(
    ("heading", "cells", "values", "units"),
    [
        ("Sand (%)", [Shown(0.12, "0%"), Shown(0.2, "0.0%")], ["0.12", "0.2"], "fraction"),
        ("Sand (%)", [Shown(0.12, "0%"), 20], ["12", "20"], "%"),
        ("Sand (%)", [Shown(0.12, "0%"), 0.2], ["0.12", "0.2"], ""),
        ("Sand", [Shown(12, '0.0"%"')] * 2, ["12", "12"], "%"),
        ("Depth", [Shown(12, '0" cm"')] * 2, ["12", "12"], "cm"),
    ],
)
def test_units_and_values_agree(tmp_path, kind, heading, cells, values, units):
    column, _ = column_from(tmp_path, kind, heading, cells)
    assert (column.cells(), column.get("units")) == (values, units)


@pytest.mark.parametrize(("answer", "expected"), [("", "NaN"), ("month-day", "1-2"), ("day.month", "2.1")])
def test_a_depth_that_became_a_date_is_asked_about(tmp_path, kind, answer, expected):
    cells, answers = ["0-1", Shown(44198, "d-mmm"), "13-14"], {"dates": answer} if answer else {}
    column, written = column_from(tmp_path, kind, "Depth (cm)", cells, answers=answers)
    assert (column.cells(), written.is_whole) == (["0-1", expected, "13-14"], bool(answer))
    assert "Data!B3" in said(written)


def test_dates_before_1900(tmp_path, kind):
    cells = [Shown(days, "yyyy-mm-dd") for days in (-18000, -1, 20000)]
    assert column_from(tmp_path, kind, "Date", cells)[0].cells() == ["1850/09/18", "1899/12/29", "1954/10/03"]


def test_what_is_hidden_is_left_out_until_a_person_keeps_it(tmp_path, kind):
    for seed in range(5):
        rng = random.Random(seed)
        rows = [["Depth", "a", "b", "c"], *([n, *rng.sample(range(50), 3)] for n in range(8))]
        hidden_rows, hidden_columns = rng.sample(range(1, 9), 2), [rng.randint(1, 3)]
        source = book(tmp_path, kind, rows, hidden_rows, hidden_columns)
        for answers in ({}, {"hidden": "drop"}, {"hidden": "keep"}):
            dataset, written = imported(source, answers=answers)
            is_kept = answers.get("hidden") == "keep"
            seen = (row for number, row in enumerate(rows) if is_kept or number not in hidden_rows)
            columns = enumerate(zip(*seen, strict=True))
            expected = {c[0]: [*map(str, c[1:])] for at, c in columns if is_kept or at not in hidden_columns}
            assert (tables_of(dataset), written.is_whole) == ([expected], bool(answers))
            assert f"Data!A{min(hidden_rows) + 1}: the table hides 2 rows and 1 column" in said(written)
