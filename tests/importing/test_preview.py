"""From a source to the stepper, by keys."""

from contextlib import asynccontextmanager
from functools import partial

import pytest
from textual import events

from paleoannot.importing.sample_workbook import write_sample_workbook
from paleoannot.lipd import read
from paleoannot.ui.app import PaleoannotApp
from paleoannot.ui.importing.demo import offer_samples
from paleoannot.ui.importing.opening import add_table, open_import
from tests.app.driving import screen_text
from tests.importing.sources import BIBTEX, PANGAEA, imported, tables_of, text_file, workbook
from tests.lipd_files import make_lipd

SHEETS = {
    "Data": [
        ["My core"],
        ["Depth", "SST", "junk", None, "Depth", "TOC"],
        ["cm", "°C", None, None, "cm", "%"],
        [1, 20.5, 0, None, 5, 1.5],
        [2, 21.5, 0, None, 6, 2.5],
        [3, 22.5, 0],
    ],
    "Lab": [["code", "age"], ["OS-1", 100], ["OS-2", 200]],
}


@asynccontextmanager
async def previewing(opening, monkeypatch):
    """Also gives the files that the app goes on to open."""
    app, opened = PaleoannotApp([], opening=opening), []

    async def open_paths(paths):
        opened.extend(paths)

    monkeypatch.setattr(app, "open_paths", open_paths)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        yield pilot, opened


async def paste(pilot, text, *keys):
    pilot.app.post_message(events.Paste(text))
    await pilot.pause()
    await pilot.press(*keys)


async def test_an_author_corrects_the_tables_and_fills_in_the_rest(tmp_path, monkeypatch):
    source = workbook(tmp_path, SHEETS)
    async with previewing(partial(open_import, paths=[source]), monkeypatch) as (pilot, opened):
        assert "3 tables → 1 file" in screen_text(pilot) and "name Depth  3 values  units cm" in screen_text(
            pilot
        )
        await pilot.press("right", "right", "x", "tab", "d", "tab", "c", "enter", "m", "a", "r", "enter")
        await paste(pilot, "Blue Sea", "enter")
        await paste(pilot, "95", "enter")
        assert "between -90 and 90" in screen_text(pilot)
        await pilot.press("backspace", "enter", "7", "enter")
        await paste(pilot, BIBTEX)
        assert "BlueSea.Ames.2015" in screen_text(pilot)
        await pilot.press("ctrl+s")
    assert opened == [tmp_path / "BlueSea.Ames.2015.lpd"]
    dataset = read(opened[0])
    assert tables_of(dataset) == [
        {"Depth": ["1", "2", "3"], "SST": ["20.5", "21.5", "22.5"]},
        {"code": ["OS-1", "OS-2"], "age": ["100", "200"]},
    ]
    assert (dataset.get("archiveType"), dataset.latitude, dataset.longitude, dataset.tables[1].is_chron) == (
        "MarineSediment",
        9,
        7,
        True,
    )


async def test_range_header_heading_and_undo(tmp_path, monkeypatch):
    source = text_file(tmp_path, "5,95\n1,2\n3,4\n5,6\n")
    async with previewing(partial(open_import, paths=[source]), monkeypatch) as (pilot, opened):
        await pilot.press("h", "d", "u", "r", "backspace", "3", "enter", "n", "ctrl+u")
        await paste(pilot, "Age (ka)", "enter", "right", "v", "enter", "ctrl+s")
    age, other = read(opened[0]).columns
    assert (age.name, age.get("units"), age.header, age.cells()) == ("Age", "ka", "5", ["1", "3"])
    assert (other.name, other.cells()) == ("95", ["NaN", "4"])


