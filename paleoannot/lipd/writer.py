"""The one writer: new metadata, every member that no edit changed as it was, and manifests to match."""

import hashlib
import os
import re
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from paleoannot.atomic import replacing
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import json_text, limits
from paleoannot.lipd.archive import Archive, is_clutter, is_escaping
from paleoannot.lipd.bag import OXUM, Bag
from paleoannot.lipd.create import compression_for
from paleoannot.lipd.dataset import Dataset
from paleoannot.lipd.keys import Node
from paleoannot.text import decode

_DECLARATION = "BagIt-Version: 0.97\nTag-File-Character-Encoding: UTF-8\n"
_SOUND_DECLARATION = re.compile(
    r"BagIt-Version: (0\.9[6-7]|1\.0)\r?\nTag-File-Character-Encoding: (?i:UTF-8)[\r\n]*"
)
_HOW_PACKED_FLAGS = 0b111

Csvs = dict[str, bytes | None]  # By the filename that the metadata gives. None takes one out.


class ChangedOnDiskError(PaleoannotError):
    """The file is no longer the one that was opened."""


def write(dataset: Dataset, metadata: Node, target: Path, csvs: Csvs | None = None) -> None:
    """Write to `target`, atomically, with `metadata` and `csvs` in place of its own."""
    archive = dataset.archive
    if repeated := archive.repeated_names():
        raise PaleoannotError(f"{dataset.path}: not saved: the zip holds {repeated[0]} twice; remove one")
    last_check: Callable[[], None] | None = None
    if is_same_file(target, dataset.path):
        last_check = partial(_refuse_if_changed, archive)
    try:
        data = _encoded(dataset, metadata)
        with replacing(target, like=dataset.path, last_check=last_check) as stream:
            _Repacker(Bag(archive), stream).repack(data, csvs or {})
    except MemoryError:
        raise PaleoannotError(f"{dataset.path}: not saved: there is not enough memory") from None


def is_same_file(one: Path, other: Path) -> bool:
    """Whether replacing one replaces the other, through a link or on a disk that ignores letter case."""
    real, other_real = os.path.realpath(one), os.path.realpath(other)
    try:
        return real == other_real or (real.casefold() == other_real.casefold() and one.samefile(other))
    except OSError:
        return False


def _encoded(dataset: Dataset, metadata: Node) -> bytes:
    """The new metadata file, proved to read back as `metadata`."""
    try:
        data = json_text.rewrite(dataset.text, metadata).encode(dataset.encoding)
        if len(data) > limits.METADATA_BYTES:
            raise ValueError(f"it is over the limit of {limits.METADATA_BYTES:,} bytes")
        if json_text.parse(decode(data)) != metadata:
            raise ValueError("it differs from what was approved")
    except ValueError as error:
        raise PaleoannotError(
            f"{dataset.path}: not saved: the metadata would not read back: {error}"
        ) from error
    return data


def _refuse_if_changed(archive: Archive) -> None:
    try:
        with archive.path.open("rb") as stream:
            unchanged = hashlib.file_digest(stream, "sha256").hexdigest() == archive.fingerprint
    except FileNotFoundError:
        unchanged = False
    if not unchanged:
        raise ChangedOnDiskError(f"{archive.path}: not saved: it has changed on disk since it was opened")


