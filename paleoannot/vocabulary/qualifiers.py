"""The words that qualify a quantity in a column header, and what each one says."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from paleoannot.vocabulary.seasons import months
from paleoannot.vocabulary.spelling import key
from paleoannot.vocabulary.units import datum

Role = Literal[
    "statistic", "material", "water", "place", "model", "datum", "season", "logarithm", "treatment",
    "error", "sigma", "vague sigma", "side", "minus", "extreme", "level", "filler",
]  # fmt: skip


class Qualifier(NamedTuple):
    role: Role
    value: str


_MATERIALS = """
alkane alkanes nalkane nalkanes nalkanoicacid nacid fame wax waxes leafwax alkenone alkenones
aragonite calcite carbonate bulk organic organicmatter om cellulose sediment coral speleothem wood sphagnum
ice poreice diatom diatoms ostracod ostracods ostracode chironomid gastropod gastropods bivalve shell
foram forams foraminifera benthic planktic planktonic porites
"""
_GENERA = """
globigerina globigerinoides globigerinita globorotalia neogloboquadrina pulleniatina orbulina turborotalita
trilobatus uvigerina cibicides cibicidoides planulina melonis bulimina hoeglundina oridorsalis
"""
_SPECIES = """
ruber bulloides sacculifer pachyderma dutertrei inflata menardii obliquiloculata crassaformis tumida
truncatulinoides quinqueloba universa incompta glutinata trilobus peregrina mediterranea wuellerstorfi
kullenbergi mundulus lobatulus barleeanum marginata elegans umbonatus
"""
_TAXON = re.compile(
    rf"(?:(?:{'|'.join(_GENERA.split())})|[bcghmnoptu])?(?:{'|'.join(_SPECIES.split())})"
    r"(?:white|pink|w|p|s|d|sin|dex|ss|sl|(?:sensu)?(?:lato|stricto))?"
    rf"|(?:{'|'.join(_GENERA.split())})(?:spp?)?"
)
# Chain lengths start above C14, which is radiocarbon, and C13, which is an isotope.
_CHAIN = re.compile(r"n?c(?:1[6-9]|[23]\d)(?::\d)?")

# In `SST2_sd` the 2 may number the column.
_NUMBERED_COLUMN = re.compile(r"\d[_.]s[dt]", re.IGNORECASE)

_WORDS: dict[Qualifier, str] = {
    Qualifier("statistic", "anomaly"): "anom annom anomaly anomalies",
    Qualifier("statistic", "mean"): "mean avg average",
    Qualifier("statistic", "median"): "median",
    Qualifier("statistic", "annual"): "annual",
    Qualifier("statistic", "composite"): "composite",
    Qualifier("material", "carbonate"): "carb",
    Qualifier("material", "organic"): "org",
    Qualifier("water", "seawater"): "sw seawater",
    Qualifier("water", "precipitation"): "precip precipitation",
    Qualifier("water", "lake water"): "lakewater",
    Qualifier("place", "air"): "air",
    Qualifier("place", "soil"): "soil",
    Qualifier("place", "sea surface"): "seasurface",
    Qualifier("place", "lake surface"): "lakesurface",
    Qualifier("place", "bottom water"): "bottomwater",
    Qualifier("place", "deep water"): "deepwater",
    Qualifier("place", "thermocline"): "thermocline",
    Qualifier("place", "subsurface"): "subsurface",
    **{
        Qualifier("model", name): name.lower()
        for name in ("Bacon", "Bchron", "clam", "copRa", "OxCal", "StalAge", "linInterp", "linReg")
    },
    Qualifier("season", ""): "spring summer autumn fall winter warmest coldest",
    Qualifier("logarithm", "ln"): "ln",
    Qualifier("logarithm", "log"): "log log10",
    Qualifier("treatment", ""): (
        "corrected corr uncorrected adjusted iv ivc detrended detrend smoothed smooth interpolated "
        "normalized norm scaled raw rounded flux influx rate prop excess xs ensemble original calibrated cal"
    ),
    Qualifier("error", ""): "err error errors unc uncert uncertainty uncertainties ± +/-",
    Qualifier("sigma", "1"): "sd stdev stddev standarddeviation 1s 1sd 1sig 1sigma 1-sigma",
    Qualifier("sigma", "2"): "2s 2sd 2sig 2sigma 2-sigma 2std 2stdev",
    Qualifier("vague sigma", ""): "std se sem stderr stderror standarderror 1se 2se precision sigma sig",
    Qualifier("side", "High"): "high hi upper up plus +",
    Qualifier("side", "Low"): "low lo lower minus",
    Qualifier("minus", "Low"): "-",
    Qualifier("extreme", "High"): "max maximum old older",
    Qualifier("extreme", "Low"): "min minimum young younger",
    Qualifier("level", "High95"): "97.5 0.975 q0.975",
    Qualifier("level", "Low95"): "2.5 0.025 q0.025",
    Qualifier("level", "High1s"): "q0.84",
    Qualifier("level", "Low1s"): "q0.16",
    Qualifier("level", "95"): "95 95% ci95 95ci 95%ci",
    Qualifier("level", "1s"): "68 68%",
    Qualifier("level", ""): "ci quantile percentile",
    Qualifier("filler", ""): "of value values",
}
_QUALIFIERS = {word: qualifier for qualifier, spellings in _WORDS.items() for word in spellings.split()}
_MATERIAL_WORDS = frozenset(_MATERIALS.split())


def is_foraminifer(text: str) -> bool:
    return bool(_TAXON.fullmatch(key(text)))


@lru_cache(maxsize=16384)
def qualifier(text: str) -> Qualifier | None:
    spelling = key(text)
    if spelling in _QUALIFIERS and not _NUMBERED_COLUMN.match(text):
        return _QUALIFIERS[spelling]
    if spelling in _MATERIAL_WORDS or is_foraminifer(text) or _CHAIN.fullmatch(spelling):
        return Qualifier("material", text.replace("_", " "))
    if standard := datum(text.replace("_", " ")):
        return Qualifier("datum", standard)
    return Qualifier("season", "") if text.isalpha() and months(text) else None
