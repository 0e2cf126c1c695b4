"""The zip and its BagIt manifests."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from paleoannot.checks.finding import quoted
from paleoannot.checks.rules import Fault, rule
from paleoannot.lipd import Dataset
from paleoannot.lipd.archive import Archive, is_escaping
from paleoannot.lipd.bag import Bag, Verdict
from paleoannot.lipd.changelog import earlier_bag_faults

_verdicts: WeakKeyDictionary[Archive, Verdict] = WeakKeyDictionary()


def _verdict(dataset: Dataset) -> Verdict:
    """Unpacks every member, ensembles too, so it is done once for all the rules."""
    if dataset.archive not in _verdicts:
        _verdicts[dataset.archive] = Bag(dataset.archive).verify()
    return _verdicts[dataset.archive]


def _is_whole(bag: Bag) -> bool:
    return bool(bag.declared and bag.algorithms and bag.has_payload_folder)


@rule("bag", "structure.unsafe-member", "error", "Zip members that would unpack outside the bag")
def _unsafe_members(dataset: Dataset) -> Iterator[Fault]:
    for name in filter(is_escaping, dataset.archive.members):
        yield Fault(f"{quoted(name)} would unpack outside the bag", advice="remove it from the zip")


@rule("bag", "structure.repeated-member", "error", "Zip members that share a name")
def _repeated_members(dataset: Dataset) -> Iterator[Fault]:
    for name in dataset.archive.repeated_names():
        yield Fault(f"the zip holds {name} twice", advice="remove one before saving")


@rule("bag", "structure.checksum", "error", "Contents that fail their checksum")
def _checksums(dataset: Dataset) -> Iterator[Fault]:
    for path in _verdict(dataset).corrupt:
        yield Fault(f"{path} fails its checksum", advice="compare it with a trusted copy")


@rule("bag", "structure.missing-payload", "error", "Contents that are listed but absent")
def _absent(dataset: Dataset) -> Iterator[Fault]:
    for path in _verdict(dataset).absent:
        yield Fault(f"{path} is in the manifest but not the bag", advice="take it from a trusted copy")


@rule("bag", "structure.unlisted-payload", "error", "Contents that the manifest does not list")
def _unlisted(dataset: Dataset) -> Iterator[Fault]:
    for path in _verdict(dataset).unlisted:
        yield Fault(f"{path} is not in the manifest", advice="if it belongs, a save lists it")


@rule("bag", "structure.no-bag", "warning", "Files that are not a whole bag")
def _no_bag(dataset: Dataset) -> Iterator[Fault]:
    if not _is_whole(Bag(dataset.archive)):
        yield Fault("bagit.txt, the manifest or data/ is missing", advice="any save makes a whole bag")


@rule("bag", "structure.manifest-paths", "warning", "Manifests that leave out data/")
def _manifest_paths(dataset: Dataset) -> Iterator[Fault]:
    if _verdict(dataset).misplaced and _is_whole(Bag(dataset.archive)):
        yield Fault("the manifest's paths leave out data/", advice="any save mends them")


@rule("bag", "structure.tag-files", "warning", "Tag files that are out of date")
def _tag_files(dataset: Dataset) -> Iterator[Fault]:
    bag, verdict = Bag(dataset.archive), _verdict(dataset)
    if _is_whole(bag) and not (verdict.misplaced or verdict.damage()) and (stale := bag.stale_tag_files()):
        yield Fault(f"{', '.join(stale)} no longer fits the bag", advice="any save mends that")


@rule("bag", "structure.earlier-checksum", "warning", "Checksums that failed before an earlier save")
def _history(dataset: Dataset) -> Iterator[Fault]:
    for faults in earlier_bag_faults(dataset.metadata):
        yield Fault(
            f"before an earlier save, {faults}",
            advice="compare with a good copy, then remove that changelog note",
        )