class _Repacker:
    def __init__(self, bag: Bag, stream: BinaryIO) -> None:
        self.bag = bag
        self.archive = bag.archive
        self.stream = stream
        self.zip = zipfile.ZipFile(stream, "w")
        self.algorithms = bag.algorithms or bag.tag_algorithms or ["md5"]
        self.tag_algorithms = bag.tag_algorithms if bag.algorithms else self.algorithms
        self.all_algorithms = {*self.algorithms, *self.tag_algorithms}
        self.root = bag.root or ("" if bag.has_payload_folder or bag.declared else "bag/")
        self.sums: dict[str, dict[str, str]] = {}

    def repack(self, metadata: bytes, csvs: Csvs) -> None:
        bag, archive = self.bag, self.archive
        held = {name: member for name in csvs if (member := archive.find(name)) in bag.payload and member}
        added = {name: data for name, data in csvs.items() if data is not None and name not in held}
        changed = {member: csvs[name] for name, member in held.items()} | {archive.metadata_name: metadata}
        folder = self.root if bag.has_payload_folder else self.root + "data/"
        payload = {name: folder + name.removeprefix(bag.root) for name in bag.payload}
        tags = (
            "bagit.txt",
            "bag-info.txt",
            *(f"manifest-{algorithm}.txt" for algorithm in self.algorithms),
            *(f"tagmanifest-{algorithm}.txt" for algorithm in self.tag_algorithms),
        )
        rebuilt = {bag.root + tag for tag in tags}
        self.zip.comment = archive.zip.comment
        with self.zip:
            for name in filter(None, archive.members):
                if (data := changed.get(name)) is not None:
                    self._put(payload[name], data, name)
                elif name in changed:
                    del payload[name]
                elif name not in rebuilt:
                    self._copy(payload.get(name, name), name)
            beside = payload[archive.metadata_name].rpartition("/")[0]
            for name, data in added.items():
                self._put(f"{beside}/{name}", data, "")
            self._put_tags([*payload.values(), *(f"{beside}/{name}" for name in added)])

    def _put_tags(self, payload: list[str]) -> None:
        declaration = self.bag.tag_file("bagit.txt")
        self._put_tag("bagit.txt", declaration if _SOUND_DECLARATION.fullmatch(declaration) else _DECLARATION)
        if self.bag.root + "bag-info.txt" in self.archive.members:
            oxum = f" {sum(self.zip.getinfo(name).file_size for name in payload)}.{len(payload)}"
            info = self.bag.tag_file("bag-info.txt")
            self._put_tag("bag-info.txt", OXUM.sub(lambda old: old[1] + oxum, info))
        for algorithm in self.algorithms:
            self._put_tag(f"manifest-{algorithm}.txt", self._manifest(payload, algorithm))
        others = sorted(name for name in self.sums.keys() - set(payload) if name.startswith(self.root))
        tags = [name for name in others if not (name.endswith("/") or is_clutter(name) or is_escaping(name))]
        for algorithm in self.tag_algorithms:
            self._put_tag(f"tagmanifest-{algorithm}.txt", self._manifest(tags, algorithm))

    def _manifest(self, names: list[str], algorithm: str) -> str:
        lines = (
            self.bag.manifest_line(self.sums[name][algorithm], name.removeprefix(self.root)) for name in names
        )
        return "".join(lines)

    def _put_tag(self, name: str, text: str) -> None:
        self._put(self.root + name, text.encode(errors="replace"), self.bag.root + name)

    def _put(self, name: str, data: bytes, old_name: str) -> None:
        self.zip.writestr(self._info(name, old_name), data, zipfile.ZIP_DEFLATED, compression_for(data))
        self.sums[name] = self._digests(data)

    def _copy(self, name: str, old_name: str) -> None:
        """Copy the member still compressed: that is quick, and keeps even one that cannot be unpacked."""
        old, info = self.archive.members[old_name], self._info(name, old_name)
        info.date_time = old.date_time
        self.zip.writestr(info, self.archive.packed(old_name), zipfile.ZIP_STORED)
        # zipfile has no raw copy, so the bytes go in as a stored member whose header is then corrected.
        info.compress_type, info.CRC, info.file_size = old.compress_type, old.CRC, old.file_size
        info.flag_bits |= old.flag_bits & _HOW_PACKED_FLAGS
        end = self.stream.tell()
        self.stream.seek(info.header_offset)
        self.stream.write(info.FileHeader(zip64=False))
        self.stream.seek(end)
        try:
            self.sums[name] = self.archive.digests(old_name, self.all_algorithms)
        except PaleoannotError:  # Nothing can vouch for it, so it goes on failing its checksum.
            self.sums[name] = {algorithm: "0" * len(empty) for algorithm, empty in self._digests(b"").items()}

    def _info(self, name: str, old_name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
        info.external_attr = 0o644 << 16
        if old := self.archive.members.get(old_name):
            info.external_attr, info.create_system = old.external_attr, old.create_system
            info.comment = old.comment
        return info

    def _digests(self, data: bytes) -> dict[str, str]:
        return {a: hashlib.new(a, data, usedforsecurity=False).hexdigest() for a in self.all_algorithms}
