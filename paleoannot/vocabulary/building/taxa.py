"""The genera in Neotoma's list of taxa and in a list of planktic foraminifera, by group."""

import csv
import gzip
import re
from collections import Counter, defaultdict
from pathlib import Path

from paleoannot.errors import PaleoannotError
from paleoannot.vocabulary import store

NEOTOMA, FORAMINIFERA = "neotoma-variables.csv.gz", "foraminifera.csv.gz"
# Neotoma's groups, and the proxy term of each. Vertebrates and beetles are not counted down a core.
_GROUPS = {"VPL": "pollen", "DIA": "diatom", "DIN": "dinocyst", "OST": "ostracod", "TES": "amoeba"}
_GROUPS |= dict.fromkeys(["ALG", "BRY", "FUN", "MOL", "SIL"], "")
_NAME = re.compile(r"(?:cf\. )?([A-Z][a-z]{3,})(?: ([a-z]{4,})\b)?")


def build_taxa(tables: Path, out: Path) -> None:
    named = [(row["taxonname"], _GROUPS.get(row["taxagroupid"])) for row in _rows(tables / NEOTOMA)]
    named += [(row["scientificname"], "foraminifera") for row in _rows(tables / FORAMINIFERA)]
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for name, group in named:
        if group is not None and (found := _NAME.match(name)):
            uses[found[1].lower()][group] += 1
            if found[2] and group in ("foraminifera", "dinocyst"):  # Headers shorten these to `G. ruber`.
                uses[f"{found[1][0].lower()}.{found[2]}"][group] += 1
    groups = defaultdict(list)
    for name, counts in sorted(uses.items()):
        groups[counts.most_common(1)[0][0]].append(name)
    store.write(out / "taxa.json", {"groups": [[group, " ".join(groups[group])] for group in sorted(groups)]})


def _rows(path: Path) -> list[dict[str, str]]:
    try:
        with gzip.open(path, "rt", encoding="utf-8", errors="replace", newline="") as stream:
            return list(csv.DictReader(stream))
    except (OSError, EOFError, csv.Error) as error:
        raise PaleoannotError(f"{path}: cannot be read ({error})") from error
