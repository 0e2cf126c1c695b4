"""The BagIt layer of a file: where its parts are, and whether the checksums hold."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from unicodedata import normalize

from paleoannot.errors import PaleoannotError
from paleoannot.lipd.archive import Archive, is_clutter

_MANIFEST = re.compile(r"(tag)?manifest-(\w+)\.txt")
_ALGORITHMS = {name for name in hashlib.algorithms_guaranteed if not name.startswith("shake")}
_LINE_BREAKS = {"\n": "%0A", "\r": "%0D"}


@dataclass
class Verdict:
    """Payload files, by their path in the bag, that disagree with the manifests."""

    corrupt: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    misplaced: list[str] = field(default_factory=list)  # Listed without their folder, as lipdR does.

    def damage(self) -> list[str]:
        """What fresh manifests would hide."""
        return [
            *(f"{path} failed its checksum" for path in self.corrupt),
            *(f"{path} was listed in the manifest but missing" for path in self.absent),
        ]


def digests(chunks: Iterable[bytes], algorithms: Iterable[str]) -> dict[str, str]:
    hashes = {name: hashlib.new(name, usedforsecurity=False) for name in algorithms}
    for chunk in chunks:
        for running in hashes.values():
            running.update(chunk)
    return {name: running.hexdigest() for name, running in hashes.items()}


def manifest_line(digest: str, path: str) -> str:
    return f"{digest}  {path.translate(str.maketrans(_LINE_BREAKS))}\n"


class Bag:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.root = self._find_root()
        self.declared = self.root + "bagit.txt" in archive.members
        self.has_payload_folder = archive.metadata_name.startswith(self.root + "data/")
        self.payload = [name for name in archive.files if self._is_payload(name)]
        found = [_MANIFEST.fullmatch(name.removeprefix(self.root)) for name in archive.files]
        usable = [manifest for manifest in found if manifest and manifest[2] in _ALGORITHMS]
        self.algorithms = [manifest[2] for manifest in usable if not manifest[1]]
        self.tag_algorithms = [manifest[2] for manifest in usable if manifest[1]]

    def tag_file(self, name: str) -> bytes:
        return self.archive.read(self.root + name) if self.root + name in self.archive.members else b""

    def verify(self) -> Verdict:
        verdict = Verdict()
        expected: dict[str, dict[str, str]] = {name: {} for name in self.payload}
        by_path = {normalize("NFC", name.removeprefix(self.root)): name for name in self.payload}
        for algorithm in self.algorithms:
            for path, digest in self.manifest(f"manifest-{algorithm}.txt").items():
                member = by_path.get(path) or self.archive.find(path)
                if member not in expected or member is None:
                    verdict.absent += [path] * (path not in verdict.absent)
                    continue
                verdict.misplaced += [path] * (path not in by_path)
                expected[member][algorithm] = digest
        for member, wanted in expected.items():
            path = member.removeprefix(self.root)
            if not wanted:
                verdict.unlisted.append(path)
            elif not self.matches(member, wanted):
                verdict.corrupt.append(path)
        return verdict

    def manifest(self, name: str) -> dict[str, str]:
        """Path to checksum."""
        lines = self.tag_file(name).decode("utf-8-sig", "replace").splitlines()
        entries = (line.strip().split(None, 1) for line in lines if not line.startswith("#"))
        return {_listed_path(entry[1]): entry[0].lower() for entry in entries if len(entry) == 2}

    def matches(self, member: str, wanted: dict[str, str]) -> bool:
        try:
            return digests(self.archive.chunks(member), wanted) == wanted
        except PaleoannotError:
            return False

    def _find_root(self) -> str:
        folders = self.archive.metadata_name.split("/")[:-1]
        parents = ["".join(f"{folder}/" for folder in folders[:depth]) for depth in range(len(folders) + 1)]
        declared = [parent for parent in parents if parent + "bagit.txt" in self.archive.members]
        implied = [parents[depth] for depth, folder in enumerate(folders) if folder == "data"]
        return (declared or implied or parents)[-1]

    def _is_payload(self, name: str) -> bool:
        if self.has_payload_folder:
            return name.startswith(self.root + "data/")
        path = name.removeprefix(self.root)
        is_tag = path in ("bagit.txt", "bag-info.txt") or _MANIFEST.fullmatch(path)
        return name.startswith(self.root) and not is_tag and not is_clutter(name)


def _listed_path(written: str) -> str:
    for character, escape in _LINE_BREAKS.items():
        written = written.replace(escape, character)
    return normalize("NFC", written.lstrip("*").removeprefix("./"))
