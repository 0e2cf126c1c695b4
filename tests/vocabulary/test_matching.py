"""What is safe to write unseen, and what must wait for a person."""

import pytest

from paleoannot.names import ARCHIVE, DETAIL, DIRECTION, KIND, NAME, PROXY, SCOPE, SEASON, UNITS, VARIABLE
from paleoannot.vocabulary import load_vocabulary

vocabulary = load_vocabulary(local=False)


def cases(table):
    return [(field, text, term) for (field, term), texts in table.items() for text in texts.split("|")]


SAME = {
    (UNITS, "yr ka"): "kyr BP|kaBP|ka (BP)|cal ka B.P.|ky BP",
    (UNITS, "yr BP"): "BP|cal. yrs B.P.|years before 1950|a BP",
    (UNITS, "yr AD"): "AD|year C.E.|yr_AD",
    (UNITS, "yr b2k"): "b2k|years before 2000 CE",
    (UNITS, "yr 14C BP"): "14C yr BP|¹⁴C years BP",
    (UNITS, "umol/mol"): "μmol/mol|µmol/mol|µmol mol⁻¹|micromoles per mole",
    (UNITS, "degC"): "°C|ºC|℃|deg C|Degrees Celsius|Â°C|((( null ))) deg C /// degC",
    (UNITS, "permil"): "‰|per mille|â€°|o/oo",
    (UNITS, "g/m2/yr"): "g m-2 a-1|g/(m² yr)|g·m^-2·yr^-1|grams per square metre per year",
    (UNITS, "g/cm2/kyr"): "g/cm^2/ka|gcm-2ka-1",
    (UNITS, "count/cm3"): "#/cc|no/cm³",
    (PROXY, "Mg/Ca"): "mgca|Mg_Ca|Mg:Ca|magnesium/calcium|MG / CA",
    (PROXY, "Ti/Ca"): "Ti/Ca",
    (PROXY, "ring width"): "TRW|ringWidth|ring_width",
    (PROXY, "dD"): "δD|d2H|δ²H",
    (NAME, "d18O"): "δ18O|δ¹⁸O|delta 18O|d18o|dO18",
    (NAME, "Ti/Ca"): "Ti/Ca|TiCa",
    (NAME, "238U"): "U238|U-238",
    (NAME, "trsgi"): "trsgi|TRSGI",
    (NAME, "depthTop"): "top depth|Depth_Top",
    (NAME, "aluminum"): "Al|aluminium",
    (NAME, "silicon"): "Si",
    (NAME, "Uk37'"): "Uk37’|UK'37",
    (NAME, "Uk37"): "UK37",
    (SEASON, "Feb"): "Feb|February|2",
    (SEASON, "Jun-Aug"): "6,7,8|6 7 8|JJA|June-August|jun to aug|6-8|summer (JJA)|June – August",
    (SEASON, "Dec-Feb"): "-12 1 2|12,1,2|1, 2, 12|DJF",
    (SEASON, "Annual"): "Jan-Dec|1 2 3 4 5 6 7 8 9 10 11 12|annual",
    (SEASON, "Aug-Jul"): "8 9 10 11 12 1 2 3 4 5 6 7",
    (SEASON, "Summer"): "summer",
    (ARCHIVE, "MarineSediment"): "marine sediments|Marine sediment",
    (ARCHIVE, "Wood"): "tree",
    (ARCHIVE, "MolluskShell"): "mollusc shells|bivalve",
    (VARIABLE, "temperature"): "T|Temperature",
    (VARIABLE, "effectivePrecipitation"): "P-E|M",
    (DETAIL, "sea@surface"): "sea surface|sea_surface|Sea surface",
    (DIRECTION, "negative"): "-1|Negative",
    (DIRECTION, "positive"): "1|positve",
    (SCOPE, "climate"): "Climate",
    (KIND, "inferred"): "Inferred",
}

# The term is offered first, and nothing is safe.
REVIEW = {
    (UNITS, "degC"): "kelvin|K|°F",
    (UNITS, "year"): "yr",
    (UNITS, "g/m2/yr"): "g/m^2/a",
    (UNITS, "yr ka"): "kyr|ka b2k|Ma BP",
    (UNITS, "yr 14C BP"): "14C ka BP",
    (UNITS, "yr AD"): "yr BC|BCE",
    (UNITS, "umol/mol"): "nmol/mol",
    (UNITS, "permil"): "permil VPDB 1sig|permil 2σ",
    (UNITS, "m3/kg"): "10^-8 m3/kg",
    (PROXY, "Sr/Ca"): "Ca/Sr",
    (PROXY, "Ti/Ca"): "ln(ti/ca)",
    (PROXY, "TOC"): "LOI",
    (NAME, "temperature"): "temprature|Jan|sst - mg/ca|summer temperature|temperature (K)|Mg/Ca SST",
    (NAME, "d13C"): "Δ13C|d13C carb-org",
    (NAME, "d18O"): "Δδ18O|d18O corrected|d18O planktic-benthic|d18O_x",
    (NAME, "Mg/Ca"): "log10(Mg/Ca)",
    (NAME, "TEX86"): "TEX86L|TEX86H",
    (NAME, "uncertainty1s"): "SE|d18O SEM",
    (NAME, "uncertainty"): "d2H C25 error",
    (NAME, "age"): "Years BP",
    (NAME, "year"): "age (AD)",
    (NAME, "age14C"): "age (14C yr BP)",
    (NAME, "carbonate"): "non-carbonate",
    (NAME, "chloride"): "Cl-",
    (NAME, "calcium"): "Ca²⁺",
    (NAME, "notes"): "CaCO3_Notes",
    (VARIABLE, "effectivePrecipitation"): "E/P|E-P",
    (SEASON, "Jun-Aug"): "Jun, Aug|-6 -7 -8|not JJA",
    (SEASON, "Summer"): "mostly summer",
    (DIRECTION, "negative"): "decrease",
}

