"""A quick sample of what the bundled weights must know. Run it after training them again."""

import math
from importlib.util import find_spec
from pathlib import Path

import pytest

from paleoannot import names
from paleoannot.columns.profile import profile_of
from paleoannot.lipd import read
from paleoannot.names import KIND, NAME, PROXY, SEASON, UNITS, VARIABLE
from paleoannot.questions.verdicts import KEEP, Ask
from paleoannot.schema.values import NoValue

NONE = NoValue.NONE_APPLIES


def column(header, middle=5.0, swing=None, **keys):
    swing = abs(middle) / 8 if swing is None else swing
    return {
        "variableName": header,
        "values": [round(middle + swing * math.sin(n), 3) for n in range(40)],
        **keys,
    }


def rising(header, start, step, **keys):
    return {"variableName": header, "values": [start + step * n for n in range(40)], **keys}


def meaning(basis, **known):
    return column("d18O", -6, interpretation=[{"basis": basis, **known}])


YEAR, AGE, SST = rising("year", 1950, 1), rising("age", -40, 290), column("SST", 26)


@pytest.fixture
def settled(decider, opened):
    """By header and field, the answers that are sure."""

    def settle(archive, *columns, **root):
        dataset = opened(*columns, archiveType=archive, **root)
        verdicts = decider.settle(dataset).items()
        found = {each.header: {} for each in dataset.columns}
        for address, verdict in verdicts:
            if address.column and verdict.sure:
                found[dataset.column(address.column).header][address.field] = verdict.first.term
        return found

    return settle


@pytest.mark.parametrize(
    ("archive", "title", "columns", "field", "first"),
    [
        ("Coral", "", [YEAR, column("Temprature_XQ7", 26)], NAME, "temperature"),
        ("Wood", "", [YEAR, column("ring widht", 1.2)], NAME, "ringWidth"),
        ("Coral", "", [YEAR], UNITS, "yr AD"),
        ("LakeSediment", "", [AGE], UNITS, "yr BP"),
        ("MarineSediment", "", [AGE, column("Mg/Ca", 3), SST], PROXY, "Mg/Ca"),
        ("MarineSediment", "", [AGE, column("UK37", 0.8), SST], PROXY, "alkenone"),
        (
            "LakeSediment",
            "Chironomid-inferred temperatures",
            [AGE, column("temperature", 11)],
            PROXY,
            "chironomid",
        ),
        ("LakeSediment", "Pollen-inferred temperatures", [AGE, column("temperature", 11)], PROXY, "pollen"),
        ("MarineSediment", "", [AGE, column("F. profunda [%]", 40)], NAME, KEEP),
        ("MarineSediment", "", [AGE, column("G. hirsuta [%]", 4)], PROXY, "foraminifera"),
        ("MarineSediment", "", [AGE, column("Mg/Ca G. tumida", 2.2)], UNITS, "mmol/mol"),
        ("MarineSediment", "", [column("Time (Myr)")], UNITS, KEEP),
        ("Coral", "", [YEAR, column("Zn/Ca (umol/mol)", 6)], NAME, KEEP),
        ("Coral", "", [YEAR, column("P", 9, units="ppm")], NAME, "phosphorus"),
        ("Coral", "", [YEAR, column("temp2s", 0.6, units="degC")], NAME, "uncertainty2s"),
        ("GlacierIce", "", [YEAR, column("NO3", 60)], UNITS, "ppb"),
        ("Coral", "", [YEAR, column("d18O", -4), column("d13C", -1.5)], VARIABLE, NONE),
        (
            "Speleothem",
            "",
            [AGE, meaning("Here the isotopes follow cave air temperature.")],
            VARIABLE,
            "temperature",
        ),
        ("Speleothem", "", [AGE, meaning("Lighter values mean more rainfall.")], VARIABLE, "precipitation"),
        (
            "Speleothem",
            "",
            [AGE, meaning("Recharge is in winter.", variable="precipitation")],
            SEASON,
            "Winter",
        ),
        (
            "Speleothem",
            "",
            [AGE, meaning("It follows May to October rain.", variable="precipitation")],
            SEASON,
            "May-Oct",
        ),
    ],
)
def test_what_comes_first_for_the_last_column(decider, opened, archive, title, columns, field, first):
    dataset = opened(*columns, archiveType=archive, pub=[{"title": title}], geo=None)
    assert decider.decide(dataset.columns[-1], field).first.term == first


def test_the_ions_of_an_ice_core_are_sure(settled):
    ions = {"Cl_": "chloride", "NO3_": "nitrate", "Na_": "sodium", "Ca__": "calcium", "SO4__": "sulfate"}
    described = [column(h, 60, units="ppb", description=f"{h.rstrip('_')}-ionconcentrationppb") for h in ions]
    sure = settled("GlacierIce", AGE, *described)
    assert {header: sure[header].get(NAME, "").replace("SO4", "sulfate") for header in ions} == ions


def test_species_errors_and_units_anywhere_in_a_header(settled):
    isotopes = [
        f"G. {species} {each} [per mil PDB]"
        for species in ("ruber", "bulloides")
        for each in ("d18O", "d13C")
    ]
    others = [column("s.d. d18O", 0.08), column("BWT", 3), column("ug/l Mg", 30)]
    sure = settled(
        "MarineSediment", rising("age (kyrs)", 1, 0.5), *(column(each, 1) for each in isotopes), *others
    )
    assert [sure[each].get(NAME) for each in isotopes] == ["d18O", "d13C"] * 2
    assert [sure["s.d. d18O"].get(field) for field in (NAME, UNITS, PROXY)] == [
        "uncertainty1s",
        "permil",
        NONE,
    ]
    assert (sure["age (kyrs)"].get(UNITS), sure["ug/l Mg"].get(UNITS)) == ("yr ka", "ug/L")
    assert sure["BWT"].get(names.DETAIL) != "sea@surface"


