"""The one writer: new metadata, every other member as it was, and manifests to match."""

import re
import time
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from paleoannot.atomic import replacing
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import json_text
from paleoannot.lipd.archive import Archive, is_clutter
from paleoannot.lipd.bag import Bag, digests, manifest_line
from paleoannot.lipd.dataset import Dataset
from paleoannot.lipd.keys import Node

_DECLARATION = b"BagIt-Version: 0.97\nTag-File-Character-Encoding: UTF-8\n"
_SOUND_DECLARATION = re.compile(
    rb"BagIt-Version: *(0\.9[3-7]|1\.0)\s+Tag-File-Character-Encoding: *(?i:UTF-8)\s*"
)
_OXUM = re.compile(rb"(?im)^(Payload-Oxum:)[^\r\n]*")


class ChangedOnDiskError(PaleoannotError):
    """The file is no longer the one that was opened."""


def write(dataset: Dataset, metadata: Node, target: Path) -> None:
    """Write the data set to `target`, atomically, with `metadata` in place of its own."""
    text = json_text.rewrite(dataset.text, metadata)
    if json_text.parse(text) != metadata:
        raise PaleoannotError(f"{dataset.path}: not saved: the changes did not read back as they were made")
    if len(dataset.archive.members) < len(dataset.archive.zip.infolist()):
        raise PaleoannotError(f"{dataset.path}: not saved: two members of the zip have one name")
    with replacing(target, like=dataset.path) as stream:
        _Repacker(Bag(dataset.archive), stream).repack(text.encode(dataset.encoding, "surrogatepass"))
        if target.resolve() == dataset.path.resolve():
            _refuse_if_changed(dataset.archive)


def _refuse_if_changed(archive: Archive) -> None:
    if not archive.path.exists() or archive.path.read_bytes() != archive.data:
        raise ChangedOnDiskError(f"{archive.path}: not saved: it has changed on disk since it was opened")


class _Repacker:
    def __init__(self, bag: Bag, stream: BinaryIO) -> None:
        self.bag = bag
        self.archive = bag.archive
        self.zip = zipfile.ZipFile(stream, "w")
        self.algorithms = bag.algorithms or bag.tag_algorithms or ["md5"]
        self.tag_algorithms = bag.tag_algorithms if bag.algorithms else self.algorithms
        self.root = bag.root or ("" if bag.has_payload_folder or bag.declared else "bag/")
        self.sums: dict[str, dict[str, str]] = {}

    def repack(self, metadata: bytes) -> None:
        bag, archive = self.bag, self.archive
        folder = self.root if bag.has_payload_folder else self.root + "data/"
        payload = {name: folder + name.removeprefix(bag.root) for name in bag.payload}
        rebuilt = {
            "bagit.txt",
            "bag-info.txt",
            *(f"manifest-{algorithm}.txt" for algorithm in self.algorithms),
            *(f"tagmanifest-{algorithm}.txt" for algorithm in self.tag_algorithms),
        }
        with self.zip:
            for name in archive.members:
                if name == archive.metadata_name:
                    self._put(payload[name], [metadata], name)
                elif name not in {bag.root + tag for tag in rebuilt}:
                    self._put(payload.get(name, name), archive.chunks(name), name)
            self._put_tags(list(payload.values()))

    def _put_tags(self, payload: list[str]) -> None:
        declaration = self.bag.tag_file("bagit.txt")
        self._put_tag("bagit.txt", declaration if _SOUND_DECLARATION.fullmatch(declaration) else _DECLARATION)
        if self.bag.root + "bag-info.txt" in self.archive.members:
            oxum = f" {sum(self.zip.getinfo(name).file_size for name in payload)}.{len(payload)}".encode()
            self._put_tag(
                "bag-info.txt", _OXUM.sub(lambda old: old[1] + oxum, self.bag.tag_file("bag-info.txt"))
            )
        for algorithm in self.algorithms:
            self._put_tag(f"manifest-{algorithm}.txt", self._manifest(payload, algorithm))
        others = sorted(self.sums.keys() - set(payload))
        tags = [n for n in others if n.startswith(self.root) and not n.endswith("/") and not is_clutter(n)]
        for algorithm in self.tag_algorithms:
            self._put_tag(f"tagmanifest-{algorithm}.txt", self._manifest(tags, algorithm))

    def _manifest(self, names: list[str], algorithm: str) -> bytes:
        return "".join(
            manifest_line(self.sums[n][algorithm], n.removeprefix(self.root)) for n in names
        ).encode()

    def _put_tag(self, name: str, data: bytes) -> None:
        self._put(self.root + name, [data], self.bag.root + name)

    def _put(self, name: str, chunks: Iterable[bytes], old_name: str) -> None:
        info = zipfile.ZipInfo(name, time.localtime()[:6])
        info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
        if old := self.archive.members.get(old_name):
            info.external_attr, info.create_system, info.comment = (
                old.external_attr,
                old.create_system,
                old.comment,
            )
            info.compress_type = old.compress_type
            if not isinstance(chunks, list):  # Copied, not rewritten.
                info.date_time = max(old.date_time, (1980, 1, 1, 0, 0, 0))
        self.zip.comment = self.archive.zip.comment
        with self.zip.open(info, "w") as member:

            def written() -> Iterator[bytes]:
                for chunk in chunks:
                    member.write(chunk)
                    yield chunk

            self.sums[name] = digests(written(), {*self.algorithms, *self.tag_algorithms})
