"""Small records for the tests of selecting and resolving."""

from tests.lipd_files import make_lipd

WARM = [{"scope": "isotope"}, {"variable": "T", "seasonality": "JJA", "direction": "positive"}]


def dated(path, units, times, name="age", values=(25.5, "NaN", 27), **root):
    columns = [
        {"variableName": name, "units": units, "values": times},
        {"variableName": "depth", "units": "cm", "values": [0, 1.5, "NaN"]},
        {"variableName": "SST", "units": "deg C", "proxy": "Sr/Ca", "interpretation": WARM, "values": values},
    ]
    return make_lipd(path, columns, **root)


def several(path, count=120, **series):
    columns = [{"variableName": "age", "units": "yr BP", "values": range(0, 10 * count, 10)}]
    for name, given in series.items():
        columns.append({"variableName": name, **(given if isinstance(given, dict) else {"values": given})})
    return make_lipd(path, columns)
