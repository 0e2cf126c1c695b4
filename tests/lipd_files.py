"""Small LiPD files for tests, and independent ways to read them back."""

import hashlib
import json
import tempfile
import zipfile
from pathlib import Path

import bagit

CORAL_COLUMNS = [
    {"variableName": "year", "units": "AD", "values": [1990, 1991, 1992, 1993]},
    {"variableName": "d18o", "units": "per mil VPDB", "values": [-3.1, -3.4, "NaN", -2.9]},
    {"variableName": "sst", "units": "degC", "values": [25.1, 26.0, 25.5, 24.8]},
]


def write_bag(path, payload, root="bag/", algorithms=("md5",)):
    """Zip `payload`, a dict of name under data/ to bytes, as a valid bag."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(root + "bagit.txt", "BagIt-Version: 0.97\nTag-File-Character-Encoding: UTF-8\n")
        archive.writestr(
            root + "bag-info.txt", f"Payload-Oxum: {sum(map(len, payload.values()))}.{len(payload)}\n"
        )
        for algorithm in algorithms:
            lines = (
                f"{hashlib.new(algorithm, data).hexdigest()}  data/{name}\n" for name, data in payload.items()
            )
            archive.writestr(f"{root}manifest-{algorithm}.txt", "".join(lines))
        for name, data in payload.items():
            archive.writestr(f"{root}data/{name}", data)
    return Path(path)


def make_payload(name="sample", columns=CORAL_COLUMNS, tables=None, chron=None, **root):
    """Metadata and CSVs. A column is its LiPD keys plus `values`; a key given as None is left out."""
    payload = {}

    def table(filename, columns):
        values = [column.get("values", [1, 2, 3]) for column in columns]
        payload[filename] = "".join(
            ",".join(map(str, row)) + "\n" for row in zip(*values, strict=False)
        ).encode()
        described = [
            {"number": number, "TSid": f"{filename.removesuffix('.csv')}-{number}", **column, "values": None}
            for number, column in enumerate(columns, 1)
        ]
        return {"filename": filename, "missingValue": "NaN", "columns": [_present(c) for c in described]}

    paleo = [table(f"{name}.paleo{n}.csv", each) for n, each in enumerate(tables or [columns], 1)]
    metadata = {
        "lipdVersion": 1.3,
        "createdBy": "tests",
        "dataSetName": name,
        "datasetId": f"id-{name}",
        "archiveType": "Coral",
        "geo": {"geometry": {"type": "Point", "coordinates": [34.3, 27.9, -6]}, "siteName": "Reef"},
        "pub": [
            {"title": "A coral record", "author": [{"name": "Author"}], "year": 2000, "journal": "Journal"}
        ],
        "paleoData": [{"measurementTable": paleo}],
        "chronData": [{"measurementTable": [table(f"{name}.chron1.csv", chron)]}] if chron else None,
    }
    return {"metadata.jsonld": json.dumps(_present(metadata | root), indent=2).encode(), **payload}


def make_lipd(path, columns=CORAL_COLUMNS, **options):
    return write_bag(path, make_payload(Path(path).stem, columns, **options))


def _present(node):
    return {key: value for key, value in node.items() if value is not None}


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def metadata_of(path):
    found = (
        data for name, data in members_of(path).items() if name.endswith(".jsonld") and "__MACOSX" not in name
    )
    return json.loads(next(found), strict=False)


def columns_of(path, table=0):
    return metadata_of(path)["paleoData"][0]["measurementTable"][table]["columns"]


def validate_bag(path):
    """Raises unless the bagit library accepts the file."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
        bagit.Bag(str(next(Path(folder).rglob("bagit.txt")).parent)).validate()


def rezip(path, changes, compression=zipfile.ZIP_DEFLATED):
    """Replace, add or (with None) remove members, leaving the manifests as they were."""
    members = members_of(path) | changes
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in _present(members).items():
            archive.writestr(name, data)
    return Path(path)


def with_metadata(path, metadata, **csvs):
    """A bag of this metadata (JSON data, or bytes) and of `NAME.csv` for each keyword."""
    data = metadata if isinstance(metadata, bytes) else json.dumps(metadata, indent=1).encode()
    return write_bag(path, {"metadata.jsonld": data, **{f"{name}.csv": csv for name, csv in csvs.items()}})
