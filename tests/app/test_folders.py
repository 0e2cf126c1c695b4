"""Many files: the filter, questions about groups, the log, and a selection."""

import json

import pytest

from paleoannot.lipd import read
from tests.app.conftest import make_ages
from tests.app.driving import (
    bench_of,
    command,
    contents,
    narrow,
    press,
    prose,
    run,
    running,
    save,
    screen_text,
    search,
    tab,
)
from tests.checks.running import record, wiggles
from tests.lipd_files import columns_of, metadata_of


def units(folder):
    return [columns_of(folder / f"{name}.lpd")[0]["units"] for name in "abc"]


async def go_to_the_ages(pilot):
    await tab(pilot, "Questions")
    return await narrow(pilot, "name:age about:units")


async def answer_the_ages(pilot):
    await go_to_the_ages(pilot)
    return await search(pilot, "yr b2k")


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
async def test_each_file_is_a_row_and_an_unreadable_one_gives_its_reason(folder, size):
    async with running(folder, size=size) as pilot:
        rows = screen_text(pilot).splitlines()
        assert any("reef [bold]" in row and "sclerosponge" in row for row in rows)
        assert any("broken" in row and "the file is empty" in row for row in rows)
        await press(pilot, "down", "down", "enter", *["tab"] * 5, "e", "v", "C")


async def test_the_filter_narrows_every_tab_and_a_wrong_term_is_named(folder):
    async with running(folder) as pilot:
        assert "resolution" in prose(await narrow(pilot, "resolutoin:<50")).partition("filter resolutoin")[2]
        assert bench_of(pilot).filtering.is_open
        text = await press(pilot, "ctrl+u", *"sclero", "tab", "enter")
        assert "filter archive:Sclerosponge" in text and "2 series in 1 file" in text and "Columns 3 " in text
        assert "Files 5" in await press(pilot, "escape")


async def test_one_file_is_worked_on_and_the_next_follows(folder):
    async with running(folder) as pilot:
        assert "file a " in await press(pilot, "enter")
        assert "file b " in await press(pilot, "]")
        await narrow(pilot, "about:units")
        await search(pilot, "yr b2k")
        await save(pilot)
    assert units(folder) == ["yr", "yr b2k", "yr"]


async def test_one_answer_serves_a_group_and_one_restore_takes_it_back(folder):
    before = contents(folder)
    async with running(folder) as pilot:
        text = await go_to_the_ages(pilot)
        assert all(part in text for part in ("3 columns in 3 files", "Reef", "A coral record", "┤"))
        await search(pilot, "yr b2k")
        assert "3 columns in 3 files" in await press(pilot, "u")
        assert "yr → yr b2k" in await press(pilot, "r", "s")
        assert contents(folder) == before
        assert "Saved 3 files" in await press(pilot, "enter")
    assert units(folder) == ["yr b2k"] * 3
    run("restore")
    assert contents(folder) == before


async def test_a_group_opens_and_some_of_its_columns_are_answered(folder):
    async with running(folder) as pilot:
        await go_to_the_ages(pilot)
        await press(pilot, "o", "right", "space", "right", "space")
        await search(pilot, "yr b2k")
        await save(pilot)
    assert units(folder) == ["yr b2k", "yr", "yr b2k"]


async def test_a_file_that_fails_is_named_and_keeps_its_edits(folder):
    async with running(folder) as pilot:
        await answer_the_ages(pilot)
        await press(pilot, "s")
        (folder / "b.lpd").chmod(0o444)
        make_ages(folder / "c.lpd", [1, 2], "yr ka")
        text = prose(await press(pilot, "enter"))
        assert "read-only" in text and "now 'yr ka', no longer 'yr'" in text
        assert units(folder) == ["yr b2k", "yr", "yr ka"]
        (folder / "b.lpd").chmod(0o644)
        await press(pilot, "escape", "s", "enter")
    assert units(folder) == ["yr b2k", "yr b2k", "yr ka"]


