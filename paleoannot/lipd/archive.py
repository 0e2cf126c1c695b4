"""The zip around a LiPD file. Members are read into memory and never become paths on disk."""

import hashlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from paleoannot.errors import PaleoannotError
from paleoannot.lipd import limits

_CHUNK_BYTES = 1 << 20
_UTF8_NAME_FLAG = 0x800
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def fingerprint_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_clutter(name: str) -> bool:
    """The resource forks that macOS adds to a zip."""
    return "__MACOSX" in name.split("/") or name.rpartition("/")[2].startswith("._")


class Archive:
    """A snapshot of the file, so that unsaved work outlives whatever happens to it on disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = self._read_file()
        self._refuse_past(self._declared_members(), limits.MEMBERS, "members")
        with self._faults_as("not a LiPD file: it is not a readable zip archive"):
            self.zip = zipfile.ZipFile(io.BytesIO(self.data))
        self._refuse_past(len(self.zip.infolist()), limits.MEMBERS, "members")
        unpacked = sum(info.file_size for info in self.zip.infolist())
        self._refuse_past(unpacked, limits.UNPACKED_BYTES, "bytes unpacked")
        self.members = {_name_of(info): info for info in self.zip.infolist()}
        self.files = [name for name in self.members if not name.endswith("/")]
        self.metadata_name = self._find_metadata()
        self._refuse_past(self.size(self.metadata_name), limits.METADATA_BYTES, "bytes of metadata")

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.data)

    def size(self, name: str) -> int:
        return self.members[name].file_size

    def chunks(self, name: str) -> Iterator[bytes]:
        with self._faults_as(f"{name} cannot be unpacked"), self.zip.open(self.members[name]) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk

    def read(self, name: str) -> bytes:
        return b"".join(self.chunks(name))

    def find(self, filename: str) -> str | None:
        """The member that the metadata calls `filename`, in any folder and letter case."""
        beside_metadata = self.metadata_name.rpartition("/")[0] + "/" + filename
        return beside_metadata if beside_metadata in self.members else self._by_base_name.get(_base(filename))

    @cached_property
    def _by_base_name(self) -> dict[str, str]:
        return {_base(name): name for name in self.files if not is_clutter(name)}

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

    def _declared_members(self) -> int:
        """From the zip's end record, since zipfile would list a million members before counting them."""
        end = self.data.rfind(b"PK\x05\x06", -(1 << 17))
        return int.from_bytes(self.data[end + 10 : end + 12], "little") if end >= 0 else 0

    def _find_metadata(self) -> str:
        found = [name for name in self.files if name.lower().endswith(".jsonld") and not is_clutter(name)]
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
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & _UTF8_NAME_FLAG:
        # R and macOS write UTF-8 names without saying so.
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _base(name: str) -> str:
    return normalize("NFC", name.replace("\\", "/").rpartition("/")[2].strip().lower())
