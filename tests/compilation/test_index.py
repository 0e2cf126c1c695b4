import os
import pickle
import random
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from paleoannot import locations
from paleoannot.checks.duplicates.verdicts import remember_verdicts
from paleoannot.checks.standards.loading import load_standard
from paleoannot.compilation import cache, findings, index, stamps
from paleoannot.compilation.compilation import Compilation
from paleoannot.compilation.findings import check_folder
from paleoannot.compilation.index import Part, indexed, ranking_inputs
from paleoannot.editing.edits import make_edit
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Dataset, read
from tests.lipd_files import make_lipd, members_of, rezip

readings = []


def site(dataset: Dataset, suffix: str = "") -> str:
    readings.append(dataset.path.stem)
    return dataset.site_name + suffix


def sites(paths, part=None, **options):
    """As a new process would find them, and the files that it had to read."""
    locations.STARTED = time.time_ns()
    readings.clear()
    return [found for _, found in indexed(part or Part(site), paths, **options)], [*readings]


@pytest.fixture(autouse=True)
def started(monkeypatch):
    monkeypatch.setattr(locations, "STARTED", locations.STARTED)


@pytest.fixture
def paths(tmp_path):
    return [make_lipd(tmp_path / f"{name}.lpd") for name in "ab"]


def disguised(path, data):
    """Change a file, and keep its size and time."""
    before = path.stat()
    assert len(data) == before.st_size
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def command(*arguments, **options):
    done = subprocess.run(
        [sys.executable, "-m", "paleoannot", *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr
    return done.stdout


def test_a_file_is_read_once(paths):
    assert sites(paths) == (["Reef", "Reef"], ["a", "b"])
    assert sites(paths) == (["Reef", "Reef"], [])
    assert sites(paths, Part(site, "!")) == (["Reef!", "Reef!"], ["a", "b"])


def test_a_file_that_keeps_its_size_and_time_is_read_again(paths, tmp_path):
    name = "bag/data/metadata.jsonld"
    other = shutil.copy(rezip(paths[0], {}, zipfile.ZIP_STORED), tmp_path / "other")
    sites(paths)
    rezip(other, {name: members_of(other)[name].replace(b"Reef", b"Cave")}, zipfile.ZIP_STORED)
    disguised(paths[0], other.read_bytes())
    assert sites(paths) == (["Cave", "Reef"], ["a"])


def test_pending_edits_count_and_are_not_stored(paths):
    sites(paths)
    pending = {paths[0]: [make_edit(read(paths[0]), "geo.siteName", "Cave")]}
    assert sites(paths, pending=pending) == (["Cave", "Reef"], ["a"])
    assert sites(paths) == (["Reef", "Reef"], [])


def test_a_file_that_has_gone_or_broken_gives_its_error(paths):
    sites(paths)
    paths[0].unlink()
    paths[1].write_text("no zip")
    assert [type(each) for each in sites(paths)[0]] == [PaleoannotError] * 2


@pytest.mark.parametrize(
    "name",
    [
        "settings/settings.toml",
        "settings/vocabulary/local.json",
        "settings/standards/own.toml",
        "state/learned.sqlite",
        "models/recommender/model.onnx",
    ],
)
def test_any_change_to_the_users_own_files_counts(paths, home, name):
    part, file = Part(site, reads=ranking_inputs(home / "models")), home / name
    sites(paths, part)
    file.parent.mkdir(parents=True)
    file.write_bytes(b"one" * 400_000)
    assert sites(paths, part)[1] == ["a", "b"]
    assert sites(paths, part)[1] == []
    disguised(file, b"two" * 400_000)
    assert sites(paths, part)[1] == ["a", "b"]
    file.unlink()
    assert sites(paths, part)[1] == ["a", "b"]


def test_a_job_that_does_not_rank_outlives_what_is_learnt(paths, home):
    sites(paths)
    (home / "state").mkdir()
    (home / "state" / "learned.sqlite").write_text("more")
    assert sites(paths)[1] == []


def test_a_process_stores_nothing_once_what_it_loaded_may_be_old(paths, home):
    locations.STARTED = time.time_ns() - 10**8
    (home / "settings").mkdir()
    (home / "settings" / "settings.toml").write_text("")
    list(indexed(Part(site), paths))
    assert sites(paths)[1] == ["a", "b"]


def test_the_users_new_synonym_shows_in_a_process_that_is_running(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "zork"}])

    def names():
        compilation = Compilation([path], checks=False)
        compilation.read_all()
        return [column.name for column in compilation.files[path].columns]

    assert names() == ["zork"]
    command("vocab", "add-synonym", "variableName", "zork", "temperature")
    assert names() == ["temperature"]