async def test_a_log_is_replayed_unless_its_answers_were_discarded(folder, tmp_path):
    later = make_ages(tmp_path / "next" / "d.lpd", [50, 7000])
    async with running(folder) as pilot:
        await answer_the_ages(pilot)
        assert "→ yr b2k" in await command(pilot, "decisions made")
        await press(pilot, "escape")
        await command(pilot, "copy the log", "enter")
        await press(pilot, "q", "3")
    async with running(folder) as pilot:
        assert "No decision has been logged" in await command(pilot, "decisions made")
    async with running(later.parent) as pilot:
        assert "1 answer in 1 file" in await command(pilot, "replay", *"deci", "tab", "enter")
        await save(pilot)
    assert columns_of(later)[0]["units"] == "yr b2k"


async def test_questions_for_the_authors_are_reworded_and_written_out(folder, tmp_path):
    async with running(folder) as pilot:
        await go_to_the_ages(pilot)
        await press(pilot, "w", *"Since?", "enter")
        assert "Since?" in await command(pilot, "questions for the authors")
        await press(pilot, "e", "ctrl+u", *"Before [b]1950?", "enter", "enter", "enter")
    assert (tmp_path / "questions.txt").read_text(encoding="utf-8").count("Before [b]1950?") == 3


async def test_a_selection_is_certified_and_written_as_tables_with_each_record_once(tmp_path):
    paths = [record(tmp_path / "c" / f"{n}.lpd", wiggles(seed)) for n, seed in enumerate((1, 1, 2))]
    other = record(tmp_path / "c" / "other.lpd", wiggles(3), archiveType="Wood")
    async with running(tmp_path / "c") as pilot:
        await narrow(pilot, "-archive:wood")
        assert "For 2 series in 2 of 3 files; left out 1 duplicate" in await press(pilot, "C")
        await press(pilot, "3", *"AB", "enter", "C", "1", *"Mine", "enter")
        await command(pilot, "write the series", "enter", "escape")
        await save(pilot)
    held = [[(c.get("QCCertification"), [*c.compilations]) for c in read(p).columns] for p in (*paths, other)]
    assert [own.count(("AB", ["Mine"])) for own in held] in ([1, 0, 1, 0], [0, 1, 1, 0])
    assert (tmp_path / "series" / "series.csv").read_text(encoding="utf-8").count("AB") == 2


async def test_any_field_is_set_for_the_selected_files(folder):
    async with running(folder) as pilot:
        await press(pilot, "space", "space")
        await command(pilot, "set a field", *"licen", "enter", *"CC0", "enter")
        await save(pilot)
    assert [metadata_of(folder / f"{name}.lpd").get("license") for name in "abc"] == ["CC0", "CC0", None]


async def test_a_report_is_of_the_filter(folder, tmp_path):
    async with running(folder) as pilot:
        await narrow(pilot, "archive:sclerosponge")
        assert "on 1 file" in prose(await command(pilot, "report", "enter"))
    assert (tmp_path / "report.html").exists()


async def test_files_are_converted_with_their_unsaved_answers_and_replace_nothing_unasked(folder):
    (mine := folder / "datacite" / "a.json").parent.mkdir()
    mine.write_text("mine", encoding="utf-8")
    async with running(folder) as pilot:
        await answer_the_ages(pilot)
        await command(pilot, "convert", "1", "enter", "escape")
        assert "2000" in (folder / "noaa" / "a.txt").read_text(encoding="utf-8")
        await command(pilot, "convert", "2", "enter", "enter", "1", "escape")
        assert mine.read_text(encoding="utf-8") == "mine" and mine.with_stem("b").exists()
        await command(pilot, "convert", "2", *"Zenodo", "enter", "enter", "2")
    assert json.loads(mine.read_bytes())["publisher"] == {"name": "Zenodo"}
    assert units(folder) == ["yr"] * 3
