import csv
import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.lipd import read
from paleoannot.lipd.csv_values import read_sheet, to_numbers
from tests.lipd_files import make_lipd, rezip

CLEAN = '1990,-3.1,"café, top"\n1991,NaN,mid\n1992,1234.5,base\n'
COLUMNS = [{"variableName": name} for name in ("year", "d18O", "notes")]


def plain(numbers):
    return ["missing" if number is not None and math.isnan(number) else number for number in numbers]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\n\n,,\n").encode(),
        CLEAN.replace("\n", ",,\n").encode(),
        CLEAN.rstrip().encode(),
        ("Reef record\n\nyear,d18O,notes\n" + CLEAN).encode(),
        '"1990","-3.1","café, top"\n"1991","NA","mid"\n"1992","1,234.5","base"\n'.encode(),
        '1990, −3.1, "café, top"\n1991, -999, mid\n1992, 1234.5, base\n'.encode(),
        "sep=;\n1990;-3,1;café, top\n1991;;mid\n1992;1.234,5;base\n".encode(),
        "1.990;-3,1;café, top\n1.991;;mid\n1.992;1.234,5;base\n".encode(),
        "1990\t-3.1\tcafé, top\n1991\t#N/A\tmid\n1992\t1 234.5\tbase\n".encode(),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, saved):
    dataset = read(rezip(make_lipd(tmp_path / "a.lpd", COLUMNS), {"bag/data/a.paleo1.csv": saved}))
    year, d18o, notes = dataset.columns
    assert year.numbers() == [1990, 1991, 1992]
    assert plain(d18o.numbers()) == [-3.1, "missing", 1234.5]
    assert notes.cells() == ["café, top", "mid", "base"]
    assert dataset.tables[0].sheet.widths == {3: 3}


@pytest.mark.parametrize(
    ("cells", "missing", "expected"),
    [
        (["nan", "NA", "", "-9999", "1"], "", ["missing"] * 4 + [1]),
        (["-1000", "-999", "-998"], "", [-1000, -999, -998]),
        (["-99.90", "2"], "-99.9", ["missing", 2]),
        (["1.200,5", "2.400"], "", [1200.5, 2400]),
        (["１２．５"], "", [12.5]),
        (["12_3", "4"], "", [None, 4]),
        (["1,234", "5,678"], "", [None, None]),
    ],
)
def test_missing_values_and_text(cells, missing, expected):
    assert plain(to_numbers(cells, missing)) == expected


@given(
    st.lists(
        st.tuples(st.integers(), st.text("ab,;\"' é\t"), st.floats(allow_nan=False)), min_size=1, max_size=150
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(rows, delimiter, line_end, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end, quoting=quoting).writerows(rows)
    sheet = read_sheet(text.getvalue(), {1, 2, 3}, 3)
    assert [sheet.cells(n + 1) for n in range(3)] == [[str(row[n]).strip() for row in rows] for n in range(3)]


def test_rows_of_text_above_the_first_number_are_data():
    sheet = read_sheet("A,\nB,bdl\nC,-3.1\nD,-3.2\n", {1, 2}, 2, ["sampleID", "d18O"])
    assert (sheet.cells(1), sheet.heading_rows) == (["A", "B", "C", "D"], 0)


def test_a_row_that_repeats_the_declared_names_is_a_header():
    assert read_sheet("Depth,d18O\n1,-3.1\n", {1}, 2, ["depth", "d18O"]).cells(1) == ["1"]


def test_semicolons_win_where_commas_would_also_fit():
    saved = "1,5;1 000;12,25\n2,5;2 000;11,5\n3,5;3 000;-1,75\n"
    sheet = read_sheet(saved, {2, 3}, 3)
    assert to_numbers(sheet.cells(2), "", sheet.decimal_comma) == [1000, 2000, 3000]
    assert to_numbers(sheet.cells(3), "", sheet.decimal_comma) == [12.25, 11.5, -1.75]


def test_a_sample_id_that_overflows_is_text_and_a_repeated_year_is_a_year():
    assert to_numbers(["14E999", "2"]) == [None, 2]
    assert to_numbers(["-998", "-999", "-999", "-1000"]) == [-998, -999, -999, -1000]