NEVER_SAFE = {
    UNITS: "mM|Mm|uM|Mg/g|Mmol/mol|cm2|cm-1|yr-1|g cm2|g/cm2 yr|mm/month|10 cm|1000 yr BP|cal 14C yr BP|"
    "years ago|ppt|mS/cm|ln(mg/L)|"
    "log10(ratio)|degrees|OC|a|NA|n/a|(n.a.)|+ yr|%/yr|permil/degC|°C/km|percent PDB|-cm",
    PROXY: "b/ca|Mn/Ca|Li/Mg|U/Ca|d17O|Δ47|d11B|1/Mg|PCA",
    NAME: "s|n|SI|CO|NA|N/A|Rh|P|PCA|Mar|mar|Rb/Sr|Ca/Ba|d14C|Δ14C|d17O|Eu anomaly|Tmax|Terr|USD|percentage"
    "|d18O-err|SST2_sd|TRW_std|d18O 1s 2s|-d18O|1/Ti|sr_mg|d18O_m|age2.5|age25|depth (kyr BP)|no charcoal"
    "|Pinus count|deleteMe|CE|d18O+|PC12|C32n-alkanoicAcid|Ca/Sr/Mg|year BP (AD)",
    VARIABLE: "PE|P+E|1/T|not temperature|temperature and salinity",
    SEASON: "1, 12|Jan Dec|13|0|Oct|JJ|1,2,3,4,5,6,7,8,9,10,11,117|6 6 7 8|summer+",
    DIRECTION: "not positive|decrease/increase|non-negative",
    ARCHIVE: "ice|Sediment|lake ice",
}


@pytest.mark.parametrize(("field", "text", "term"), cases(SAME))
def test_only_the_spelling_differs(field, text, term):
    first = vocabulary.match(field, text)[0]
    assert (first.term, first.kind, first.adds) == (term, "same", {})


@pytest.mark.parametrize(
    ("field", "text", "term", "adds"),
    [
        (UNITS, "per mil VPDB", "permil", {"datum": "VPDB"}),
        (UNITS, "‰ vs. V-SMOW", "permil", {"datum": "VSMOW"}),
        (UNITS, "per mil (PDB)", "permil", {"datum": "PDB"}),
        (UNITS, "wt%", "percent", {"datum": "by weight"}),
        (NAME, "Tanom", "temperature", {"summaryStatistic": "anomaly"}),
        (NAME, "d18o_bulloides", "d18O", {"measurementMaterial": "bulloides"}),
        (NAME, "u. peregrina d13c", "d13C", {"measurementMaterial": "u. peregrina"}),
        (NAME, "d18O_SMOW", "d18O", {"units": "permil", "datum": "SMOW"}),
        (NAME, "d2HleafwaxC28", "d2H", {"measurementMaterial": "leafwax C28"}),
        (NAME, "depth (cm)", "depth", {"units": "cm"}),
        (NAME, "Age [kyr BP]", "age", {"units": "yr ka"}),
        (NAME, "cal yr BP", "age", {"units": "yr BP"}),
        (NAME, "year AD", "year", {"units": "yr AD"}),
        (NAME, "δ¹⁸O (‰ VPDB)", "d18O", {"units": "permil", "datum": "VPDB"}),
        (NAME, "P (%)", "phosphorus", {"units": "percent"}),
        (NAME, "Sr/Ca 1σ", "uncertainty1s", {"measurementMaterial": "Sr/Ca"}),
        (NAME, "Sr/Ca 2σ", "uncertainty2s", {"measurementMaterial": "Sr/Ca"}),
        (NAME, "ageMin", "uncertaintyLow", {"inferredMaterial": "age", "summaryStatistic": "minimum"}),
        (VARIABLE, "SST", "temperature", {DETAIL: "sea@surface"}),
    ],
)
def test_facts_are_written_beside_the_term(field, text, term, adds):
    found = vocabulary.standard(field, text)
    assert (found.term, found.kind, found.adds) == (term, "adds", adds)


@pytest.mark.parametrize(("field", "text", "term"), cases(REVIEW))
def test_a_change_of_meaning_is_offered_with_its_reason(field, text, term):
    first = vocabulary.match(field, text)[0]
    assert (first.term, first.kind) == (term, "review")
    assert first.reason


@pytest.mark.parametrize("field", NEVER_SAFE)
def test_look_alikes_are_never_safe(field):
    found = {text: vocabulary.standard(field, text) for text in NEVER_SAFE[field].split("|")}
    assert {text: match.term for text, match in found.items() if match} == {}


def test_another_scale_names_the_factor():
    assert vocabulary.match(UNITS, "km")[0].reason == "another scale: 1 km is 1000 m"


@pytest.mark.parametrize(
    ("field", "typed", "term", "via"),
    [
        (PROXY, "mgca", "Mg/Ca", "MgCa"),
        (ARCHIVE, "tree", "Wood", "tree"),
        (ARCHIVE, "spel", "Speleothem", ""),
        (NAME, "tempe", "temperature", ""),
        (NAME, "palmer", "PDSI", "Palmer Drought Severity Index"),
        (PROXY, "testat", "amoeba", "testate amoeba"),
    ],
)
def test_search_finds_a_term_as_it_is_typed(field, typed, term, via):
    first = vocabulary.search(field, typed)[0]
    assert (first.term, first.via) == (term, via)