def test_a_change_to_the_code_or_the_bundled_vocabulary_counts(paths, tmp_path):
    program = tmp_path / "program"
    for folder in (locations.PACKAGE, locations.bundled("vocab")):
        shutil.copytree(folder, program / folder.name, ignore=shutil.ignore_patterns("bundled_models"))
    script = (
        "import sys, pathlib; from paleoannot.compilation.index import *;"
        "from paleoannot.compilation.summaries import summary_of;"
        "(_, s), = indexed(Part(summary_of), [pathlib.Path(sys.argv[1])]); print(s.regions, s.words)"
    )

    def summary():
        return subprocess.check_output([sys.executable, "-B", "-c", script, paths[0]], cwd=program, text=True)

    assert "Indian Ocean" in summary()
    regions = program / "vocab" / "regions.toml"
    disguised(regions, regions.read_bytes().replace(b"Indian Ocean", b"Indian Water"))
    assert "Indian Water" in summary()
    code = program / "paleoannot" / "compilation" / "summaries.py"
    disguised(code, code.read_bytes().replace(b'site_name}".casefold()', b'site_name}".swapcase()'))
    shutil.rmtree(code.parent / "__pycache__", ignore_errors=True)
    assert "rEEF" in summary()


def test_a_standard_that_is_changed_elsewhere_counts(paths, tmp_path):
    own = tmp_path / "own.toml"

    def verdict(field):
        own.write_text(f'version = 1\n[[item]]\nlabel = "It"\nfield = "{field}"\n')
        return check_folder(paths, standards=[load_standard(own)]).reports[0].checklists.popitem()[1].verdict

    assert [verdict("archiveType"), verdict("description")] == ["meets", "falls short"]


@pytest.mark.parametrize("damage", ["delete", "empty", "cut", "text", "folder", "schema", *range(12)])
def test_damage_only_costs_time(paths, damage):
    sites(paths)
    file = cache.cache_path()
    data = bytearray(file.read_bytes())
    file.unlink()
    if damage == "folder":
        file.mkdir()
    elif damage == "schema":
        with closing(sqlite3.connect(file)) as database:
            database.execute("CREATE TABLE results (other)")
    elif isinstance(damage, int):
        used = [at for at, byte in enumerate(data) if byte]
        for at in random.Random(damage).sample(used, damage + 1):
            data[at] ^= 1 << damage % 8
        file.write_bytes(data.replace(b"Reef", b"Beef"))
    elif damage != "delete":
        file.write_bytes({"empty": b"", "cut": data[:5000], "text": b"no database " * 99}[damage])
    assert sites(paths) == (["Reef", "Reef"], ["a", "b"])
    assert sites(paths)[0] == ["Reef", "Reef"]
    if isinstance(damage, str) and damage != "folder":
        assert sites(paths)[1] == []


@pytest.mark.parametrize("pragma", ["query_only = ON", "max_page_count = 1"])
def test_a_read_only_or_full_disk_only_costs_time(paths, monkeypatch, pragma):
    sites(paths[:1])
    connect = sqlite3.connect

    def limited(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute(f"PRAGMA {pragma}")
        return database

    monkeypatch.setattr(sqlite3, "connect", limited)
    long = Part(site, "!" * 50_000)
    for _ in range(2):
        assert sites(paths, long) == (["Reef" + "!" * 50_000] * 2, ["a", "b"])
    assert sites(paths[:1]) == (["Reef"], [])


def test_a_cache_folder_that_cannot_be_made_only_costs_time(paths, home):
    (home / "cache").write_text("a file")
    assert sites(paths) == sites(paths) == (["Reef", "Reef"], ["a", "b"])


def test_a_process_that_holds_the_cache_does_not_stop_another(paths, monkeypatch):
    sites(paths)
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(cache.cache_path())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert sites(paths) == (["Reef", "Reef"], ["a", "b"])
    assert sites(paths)[1] == []


def test_two_processes_share_it(paths):
    script = (
        "import sys; from paleoannot.compilation.cache import *\n"
        "for n in range(100): remember([Entry(f'{sys.argv[1]} {n}'.encode(), b'', b'x')]); recall([b''])"
    )
    running = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "ab"]
    assert [each.wait() for each in running] == [0, 0]
    assert len(cache.recall([b"%s %d" % (name, n) for name in (b"a", b"b") for n in range(100)])) == 200


