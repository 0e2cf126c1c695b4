"""Leave-one-out accuracy of the matcher beside plain rapidfuzz, and its speed.

    python benchmarks/matching.py TABLES [--misses FIELD] [--lipd FOLDER]

TABLES is the folder of LiPDverse's vocabulary tables. With --lipd, tables' profiles are measured instead.
"""

import argparse
import statistics
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from rapidfuzz import fuzz, process, utils

from paleoannot import names
from paleoannot.columns.profile import entry_of, read_table
from paleoannot.columns.quantities import archive_of, term_of
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import find_files, read
from paleoannot.vocabulary import Vocabulary, is_marker
from paleoannot.vocabulary.building.sources import TABLES
from paleoannot.vocabulary.building.sources import read_table as read_terms
from paleoannot.vocabulary.lexicon import Lexicon
from paleoannot.vocabulary.matcher import Matcher
from paleoannot.vocabulary.spelling import letters


def listed_synonyms(table: Path) -> dict[str, set[str]]:
    """Each synonym's terms. A synonym that is itself a term is no test."""
    rows = [row for row in read_terms(table) if not is_marker(row.term)]
    terms = {row.term for row in rows}
    cases = defaultdict(set)
    for row in rows:
        if row.synonym and row.synonym not in terms:
            cases[row.synonym].add(row.term)
    return cases


def without(lexicon: Lexicon, text: str) -> Lexicon:
    """Drop every synonym and label with the text's letters and digits, whichever source it came from."""
    gone = letters(text)
    return Lexicon(
        lexicon.terms,
        [synonym for synonym in lexicon.synonyms if letters(synonym.via) != gone],
        [(label, term) for label, term in lexicon.labels if letters(label) != gone],
        lexicon.compiled,
    )


def plain_rapidfuzz(lexicon: Lexicon, text: str) -> list[str]:
    rows = [(term, term) for term in lexicon.terms]
    rows += [(synonym.via, synonym.term) for synonym in lexicon.synonyms] + lexicon.labels
    spellings = [spelling for spelling, _ in rows]
    found = process.extract(text, spellings, scorer=fuzz.WRatio, processor=utils.default_process, limit=None)
    return list(dict.fromkeys(rows[row][1] for _, _, row in found))


def leave_one_out(tables: Path, show_misses: str | None) -> None:
    vocabulary = Vocabulary()
    disagreements = []
    print("\n| Field | Synonyms | Top-1 | Top-5 | rapidfuzz top-1 | rapidfuzz top-5 | Safe | Other term |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for field, (table, _) in TABLES.items():
        cases = listed_synonyms(tables / table)
        hits, safe, other = [0, 0, 0, 0], 0, 0
        for text, wanted in cases.items():
            lexicon = without(vocabulary.matcher(field).lexicon, text)
            matches = Matcher(field, lexicon, vocabulary.matcher(names.UNITS).understand).match(text)
            ours, plain = [match.term for match in matches], plain_rapidfuzz(lexicon, text)
            for place, top in enumerate([ours[:1], ours[:5], plain[:1], plain[:5]]):
                hits[place] += bool(wanted.intersection(top))
            if field == show_misses and not wanted.intersection(ours[:5]):
                print(f"missed {text!r}: {', '.join(wanted)}; offered {', '.join(ours[:3])}")
            if matches and matches[0].safe:
                safe += 1
                if ours[0] not in wanted:
                    other += 1
                    disagreements.append(f"{field}: {text!r} is {ours[0]}; the table has {', '.join(wanted)}")
        shares = " | ".join(f"{count / len(cases):.3f}" for count in hits)
        print(f"| {field} | {len(cases)} | {shares} | {safe} | {other} |")
    print("\nGiven as same or adds with another term than the table's:", *disagreements, sep="\n")


def speed(tables: Path) -> None:
    """Type every tenth listed synonym, one key at a time, into a freshly loaded vocabulary."""
    print("| Field | Keystrokes | First, ms | Median, ms | 99th percentile, ms | Slowest, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    for field, (table, _) in TABLES.items():
        vocabulary, times = Vocabulary(), []
        for text in list(listed_synonyms(tables / table))[::10]:
            for length in range(1, len(text) + 1):
                start = time.process_time()
                vocabulary.search(field, text[:length])
                times.append(1000 * (time.process_time() - start))
        first, *rest = times
        tail = statistics.quantiles(rest, n=100, method="inclusive")[-1]
        median = statistics.median(rest)
        print(f"| {field} | {len(times)} | {first:.0f} | {median:.2f} | {tail:.2f} | {max(rest):.1f} |")


def profiles(folder: Path) -> None:
    """The time to profile each table, and the units that it points to when the units are hidden."""
    tables = []
    for path in find_files([folder]):
        with suppress(PaleoannotError):
            dataset = read(path)
            archive = archive_of(dataset)
            tables += (([*map(entry_of, each.columns)], archive, each.is_chron) for each in dataset.tables)
    start = time.process_time()
    count = sum(len(read_table(*table).columns) for table in tables)
    print(f"{count} columns, {1000 * (time.process_time() - start) / count:.2f} ms each")
    found = defaultdict(list)
    for entries, archive, is_chron in tables:
        hidden = read_table([entry._replace(units="") for entry in entries], archive, is_chron)
        for entry, column in zip(entries, hidden.columns, strict=True):
            units = term_of(names.UNITS, entry.units)
            if units not in ("", "unitless") and column.shape.has_numbers:
                found[column.units_basis if column.units else "none"].append(column.units == units)
    for basis, hits in sorted(found.items()):
        print(f"{basis}: {len(hits)} columns, {statistics.mean(hits):.3f} as in the file")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--misses", metavar="FIELD", help="list this field's synonyms outside the top five")
    parser.add_argument("--lipd", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if arguments.lipd:
        profiles(arguments.lipd)
    else:
        speed(arguments.tables)  # first, so that it is not charged for collecting the other's garbage
        leave_one_out(arguments.tables, arguments.misses)
