"""The Findings tab: mending, doubts, duplicates and standards."""

from paleoannot.lipd import read
from tests.app.driving import (
    command,
    contents,
    edits,
    narrow,
    press,
    prose,
    run,
    running,
    save,
    tab,
)
from tests.checks.running import lines_of, record, site, wiggles
from tests.lipd_files import metadata_of

STRING_AUTHOR = {"pub": [{"title": "T", "author": "Cobb, K.; Charles, C.", "year": 2000, "journal": "J"}]}
ASHORE = {"archiveType": "MarineSediment", **site(20.75, 18.58, -2263)}


async def test_one_key_goes_from_a_finding_to_its_field_and_the_list_follows(tmp_path):
    path = record(
        tmp_path / "a.lpd", wiggles(1), pub=[{"title": "T", "author": [{"name": "A"}], "year": 2000}]
    )
    async with running(path) as pilot:
        assert "enter edit journal" in await tab(pilot, "Findings")
        assert "There are no findings." in await press(pilot, "enter", *"Nature", "escape", "escape")
        assert "has no journal" in await press(pilot, "u")
        await press(pilot, "r", "s", "enter")
    assert metadata_of(path)["pub"][0]["journal"] == "Nature"


async def test_an_offered_move_is_taken_by_its_number_and_never_in_bulk(tmp_path):
    paths = [record(tmp_path / f"{n}.lpd", wiggles(n), **ASHORE) for n in range(2)]
    async with running(tmp_path) as pilot:
        assert "1 Change the sign of the longitude" in await tab(pilot, "Findings")
        assert "one at a time" in await press(pilot, "m", "a", "1")
        assert not edits(pilot)
        await press(pilot, "escape", "1", "s", "enter")
    assert [read(path).longitude for path in paths] == [-18.58, 18.58]


async def test_a_doubt_is_dismissed_for_good(tmp_path):
    async with running(path := record(tmp_path / "a.lpd", wiggles(1), **ASHORE)) as pilot:
        number = prose(await tab(pilot, "Findings")).partition(" It is right as it stands")[0][-1]
        assert "There are no findings." in await press(pilot, number)
        await save(pilot)
    assert (lines_of(path, "--rule", "site"), read(path).longitude) == ([], 18.58)


async def test_the_files_shown_are_mended_by_rule_or_whole_in_one_step_each(tmp_path):
    names = ("kept", "mend1", "mend2", "mend3")
    paths = [
        record(tmp_path / f"{n}.lpd", wiggles(i), datasetId=None, **STRING_AUTHOR)
        for i, n in enumerate(names)
    ]
    async with running(tmp_path) as pilot:
        await tab(pilot, "Findings")
        assert "m Mend 3" in await narrow(pilot, "mend about:author")
        await press(pilot, "m")
        assert {edit.field for edit in edits(pilot)} == {"pub.author"}
        await tab(pilot, "Files")
        await press(pilot, "m")
        assert len(pilot.app.workspace.done) == 2
        await save(pilot)
    assert ["datasetId" in metadata_of(path) for path in paths] == [False, True, True, True]
    assert metadata_of(paths[1])["pub"][0]["author"] == [{"name": "Cobb, K."}, {"name": "Charles, C."}]


async def test_both_of_a_pair_are_shown_and_check_honours_the_answer(tmp_path):
    path = record(tmp_path / "[b]a.lpd", wiggles(1), dataSetName="a", datasetId="a")
    record(tmp_path / "b.lpd", wiggles(1) * 2, name="[/]SST")
    before = contents(tmp_path)
    async with running(path) as pilot:
        text = await command(pilot, "find duplicates")
        assert "b [/]SST" in text and "[b]a d18O" in text
        await press(pilot, "3")
        assert lines_of(tmp_path, "--rule", "duplicate") == []
        await press(pilot, "u")
        assert len(lines_of(tmp_path, "--rule", "duplicate")) == 1
    assert contents(tmp_path) == before


async def test_many_pairs_are_resolved_at_once_and_restore_takes_it_back(tmp_path):
    for n in range(6):
        record(tmp_path / f"{n}.lpd", wiggles(n // 2), notes="kept" if n % 2 else None)
    before = contents(tmp_path)
    async with running(tmp_path) as pilot:
        await command(pilot, "find duplicates")
        assert "Nothing is deleted" in await press(pilot, "1", "enter")
        assert contents(tmp_path) == before
        assert "Files 3" in await press(pilot, "s")
    assert [metadata_of(path)["notes"] for path in tmp_path.glob("*.lpd")] == ["kept"] * 3
    run("restore")
    assert {path: path.read_bytes() for path in tmp_path.glob("*.lpd")} == before


async def test_the_checklist_leads_from_a_file_to_an_item_to_its_field(tmp_path):
    for name in "ab":
        record(tmp_path / f"{name}.lpd", wiggles(ord(name), 40), ages=range(40))
    (tmp_path / "empty.lpd").touch()
    async with running(tmp_path) as pilot:
        assert "2 cannot tell" in await press(pilot, "K", *"iso2k", "enter")
        assert "enter edit inferred material" in await press(pilot, "enter", "down")
        assert "1 meets" in await press(pilot, "enter", *"sea water", "escape", "escape")
        text = prose(await press(pilot, "K", *"another", "enter", *"nowhere", "enter"))
        assert "no standard or file named nowhere" in text and "The path of its TOML file" in text


async def test_a_finding_becomes_a_question_for_the_authors(tmp_path):
    async with running(path := record(tmp_path / "a.lpd", wiggles(1), **ASHORE)) as pilot:
        await tab(pilot, "Findings")
        await press(pilot, "w", *"Where is it?", "enter")
        assert "Where is it?" in run("questions", path).stdout
        assert "There are none" in await command(pilot, "questions for the authors", "x")
