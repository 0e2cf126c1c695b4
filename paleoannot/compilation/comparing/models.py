"""The models of two copies of a file, which are alike only if every value is."""

import hashlib
from contextlib import suppress

from paleoannot.editing.pairing import Pairing
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset
from paleoannot.lipd.pruning import filenames_in

Model = tuple[Dataset, str]  # With its id.


def pair_models(old: Dataset, new: Dataset) -> Pairing[Model]:
    paired = Pairing(*([(dataset, id) for id in dataset.models] for dataset in (old, new)))
    paired.by(_mark, in_order=True)
    return paired


def _mark(model: Model) -> str:
    dataset, id = model
    digests = []
    for name in filenames_in(dataset.models[id]):
        with suppress(PaleoannotError):
            digests.append(hashlib.sha256(dataset.csv(name).translate(None, b'\r"')).hexdigest())
    return " ".join([id[0].strip("0123456789"), *sorted(digests)])
