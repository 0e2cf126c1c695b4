import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.names import NAME, UNITS
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.chronology import chronology_name
from paleoannot.vocabulary.header import read_header


@pytest.mark.parametrize(
    ("text", "subject", "units", "term"),
    [
        ("Core depth (mm)", "Core depth", "mm", "mm"),
        ("Opal [wt%] (leached)", "Opal", "wt%", "percent"),
        ("Height / cm", "Height", "cm", "cm"),
        ("Temp/°C", "Temp", "°C", "degC"),
        ("distance_mm", "distance", "mm", "mm"),
        ("top.cm", "top", "cm", "cm"),
        ("Thickness in mm", "Thickness", "mm", "mm"),
        ("medianAgeBP", "medianAge", "BP", "yr BP"),
        ("Age_cal_yr_BP_min", "Age min", "cal_yr_BP", "yr BP"),
        ("%sand", "sand", "%", "percent"),
        ("B/Ca µmol/mol", "B/Ca", "µmol/mol", "umol/mol"),
        ("δ13C (‰ vs. VPDB)", "δ13C", "‰ vs. VPDB", "permil"),
        ("ln(Ti/Ca) (cps)", "ln(Ti/Ca)", "cps", "cps"),
        ("Flux [g/cm**2/ka]", "Flux", "g/cm**2/ka", "g/cm2/kyr"),
        ("Time (Myr)", "Time", "Myr", ""),
        ("Pb [ppt]", "Pb", "ppt", ""),
        ("Temperature (K)", "Temperature", "K", ""),
        ("ug/l Mg", "Mg", "ug/l", "ug/L"),
        ("water_pc", "water", "pc", ""),
        ("Precip..mm.yr.", "Precip", "mm/yr", "mm/yr"),
        ("IP25 (ug/g TOC)", "IP25", "ug/g TOC", ""),
        ("MS (10^-5 SI)", "MS", "10^-5 SI", ""),
    ],
)
def test_units_are_found_wherever_people_put_them(text, subject, units, term):
    header = read_header(text)
    assert (header.subject, header.units, header.units_term) == (subject, units, term)


@pytest.mark.parametrize(
    "text",
    [
        *("Mg/Ca", "SST (Mg/Ca)", "Al_K", "Fe/K", "K", "Ca", "upper 95%", "sand >63 um", "N. pachyderma (s)"),
        *(
            "sample count",
            "model year",
            "cal.age",
            "SST (1-12)",
            "depth (top)",
            "error [±]",
            "Sr/Ca ratio",
            "CE",
        ),
    ],
)
def test_what_only_looks_like_units_is_left(text):
    assert read_header(text).units == ""


@pytest.mark.parametrize(
    ("text", "likely"),
    [
        ("Time (kyr)", "yr ka"),
        ("N2O ppbv", "ppb"),
        ("Hg (ug/kg)", "ng/g"),
        ("Years [a] (b2k)", "yr b2k"),
        ("radiocarbon age (yr BP)", "yr 14C BP"),
        ("Time (Myr)", ""),
        ("Sr/Ca (nmol/mol)", ""),
    ],
)
def test_the_likely_term_is_never_on_another_scale(text, likely):
    assert read_header(text).likely_units == likely


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Chironomid T", "temperature"),
        ("Température", "temperature"),
        ("tempdekens", "temperature"),
        ("temporal", ""),
        ("ucertainty", "uncertainty"),
        ("nitrite", ""),
        ("Temp -2SE", "uncertaintyLow95"),
        ("10th", "uncertaintyLow"),
        ("UP10", ""),
        ("old_depth", "depth"),
        ("upper depth", "depthTop"),
        ("SST count", "sampleCount"),
        ("N content", "nitrogen"),
        ("C20A3B-1", ""),
        ("Ca_mg", "calcium"),
        ("Δ13C", ""),
        ("δ13C", "d13C"),
        ("Sr [±] notes", "notes"),
    ],
)
def test_what_a_header_is_about(text, term):
    assert read_header(text).term == term


def test_species_statistic_and_ratio():
    header = read_header("O. universa Li/Ca mean [umol/mol] (cleaned)")
    assert (header.taxon, header.statistic, header.ratio) == ("O. universa", "mean", ("Li", "Ca"))
    assert header.remarks == "cleaned"
    assert [read_header(text).ratio for text in ("ZnCa", "Sr87/Sr86", "BSi", "core", "Fe_mg")] == [
        ("Zn", "Ca"), ("Sr", "Sr"), (), (), ()
    ]  # fmt: skip
    assert read_header("T. anomaly").taxon == ""


@given(st.text(st.sampled_from("Agedpthkam/()[]{}%‰°_ .,-10CBP#"), max_size=30) | st.text(max_size=300))
def test_any_text_is_read_and_its_units_are_part_of_it(text):
    header = read_header(text)
    assert all(word in text for word in header.units.replace("/", " ").split())
    assert not header.term or load_vocabulary().is_term(NAME, header.term)
    assert not header.likely_units or load_vocabulary().is_term(UNITS, header.likely_units)


QUANTITIES = {"d18O": "permil", "Mg/Ca": "mmol/mol", "Temperature": "degC", "Depth": "cm", "Sand": "percent"}
FORMS = ["{} ({})", "{} [{}]", "{}({})", "{}_{}", "{}, {}", "{} in {}", " {}  ( {} ) "]


@given(st.sampled_from(sorted(QUANTITIES)), st.sampled_from(FORMS), st.sampled_from(["", " error", " 1 sd"]))
def test_the_way_of_writing_units_changes_nothing(subject, form, spread):
    plain, header = (
        read_header(subject + spread),
        read_header(form.format(subject + spread, QUANTITIES[subject])),
    )
    assert (header.term, header.quantity, header.units_term) == (
        plain.term,
        plain.quantity,
        QUANTITIES[subject],
    )


def test_a_chronology_has_names_of_its_own():
    headers = ("Lab code", "14C age error", "age_error", "Th230/U238", "210Pb xs", "temperature")
    assert list(map(chronology_name, headers)) == [
        "labID", "age14CUnc", "ageUnc", "Th230_U238activity", "Pb210excess", ""
    ]  # fmt: skip
    vocabulary = load_vocabulary()
    assert vocabulary.is_term(NAME, "ageUnc", chronology=True)
    assert not vocabulary.is_term(NAME, "ageUnc")
    assert vocabulary.search(NAME, "lab code", chronology=True)[0].term == "labID"
    assert vocabulary.describe(NAME, "labID").gloss