def test_it_does_not_grow_without_bound(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)
    for number in range(100):
        cache.remember([cache.Entry(b"%d" % number, b"", os.urandom(10_000))])
    assert cache.cache_path().stat().st_size < 250_000
    assert list(cache.recall([b"0", b"99"])) == [b"99"]


def test_loading_it_runs_no_code(paths, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    sites(paths)
    with closing(sqlite3.connect(cache.cache_path())) as database:
        rows = database.execute("SELECT place, inputs FROM results").fetchall()
    cache.remember([cache.Entry(*row, pickle.dumps(Trap())) for row in rows])
    assert sites(paths) == (["Reef", "Reef"], ["a", "b"])
    assert not (tmp_path / "sprung").exists()


def test_text_that_is_not_unicode_is_given_all_the_same(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "a\ud800"}], geo={"siteName": "\ud800"})
    assert sites([path])[0] == sites([path])[0] == ["\ud800"]
    compilation = Compilation([path])
    compilation.read_all()
    assert compilation.files[path].site == "\ud800"
    assert compilation.findings(path) == check_folder([path]).reports[0].findings != []


@pytest.fixture
def copies(tmp_path):
    values = [round(random.Random(n).gauss(0, 1), 3) for n in range(60)]
    columns = [{"variableName": "year", "units": "AD", "values": range(1900, 1960)}]
    return [
        make_lipd(tmp_path / f"{n}.lpd", [*columns, {"variableName": "d18o", "values": values}])
        for n in "abc"
    ]


def test_a_second_check_reads_and_compares_nothing_and_says_the_same(copies, monkeypatch):
    assert stamps.is_as_loaded()
    standards = [load_standard("lipdverse"), load_standard("pages2k")]
    first = check_folder(copies, standards=standards)
    assert len(first.duplicates) == 3
    monkeypatch.setattr(index, "read", None)
    monkeypatch.setattr(findings, "findings_between", None)
    assert check_folder(copies, standards=standards) == first


def test_findings_between_files_follow_verdicts_and_changes(copies):
    def pairs():
        return [(p.first.stem + p.second.stem, p.verdict) for p in check_folder(copies).duplicates]

    pairs()
    make_lipd(copies[2])
    assert pairs() == [("ab", "")]
    remember_verdicts([check_folder(copies).duplicates[0].key], "different")
    assert pairs() == [("ab", "different")]


def test_a_compilation_follows_pending_edits_in_batches(copies):
    pending, taken = {}, {}
    compilation = Compilation(copies, pending)
    compilation.follow(Part(site), lambda path, found, edits: taken.update({path.stem: (found, len(edits))}))
    overtaken = compilation.next_batch()
    overtaken.run()
    pending[copies[0]] = [make_edit(read(copies[0]), "geo.siteName", "Cave")]
    compilation.changed(copies[:1])
    list(compilation.absorb(overtaken))
    assert compilation.files[copies[0]] is None
    while compilation.unread:
        batch = compilation.next_batch(first=copies[-1:])
        batch.run()
        list(compilation.absorb(batch))
    assert taken == {"a": ("Cave", 1), "b": ("Reef", 0), "c": ("Reef", 0)}
    assert compilation.matching_files("cave") == compilation.matching_files("unsaved") == copies[:1]
    compilation.read_all()
    assert compilation.matching_files("finding:duplicate") == copies
    assert compilation.tally(copies[2]).warnings == sum(
        finding.severity == "warning" for finding in compilation.findings(copies[2])
    )
    compilation.judge(compilation.duplicates, "different")
    compilation.read_all()
    assert compilation.matching_files("finding:duplicate") == []
