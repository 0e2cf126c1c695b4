"""A new file: a bag of metadata and CSVs, in a zip."""

import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from paleoannot.atomic import replacing
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import limits
from paleoannot.lipd.keys import Node


def csv_of(columns: Iterable[Sequence[str]]) -> bytes:
    """A table's CSV, which has no header."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue().encode(errors="replace")


def compression_for(data: bytes) -> int:
    """On a large table of numbers, the usual level takes several times as long to save a tenth."""
    return 1 if len(data) > limits.MEGABYTE else 6


def create(path: Path, metadata: Node, csvs: dict[str, bytes], replace: bool = False) -> None:
    """Write the file whole or not at all."""

    def refuse_if_there() -> None:
        if not replace and (path.exists() or path.is_symlink()):
            raise PaleoannotError(f"{path}: it already exists, and was not replaced")

    # ASCII, as pylipd opens the metadata in the locale's encoding.
    payload = {"metadata.jsonld": json.dumps(metadata, indent=1, allow_nan=False).encode(), **csvs}
    if len(payload["metadata.jsonld"]) > limits.METADATA_BYTES or len(payload) > limits.MEMBERS - 10:
        raise PaleoannotError(f"{path}: not written: it would have too many tables or columns to open")
    members = {f"data/{name}": data for name, data in payload.items()}
    size = f"{sum(map(len, members.values()))}.{len(members)}"
    tags = {
        "bagit.txt": b"BagIt-Version: 0.97\nTag-File-Character-Encoding: UTF-8\n",
        "bag-info.txt": f"Bagging-Date: {datetime.now(UTC):%Y-%m-%d}\nPayload-Oxum: {size}\n".encode(),
        "manifest-md5.txt": _manifest(members),
    }
    refuse_if_there()
    with (
        replacing(path, last_check=refuse_if_there) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, data in (members | tags | {"tagmanifest-md5.txt": _manifest(tags)}).items():
            info = zipfile.ZipInfo(f"bag/{name}", datetime.now().timetuple()[:6])
            info.external_attr = 0o644 << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, compression_for(data))


def _manifest(members: dict[str, bytes]) -> bytes:
    digests = {name: hashlib.md5(data, usedforsecurity=False).hexdigest() for name, data in members.items()}
    return "".join(f"{digest}  {name}\n" for name, digest in digests.items()).encode()
