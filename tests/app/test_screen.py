"""What is on the screen, the registry of actions, and the settings."""

import re

import pytest

from benchmarks.random_keys import mash
from paleoannot.cli.main import COMMANDS
from paleoannot.errors import PaleoannotError
from paleoannot.ui.actions import Keymap, all_actions
from paleoannot.ui.app import PaleoannotApp
from paleoannot.ui.content import abridged
from tests.app.driving import (
    answer,
    bench_of,
    cell,
    edits,
    narrow,
    paste,
    press,
    prose,
    running,
    save,
    screen_text,
)
from tests.lipd_files import CORAL_COLUMNS, make_lipd, metadata_of

NAMES_IN_0_2_0 = """
accept accept_all accept_chain add_interpretation add_range add_table ask ask_in_words back change_range
checklist chronology cite clear clear_filter column_form command_palette convert dataset_form different
down drop_column drop_table duplicates edit_left edit_right edit_section encoding evidence fields filter
filter_by findings first_row forget_verdict go_on go_to_column go_to_field heading help keep keep_only
last_row leave leave_all leave_preview like_columns log members mend mend_all missing move_earlier
move_later next_column next_file next_group next_open next_open_file next_sheet next_standard next_table
none_applies not_known open order overview own_standard previous_column previous_file previous_group
previous_sheet previous_standard previous_table questions queue quit redo remarks remove
remove_interpretation same save search skip split spread table take_all toggle_header undo up widen
write_new
"""


def write_settings(home, text):
    (home / "settings").mkdir()
    (home / "settings" / "settings.toml").write_text(text, encoding="utf-8")


async def every_view(pilot):
    await answer(pilot, 1, "proxy", "d18O")
    for keys in (*[["tab"]] * 5, ["v"], ["escape", "e"], ["escape", "q"]):
        yield await press(pilot, *keys)


@pytest.mark.parametrize("header", ["flux [/yr]", "δ18O (‰)", "[@click=x]$a\\"])
async def test_markup_stays_text(tmp_path, header):
    columns = [CORAL_COLUMNS[0], {"variableName": header, "description": header}]
    path = make_lipd(tmp_path / "a.lpd", columns, pub=[{"title": header}], dataSetName=header)
    async with running(path) as pilot:
        async for text in every_view(pilot):
            assert header in text
        pilot.app.redraw()
        await pilot.pause()
        assert header in "".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def test_control_characters_never_reach_the_terminal(tmp_path):
    nasty = "a\x1b]0;x\x07b\x9b\ud800"
    columns = [CORAL_COLUMNS[0], {"variableName": nasty, "units": nasty, "notes": nasty}]
    async with running(make_lipd(tmp_path / "a.lpd", columns, pub=[{"title": nasty}])) as pilot:
        async for text in every_view(pilot):
            assert not set(text) & set("\x1b\x07\x9b\ud800")


async def test_ten_proxies_and_the_evidence_fit_80_by_24(tmp_path):
    columns = [CORAL_COLUMNS[0], CORAL_COLUMNS[1] | {"description": "Skeletal isotopes"}]
    async with running(make_lipd(tmp_path / "a.lpd", columns)) as pilot:
        text = await narrow(pilot, "about:proxy")
    assert re.findall(r"^│ [ ▸](\d) ", text, re.MULTILINE) == [*"1234567890"]
    for evidence in (
        "d18o [per mil VPDB]",
        "-3.4┤",
        "Skeletal",
        "Reef · 27.9°N",
        "A coral record",
        "Field of study",
    ):
        assert evidence in text


def test_a_cut_label_keeps_what_tells_it_from_its_neighbours():
    labels = [
        f"temperature of the sea surface in {season}, by Mg/Ca ratios" for season in ("winter", "summer")
    ]
    first, second = (abridged(label, 24, labels) for label in labels)
    assert "winter" in first and "summer" in second and max(len(first), len(second)) <= 24


def test_a_key_has_one_meaning_and_there_are_few_letters():
    keys = [key for action in all_actions().values() for key in action.keys.split(",") if key]
    assert len(keys) == len({*keys})
    assert sum(len(key) == 1 and key.isalpha() for key in keys) <= 26


def test_the_palette_has_every_command():
    assert {*COMMANDS} - {action.cli.partition(" ")[0] for action in all_actions().values()} == {
        "open",
        "demo",
    }


def test_every_name_of_0_2_0_still_takes_a_key():
    for name in NAMES_IN_0_2_0.split():
        (action,) = Keymap({name: "f7"}).actions("f7")
        assert action in all_actions()


async def test_help_and_keys_follow_the_settings(tmp_path, home):
    write_settings(
        home, 'curator = "A. Curator"\ntheme = "textual-light"\n[keys]\nsave = "w"\naccept_chain = "z"'
    )
    async with running(path := make_lipd(tmp_path / "a.lpd"), size=(100, 50)) as pilot:
        assert "w Review the changes, then save" in prose(await press(pilot, "?", "end"))
        await press(pilot, "escape", "z", "enter", "w", "enter")
    assert metadata_of(path)["changelog"][0]["curator"] == "A. Curator"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("theme = 'nope'", "unknown theme"),
        ("colour = 1", "unknown setting"),
        ("curator = 1", "must be text"),
        ("curator", "cannot be read"),
        ("version = 2", "newer"),
        ("[keys]\nsave = ''", "has no key"),
        ("[keys]\nsafe = 'w'", "unknown command safe"),
    ],
)
def test_bad_settings_are_named(home, text, cause):
    write_settings(home, text)
    with pytest.raises(PaleoannotError, match=f"settings.toml.*{cause}"):
        PaleoannotApp([])


async def test_a_box_has_a_cursor_and_takes_keys_and_pastes_in_order(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd")) as pilot:
        await cell(pilot, 2, "proxy")
        await press(pilot, "enter", "/", *"mine qx", "backspace", "home", "delete", "M", "end")
        await paste(pilot, "s\n[b]two", "left", "left", "left", "_", "enter")
        assert edits(pilot)[0].text == "Mine qs [b]_two"


async def test_the_picker_survives_a_bad_file_and_completes_a_path(tmp_path):
    make_lipd(tmp_path / "sub" / "good.lpd")
    (tmp_path / "bad.lpd").touch()
    async with running() as pilot:
        await press(pilot, "enter")
        await pilot.pause()
        assert "empty" in screen_text(pilot)
        assert "no such file" in prose(await press(pilot, *"sub/x", "enter"))
        assert "good.lpd" in await press(pilot, "backspace", "tab", "enter")
        assert bench_of(pilot).path.name == "good.lpd"


async def test_a_side_pane_that_fails_takes_nothing_else_with_it(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        assert "the classifier failed" in await press(pilot, "F")
        await press(pilot, "enter")
        await save(pilot)
    assert "370904 Palaeoclimatology" in metadata_of(path)["fieldOfStudy"]


@pytest.mark.parametrize("is_folder", [False, True])
async def test_random_keys_neither_crash_nor_save_what_was_not_shown(folder, is_folder):
    path = make_lipd(folder / "d.lpd", tables=[CORAL_COLUMNS] * 2, chron=CORAL_COLUMNS[:2])
    assert await mash(folder if is_folder else path, seed=1, keys=150)
