"""The files on which releases 0.1.0 and 0.2.0 made what is in `stored/`."""

from tests.lipd_files import make_lipd

AGES = [100, 4000, 9000]


def make_old_batch(folder):
    for name in "abc":
        columns = [
            {"variableName": "age", "units": "yr", "values": AGES},
            {"variableName": "d18o", "units": "per mil VPDB", "description": f"Core {name}"},
            {"variableName": "zork", "units": "blips"},
            {"variableName": "wibble", "units": "wobbles"},
        ]
        make_lipd(folder / f"{name}.lpd", columns)
    dated = [
        {"variableName": "medianAge", "units": "yr BP", "values": [877, 4100, 9100]},
        {"variableName": "bestGuess", "units": "yr BP", "values": [500, 4200, 9200]},
        {"variableName": "age", "units": "yr BP", "values": AGES},
    ]
    make_lipd(folder / "dated.lpd", dated, chron=[{"variableName": "labID", "values": ["x", "y", "z"]}])
    make_lipd(folder / "undated.lpd", dated[1:2])
    seasons = [
        {
            "variableName": "temperature",
            "units": "degC",
            "description": text,
            "interpretation": [{"variable": "temperature"}],
        }
        for text in ("SST_win_degC", "SST_sum_degC")
    ]
    make_lipd(folder / "seasons.lpd", seasons, archiveType="MarineSediment")
    return folder
