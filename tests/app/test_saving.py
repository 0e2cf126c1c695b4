"""The review, failed saves, quitting and resuming."""

from tests.app.driving import (
    answer,
    cell,
    command,
    press,
    prose,
    running,
    save,
    screen_text,
)
from tests.lipd_files import CORAL_COLUMNS, columns_of, make_lipd, metadata_of


async def respell(pilot):
    await answer(pilot, 1, "name", "d18O")


def name_in(path):
    return columns_of(path)[1]["variableName"]


async def test_the_review_shows_old_and_new_and_escape_saves_nothing(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await respell(pilot)
        text = await press(pilot, "s")
        assert "d18o → d18O" in text and "variableNameOriginal" not in text
        assert "variableNameOriginal" in await press(pilot, "end", "o")
        await press(pilot, "escape", "enter")
    assert name_in(path) == "d18o"


async def test_the_review_starts_with_a_finding_that_the_changes_raise(tmp_path):
    columns = [CORAL_COLUMNS[0], CORAL_COLUMNS[2] | {"variableName": "temperature"}]
    async with running(make_lipd(tmp_path / "a.lpd", columns)) as pilot:
        await answer(pilot, 1, "units", "permil")
        assert "Read this first" in (await press(pilot, "s")).splitlines()[2]


async def test_the_review_says_none_applies_in_words(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd")) as pilot:
        await cell(pilot, 1, "interpretation")
        assert "d18o interpretation none applies" in prose(await press(pilot, "-", "s"))


async def test_a_save_is_taken_back_from_the_palette(tmp_path):
    before = (path := make_lipd(tmp_path / "a.lpd")).read_bytes()
    async with running(path) as pilot:
        await respell(pilot)
        await save(pilot)
        assert "what it would do" in await command(pilot, "restore", "enter")
        assert path.read_bytes() != before
        assert "d18o" in await press(pilot, "s", "escape")
    assert path.read_bytes() == before


async def test_quitting_asks_only_when_work_is_unsaved(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await respell(pilot)
        assert "not saved" in await press(pilot, "q", "enter")
        await press(pilot, "1", "enter")
        assert pilot.app.return_code == 0
    assert name_in(path) == "d18O" and "restore" in pilot.app.farewell[-1]
    async with running(path) as pilot:
        await press(pilot, "q")
        assert pilot.app.return_code == 0


async def test_answers_outlive_a_crash_until_discarded(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await respell(pilot)
    async with running(path) as pilot:
        assert "unsaved from last time" in screen_text(pilot)
        assert "d18o → d18O" in await press(pilot, "1", "s")
        await press(pilot, "q", "3")
    async with running(path) as pilot:
        assert "unsaved" not in screen_text(pilot)
    assert name_in(path) == "d18o"


async def test_resumed_answers_never_land_on_another_column(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await respell(pilot)
    make_lipd(path, [CORAL_COLUMNS[0], {"variableName": "Sr/Ca"}])
    async with running(path) as pilot:
        assert "left out 1 answer" in await press(pilot, "1")
        await save(pilot)
    assert name_in(path) == "Sr/Ca"


async def test_a_read_only_file_keeps_its_answers_and_can_be_saved_elsewhere(tmp_path):
    (path := make_lipd(tmp_path / "a.lpd")).chmod(0o444)
    async with running(path) as pilot:
        await respell(pilot)
        assert "read-only" in await save(pilot)
        await press(pilot, "escape")
        assert "a-annotated.lpd" in (await command(pilot, "save elsewhere", "enter")).splitlines()[0]
    assert (name_in(path), name_in(tmp_path / "a-annotated.lpd")) == ("d18o", "d18O")


async def test_a_change_on_disk_is_kept_alongside_ours(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await respell(pilot)
        make_lipd(path, notes="theirs")
        await save(pilot)
    assert (name_in(path), metadata_of(path)["notes"]) == ("d18O", "theirs")


async def test_looking_stores_nothing_but_the_cache(tmp_path, home):
    before = (path := make_lipd(tmp_path / "a.lpd")).read_bytes()
    async with running(path) as pilot:
        await press(pilot, "right", *["tab"] * 5, "v", "escape", "e", "escape", "s", "q")
    assert path.read_bytes() == before
    assert {each.name for each in home.iterdir()} <= {"cache"}