async def test_tables_go_to_several_files_and_none_is_replaced_unasked(tmp_path, monkeypatch):
    source, there = workbook(tmp_path, SHEETS), make_lipd(tmp_path / "core.lpd")
    before = there.read_bytes()
    async with previewing(partial(open_import, paths=[source]), monkeypatch) as (pilot, opened):
        await pilot.press("tab", "m", "enter", "p", "e", "ctrl+s")
        assert "is already there" in screen_text(pilot)
        await pilot.press("n", "ctrl+u")
        await paste(pilot, str(tmp_path / "first"), "enter", "ctrl+s")
    assert there.read_bytes() == before
    assert [(path.name, read(path).get("archiveType"), len(read(path).tables)) for path in opened] == [
        ("first.lpd", "Peat", 2),
        ("core-2.lpd", "Peat", 1),
    ]


async def test_what_is_ambiguous_is_asked(tmp_path, monkeypatch):
    text = PANGAEA.replace("15.10", "1,510").replace("14.2", "14").replace("14.3", "15")
    source = text_file(tmp_path, text, "a.tab", "mac-roman")
    async with previewing(partial(open_import, paths=[source]), monkeypatch) as (pilot, opened):
        await pilot.press("enter")
        assert "[¡C]" in screen_text(pilot) and "[°C]" in screen_text(pilot)
        await pilot.press("down", "enter")
        assert "B12: the comma in 1,510" in screen_text(pilot)
        await pilot.press("2", "ctrl+s")
    column = read(opened[0]).columns[1]
    assert (column.get("units"), column.cells()) == ("°C", ["1510", "NaN"])


async def test_a_table_is_added_to_an_open_file(tmp_path, monkeypatch):
    path = make_lipd(tmp_path / "a.lpd")
    text_file(tmp_path, "labID,age14C\nOS-1,100\nOS-2,200\n", "d.csv")
    async with previewing(partial(add_table, path=path), monkeypatch) as (pilot, _):
        await paste(pilot, "d.csv", "enter", "c", "enter")
        assert len(read(path).tables) == 1
        await pilot.press("s")
    assert read(path).column("c1.1.2").cells() == ["100", "200"]


@pytest.mark.parametrize("size", [(80, 12), (80, 8), (30, 4), (5, 1)])
async def test_a_tiny_terminal(tmp_path, size):
    source = text_file(tmp_path, "Depth,x\ncm,%\n1,-\n2,<1\n3,-999\n4,5\n5,6\n6,#REF!\n")
    async with PaleoannotApp([], opening=partial(open_import, paths=[source])).run_test(size=size) as pilot:
        await pilot.press("end", "right", "pageup", "pagedown", "x", "u", "!", "escape")
        await pilot.resize_terminal(80, 24)
        assert "1 table → 1 file" in screen_text(pilot)


async def test_a_table_is_turned_round_and_stays_so_in_another_encoding(tmp_path, monkeypatch):
    source = text_file(tmp_path, "id,A,B\nT (°C),1,2\nx,3,4\n", encoding="mac-roman")
    async with previewing(partial(open_import, paths=[source]), monkeypatch) as (pilot, opened):
        await pilot.press("t", "t", "u", "enter", "down", "enter", "ctrl+s")
    assert tables_of(read(opened[0])) == [{"id": ["A", "B"], "T": ["1", "2"], "x": ["3", "4"]}]
    assert read(opened[0]).columns[1].get("units") == "°C"


def test_the_demos_workbook_holds_the_samples_numbers(tmp_path):
    sample = read(make_lipd(tmp_path / "a.lpd"))
    write_sample_workbook(sample, tmp_path / "core.xlsx")
    dataset, written = imported(tmp_path / "core.xlsx", fields={"pub1": tmp_path / "core.bib"})
    assert [str(c.numbers()) for c in dataset.columns] == [str(c.numbers()) for c in sample.columns]
    assert (dataset.titles, written.missing) == (sample.titles, ["archiveType"])


async def test_escape_leads_from_the_demos_file_back_to_its_menu(tmp_path):
    record = make_lipd(tmp_path / "a.lpd")
    opening = partial(offer_samples, folder=tmp_path, record=record, raw=record, workbook=tmp_path / "a.xlsx")
    async with PaleoannotApp([], opening=opening).run_test(size=(80, 24)) as pilot:
        await pilot.press("o")
        assert "raw workbook" not in screen_text(pilot)
        await pilot.press("escape")
        assert "raw workbook" in screen_text(pilot)