def test_an_error_of_a_date_has_the_dates_units(decider, opened, settled):
    dates = [
        rising("mid-depth", 1, 12, units="cm"),
        rising("14C_age", 31280, 540),
        rising("14C_err", 210, 30),
        rising("cal_lower", 34700, 460),
        column("delta_r_1s_error", 40, 0),
    ]
    sure = settled("MarineSediment", AGE, chron=dates)
    assert [sure[each].get(NAME) for each in ("mid-depth", "14C_age", "14C_err")] == [
        "depth",
        "age14C",
        "age14CUnc",
    ]
    assert sure["14C_age"].get(UNITS) == sure["14C_err"].get(UNITS) == "yr 14C BP"
    last = opened(AGE, archiveType="MarineSediment", chron=dates).columns[-2:]
    assert {decider.decide(each, UNITS).first.term for each in last} <= {"yr BP", "yr 14C BP", "year"}


def test_nothing_false_is_sure_of_odd_or_empty_columns(settled):
    empty = {"variableName": "mineral_flux", "values": ["NaN"] * 40}
    odd = [column("repeats", -27, units="permil"), column("nonReliableTemperature", 11, units="degC")]
    sure = settled("LakeSediment", AGE, empty, *odd)
    assert sure["repeats"].get(NAME) != "notes"
    assert not sure["mineral_flux"].keys() & {NAME, UNITS}
    assert VARIABLE not in sure["nonReliableTemperature"]


def test_percents_a_measured_temperature_and_an_age_in_ma(decider, opened, settled):
    shares = ["water_pc", "LOI550_pc", "clay_pc", "sand_pc", "FINE GRAVEL_pc"]
    others = [column("acc_rate", 40), column("T_measured", 8, units="degC"), column("Age_ma", 2.5, 0.05)]
    sure = settled("LakeSediment", rising("depth", 1, 1), *(column(each, 30) for each in shares), *others)
    assert {sure[each].get(UNITS) for each in shares} == {"percent"}
    assert sure["T_measured"].get(KIND) != "inferred"
    assert NAME not in sure["acc_rate"]
    measured, age = opened(*others, archiveType="LakeSediment").columns[1:]
    assert decider.decide(measured, KIND).first.term == "measured"
    assert [decider.decide(age, field).first.term for field in (NAME, UNITS)] == ["age", KEEP]
    assert profile_of(age).role == "time"


def test_keeping_a_header_can_be_sure(settled):
    sure = settled(
        "GlacierIce", AGE, column("CO2 (ppm)", 250), column("U/Ca", 1.1), column("Pinus sylvestris (%)", 30)
    )
    assert [each.get(NAME) for each in sure.values()][1:] == [KEEP] * 3


def test_a_whole_interpretation_is_one_option(decider, opened):
    dataset = opened(
        AGE, column("UK37", 0.8), column("SST", 26, proxy="alkenone"), archiveType="MarineSediment"
    )
    (verdict,) = decider.chains([Ask(dataset.columns[-1], VARIABLE)])
    assert verdict.first.term == "temperature · sea@surface · Annual · positive"
    assert NONE in [option.term for option in verdict.options]
    odds = [option.probability for option in verdict.options]
    assert odds == sorted(odds, reverse=True)
    assert sum(odds) <= 1.0001


def test_pylipds_samples_as_a_newcomer_would_bring_them(decider, ranker):
    """Most of them were among the training files, so this only catches a broken model."""
    ranks, sure = [], []
    for path in sorted(
        Path(find_spec("pylipd").submodule_search_locations[0], "data", "Pages2k").glob("*.lpd")
    ):
        dataset = read(path)
        held = {
            each: ranker.terms.standard(UNITS, each.raw.pop("units", "")) for each in dataset.paleo_columns
        }
        asks = [Ask(each, UNITS) for each, units in held.items() if units not in ("", "unitless")]
        for ask, verdict in zip(asks, decider.decide_many(asks), strict=True):
            ranks.append(verdict.first.term == held[ask.target])
            sure += ranks[-1:] * verdict.sure
    assert len(ranks) > 30
    assert sum(ranks) / len(ranks) > 0.85
    assert len(sure) / len(ranks) > 0.6
    assert sum(sure) / len(sure) > 0.95


def test_another_index_is_not_surely_the_one_that_has_a_term(settled):
    assert settled("MarineSediment", AGE, column("tex86l", -0.6))["tex86l"].get(NAME) != "TEX86"


def test_a_column_of_text_is_not_offered_the_name_of_an_axis(decider, opened):
    dataset = opened(AGE, {"variableName": "Model age", "values": [f"{n} (tephra)" for n in range(40)]})
    options = [each.term for each in decider.decide(dataset.columns[-1], NAME).options]
    assert KEEP in options
    assert "age" not in options


def test_a_description_says_which_of_several_species_is_the_source(decider, opened):
    sst = column("temperature", 26, units="degC", description="SST calculated from mgca_ruber")
    dataset = opened(AGE, column("mgca_tumida", 2), column("mgca_ruber", 4), sst)
    verdict = decider.decide(dataset.columns[-1], names.SOURCE)
    assert (verdict.first.term, verdict.sure) == ("1.1.3", True)
