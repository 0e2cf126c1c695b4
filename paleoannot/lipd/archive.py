"""The zip around a LiPD file. Members are read into memory and never become paths on disk."""

import hashlib
import io
import re
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO
from unicodedata import normalize

from paleoannot.errors import PaleoannotError
from paleoannot.lipd import limits

_CHUNK_BYTES = 1 << 20
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_DIRECTORY_ENTRY = b"PK\x01\x02"
_LOCAL_HEADER = struct.Struct("<26xHH")
_ESCAPING = re.compile(r"^/|^[A-Za-z]:|^~|(^|/)\.\.(/|$)")
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)


def fingerprint_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_clutter(name: str) -> bool:
    """The resource forks that macOS adds to a zip."""
    return "__MACOSX" in name.split("/") or name.rpartition("/")[2].startswith("._")


def is_escaping(name: str) -> bool:
    """Whether a careless tool would unpack the member outside its folder."""
    return _ESCAPING.search(name) is not None


class Archive:
    """A snapshot of the file, so that unsaved work outlives whatever happens to it on disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = self._read_file()
        # Counted in the bytes, since zipfile would first list a million members, whatever the zip declares.
        self._refuse_past(self.data.count(_DIRECTORY_ENTRY), limits.MEMBERS, "members")
        with self._faults_as("not a LiPD file: it is not a readable zip archive"):
            self.zip = zipfile.ZipFile(io.BytesIO(self.data))
        unpacked = sum(max(info.file_size, info.compress_size) for info in self.zip.infolist())
        self._refuse_past(unpacked, limits.UNPACKED_BYTES, "bytes unpacked")
        self.members = {_name_of(info): info for info in self.zip.infolist()}
        self.files = [name for name in self.members if name and not name.endswith("/")]
        self._digests: dict[tuple[str, str], str] = {}
        self.metadata_name = self._find_metadata()
        self._refuse_past(self.size(self.metadata_name), limits.METADATA_BYTES, "bytes of metadata")

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.data)

    def size(self, name: str) -> int:
        return self.members[name].file_size

    def chunks(self, name: str) -> Iterator[bytes]:
        with self._opened(name) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk

    def read(self, name: str) -> bytes:
        with self._opened(name) as stream:
            return stream.read(self.size(name) + 1)  # A bare read() unpacks past the declared size.

    def packed(self, name: str) -> memoryview:
        """The member as it is stored, still compressed."""
        info = self.members[name]
        with self._faults_as(f"{name} cannot be copied"):
            lengths = _LOCAL_HEADER.unpack_from(self.data, info.header_offset)
        start = info.header_offset + _LOCAL_HEADER.size + sum(lengths)
        return memoryview(self.data)[start : start + info.compress_size]

    def digests(self, name: str, algorithms: Collection[str]) -> dict[str, str]:
        """The member's checksums, worked out once. Raises PaleoannotError if it cannot be unpacked."""
        hashes = {
            a: hashlib.new(a, usedforsecurity=False) for a in algorithms if (name, a) not in self._digests
        }
        for chunk in self.chunks(name) if hashes else ():
            for running in hashes.values():
                running.update(chunk)
        self._digests.update({(name, algorithm): done.hexdigest() for algorithm, done in hashes.items()})
        return {algorithm: self._digests[name, algorithm] for algorithm in algorithms}

    def repeated_names(self) -> list[str]:
        counts = Counter(map(_name_of, self.zip.infolist()))
        return [name for name in self.files if counts[name] > 1]

    def find(self, filename: str) -> str | None:
        """The member that the metadata calls `filename`, in any folder and letter case."""
        beside_metadata = "".join(self.metadata_name.rpartition("/")[:2]) + filename
        return beside_metadata if beside_metadata in self.members else self._by_base_name.get(_base(filename))

    @cached_property
    def _by_base_name(self) -> dict[str, str]:
        return {_base(name): name for name in self.files if not is_clutter(name) and not is_escaping(name)}

    def _read_file(self) -> bytes:
        try:
            self._refuse_past(self.path.stat().st_size, limits.UNPACKED_BYTES, "bytes")
            if not (self.path.is_file() or self.path.is_dir()):
                raise PaleoannotError(f"{self.path}: not a regular file")
            data = self.path.read_bytes()
        except FileNotFoundError as error:
            raise PaleoannotError(f"{self.path}: no such file") from error
        except OSError as error:
            raise PaleoannotError(f"{self.path}: cannot be read ({error.strerror})") from error
        if not data:
            raise PaleoannotError(f"{self.path}: the file is empty")
        return data

    @contextmanager
    def _opened(self, name: str) -> Iterator[IO[bytes]]:
        info = self.members[name]
        with self._faults_as(f"{name} cannot be unpacked"):
            # zipfile unpacks bzip2 and LZMA without bound, whatever size the member declares.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("unusual compression; zip the bag again with the default, deflate")
            if info.flag_bits & _ENCRYPTED_FLAG:
                raise zipfile.BadZipFile("it is encrypted")
            with self.zip.open(info) as stream:
                yield stream

    def _find_metadata(self) -> str:
        found = [name for name in self.files if name.lower().endswith(".jsonld")]
        found = [name for name in found if not is_clutter(name) and not is_escaping(name)]
        found = [name for name in found if _base(name) == "metadata.jsonld"] or found
        if not found:
            raise PaleoannotError(f"{self.path}: not a LiPD file: it holds no .jsonld metadata")
        if len(found) > 1:
            raise PaleoannotError(f"{self.path}: holds several metadata files ({', '.join(found[:3])})")
        return found[0]

    def _refuse_past(self, amount: int, limit: int, unit: str) -> None:
        if amount > limit:
            raise PaleoannotError(f"{self.path}: too large: over the limit of {limit:,} {unit}")

    @contextmanager
    def _faults_as(self, cause: str) -> Iterator[None]:
        try:
            yield
        except _ZIP_FAULTS as error:
            raise PaleoannotError(f"{self.path}: {cause} ({error})") from error


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/").removeprefix("./")
    if not info.flag_bits & _UTF8_NAME_FLAG:
        # R and macOS write UTF-8 names without saying so.
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _base(name: str) -> str:
    return normalize("NFC", name.replace("\\", "/").rpartition("/")[2].strip().lower())
