"""The one form, on an open file."""

from paleoannot.schema.address import Address
from paleoannot.schema.fields import all_fields
from tests.app.driving import (
    bench_of,
    edits,
    paste,
    press,
    prose,
    running,
)
from tests.editing.test_citations import RIS
from tests.lipd_files import columns_of, make_lipd, metadata_of


async def fill(pilot, text):
    await press(pilot, "ctrl+u")
    return await paste(pilot, text, "enter")


async def open_at(pilot, column, field):
    await bench_of(pilot).edit(bench_of(pilot).path, Address(column, field))


async def test_the_site_is_typed_as_people_write_it_and_a_bad_value_is_refused(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await open_at(pilot, "", "geo.siteName")
        await press(pilot, "home", *"[b]", "enter")
        assert "between -90 and 90" in prose(await fill(pilot, "95 S"))
        text = await fill(pilot, "27°51'S, 12.5 E")
        assert "-27.85" in text and "[b]Reef" in text
        await press(pilot, "ctrl+s", "enter")
    geo = metadata_of(path)["geo"]
    assert (geo["siteName"], geo["geometry"]["coordinates"]) == ("[b]Reef", [12.5, -27.85, -6])


async def test_publications_are_pasted_moved_removed_and_brought_back(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await press(pilot, "e")
        await paste(pilot, RIS.replace("\n", "\r"), "<", "X", "u", "s", "enter")
    papers = metadata_of(path)["pub"]
    assert [paper["title"][:7] for paper in papers] == ["Coral δ", "A coral"]
    assert (papers[0]["author"][0], papers[0]["doi"]) == ({"name": "Müller, Anna"}, "10.1234/a_b")


async def test_free_text_completes_from_the_open_files_but_what_a_file_says_does_not(tmp_path):
    make_lipd(tmp_path / "b.lpd", [{"variableName": "x", "instrument": "Mass spectrometer"}])
    path = make_lipd(tmp_path / "a.lpd", [{"variableName": "SD", "units": "yr"}])
    async with running(tmp_path) as pilot:
        await open_at(pilot, "1.1.1", "units")
        await press(pilot, "right", "enter", "escape", "escape")
        assert not edits(pilot)
        await open_at(pilot, "1.1.1", "measurementInstrument")
        await press(pilot, "m", "a", "right", "ctrl+s", "enter")
    assert columns_of(path)[0]["measurementInstrument"] == "Mass spectrometer"


async def test_a_rename_that_other_readers_would_feel_is_shown_first(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await open_at(pilot, "1.1.3", "variableName")
        assert "press enter again" in prose(await fill(pilot, "year"))
        assert not edits(pilot)
        await press(pilot, "enter", "ctrl+s", "enter")
    assert columns_of(path)[2]["variableName"] == "year"


async def test_every_field_can_be_reached_at_80_by_24_and_passing_over_it_changes_nothing(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd", notes="two\nlines")) as pilot:
        await press(pilot, "e", "enter")
        form, seen = pilot.app.screen, []
        while form.address not in seen:
            seen.append(form.address)
            await press(pilot, "enter")
        assert {each.definition for each in seen if not each.is_whole_item} == {*all_fields()}
        assert not edits(pilot)


async def test_a_new_file_takes_a_pasted_position_and_reference(tmp_path):
    (source := tmp_path / "core.csv").write_text("Depth (cm),d18O\n1,-3.1\n2,-3.2\n3,-3.4\n")
    reference = "Example, A. (2011). Cold spells of the last two millennia. Paleoceanography, 26, 4218."
    async with running(source) as pilot:
        await press(pilot, "enter", *"coral", "enter", *"Reef", "enter")
        await paste(pilot, "33°30'S, 70°30'W", "enter", "enter", "enter")
        await paste(pilot, reference, "enter", "ctrl+s")
    metadata = metadata_of(next(tmp_path.glob("*.lpd")))
    assert metadata["geo"]["geometry"]["coordinates"] == [-70.5, -33.5]
    assert metadata["pub"][0]["title"] == "Cold spells of the last two millennia"
