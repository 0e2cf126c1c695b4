import struct
import subprocess
import sys
import zipfile

import pytest

from paleoannot.errors import PaleoannotError
from paleoannot.lipd import limits, read
from tests.lipd_files import make_lipd, rezip, with_metadata

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (250 << 20, 250 << 20))
from paleoannot.cli.main import main
main()
"""


def declare_size(path, size):
    """Make the zip's directory give `size` for its last member."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    path.write_bytes(data)


def too_much_unpacked(path):
    declare_size(make_lipd(path), limits.UNPACKED_BYTES + 1)


def too_many_members(path):
    rezip(make_lipd(path), {f"bag/data/{n}": b"" for n in range(limits.MEMBERS)}, zipfile.ZIP_STORED)
    data = bytearray(path.read_bytes())
    struct.pack_into("<HH", data, len(data) - 14, 1, 1)  # The zip declares one.
    path.write_bytes(data)


def too_much_metadata(path):
    declare_size(with_metadata(path, {}), limits.METADATA_BYTES + 1)


def more_than_declared(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.jsonld", "w") as member,
    ):
        for _ in range(300):
            member.write(b" " * (1 << 20))
    declare_size(path, 100)


def too_large_for_memory(path):
    with path.open("wb") as stream:
        stream.truncate(limits.UNPACKED_BYTES)


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (too_much_unpacked, "1,000,000,000 bytes unpacked"),
        (too_many_members, "10,000 members"),
        (too_much_metadata, "50,000,000 bytes of metadata"),
        (more_than_declared, "cannot be unpacked"),
        (too_large_for_memory, "not enough memory"),
        (lambda path: with_metadata(path, b"[" * 500_000), "100 levels"),
        (lambda path: with_metadata(path, b"[" + b"[]," * 5_000_000 + b"0]"), "1,000,000 objects and arrays"),
        (lambda path: with_metadata(path, {"paleoData": [{"columns": [{}] * 100_001}]}), "100,000 columns"),
    ],
)
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(tmp_path, make, cause):
    make(path := tmp_path / "a.lpd")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "set", "archiveType", "Wood", path], capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line, "a.lpd" in line) == (1, True, True), line


def test_nesting_is_allowed_up_to_the_limit(tmp_path):
    def nested(levels):
        return with_metadata(tmp_path / "a.lpd", b'{"a":' * levels + b"1" + b"}" * levels)

    assert read(nested(limits.JSON_NESTING)).columns == []
    with pytest.raises(PaleoannotError, match="nested deeper"):
        read(nested(limits.JSON_NESTING + 1))


@pytest.mark.parametrize("limit", ["TABLE_BYTES", "TABLE_CELLS"])
def test_a_table_past_its_limit_opens_without_values(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    dataset = read(make_lipd(tmp_path / "a.lpd"))
    assert "over the limit of 5" in dataset.tables[0].problem
    assert dataset.column("1.1.1").numbers() == []
