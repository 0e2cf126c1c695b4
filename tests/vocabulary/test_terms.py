"""What the vocabulary knows about its terms."""

import subprocess
import sys

import pytest

from paleoannot.names import ARCHIVE, NAME, PROXY, SEASON, UNITS, VARIABLE
from paleoannot.vocabulary import is_marker, load_vocabulary
from paleoannot.vocabulary.building.sources import TABLES, pylipd_spellings, read_corrections

vocabulary = load_vocabulary(local=False)


@pytest.mark.parametrize("field", [ARCHIVE, PROXY, UNITS, VARIABLE])
def test_every_term_has_a_gloss(field):
    assert [term for term in vocabulary.terms(field) if not vocabulary.describe(field, term).gloss] == []


def test_only_verified_past_ids_are_shown():
    assert vocabulary.describe(ARCHIVE, "Coral")[1:] == ("coral", "245")
    wrong = [
        (NAME, "depthTop"),
        (NAME, "zscore"),
        (NAME, "Si/Ti"),
        (UNITS, "kg/m3"),
        (SEASON, "Warmest Month"),
    ]
    assert [vocabulary.describe(field, term).past_id for field, term in wrong] == [""] * 5
    assert vocabulary.describe(NAME, "no such term") == ("", "", "")


@pytest.mark.parametrize("field", vocabulary.fields)
def test_the_bundled_files_hold_every_correction(field):
    for correction in read_corrections(field):
        if not vocabulary.is_term(field, correction.via):
            found = {match.term: match for match in vocabulary.match(field, correction.via)}[correction.term]
            assert (found.kind, found.adds) == (correction.kind, correction.adds), correction.via


@pytest.mark.parametrize("field", TABLES)
def test_pylipds_spellings_are_accepted(field):
    labels = {label for label in pylipd_spellings(field).values() if not is_marker(label)}
    # LiPDverse has no term for the first, and the second may as well be a year.
    assert {label for label in labels if not vocabulary.standard(field, label)} <= {"brGDGT-Id", "Y"}


@pytest.mark.parametrize(
    ("role", "headers"),
    [
        ("depth", "depth|depthTop|Depth (cm)|depth_merged|mbsf"),
        ("time", "age|year|Years BP|Age [ka]|ageMedian|calendar age"),
        (
            "auxiliary",
            "uncertainty1s|ageMin|SE|EPS|RBAR|sampleCount|sampleID|Ca_Notes|d18O error|d2H C25 error",
        ),
        (
            "quantity",
            "d18O|temperature|Tmax|waterTableDepth|water depth|lakeLevel|Pinus count|xyzzy|average|",
        ),
    ],
)
def test_roles(role, headers):
    assert {header: vocabulary.role(header) for header in headers.split("|")} == dict.fromkeys(
        headers.split("|"), role
    )


def test_dimensions_and_general_proxies():
    expected = {
        "degC": "temperature",
        "cm": "length",
        "yr ka": "age",
        "yr AD": "calendar year",
        "year": "duration",
    }
    expected |= {"mmol/mol": "molar ratio", "mg/kg": "fraction", "g/cm3": "density", "furlong": ""}
    assert {term: vocabulary.unit_dimension(term) for term in expected} == expected
    assert [vocabulary.proxy_general(proxy) for proxy in ("d18O", "multiproxy", "?")] == [
        "isotopic",
        "multiproxy",
        "",
    ]


def test_standard_terms_need_no_heavy_import():
    code = (
        "import sys; from paleoannot.vocabulary import load_vocabulary as load;"
        "load().standard('variableName', 'Age [kyr BP]'); load().role('xyz');"
        "print(sorted({'rapidfuzz', 'numpy', 'pylipd'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
