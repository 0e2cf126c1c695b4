"""Press keys, then look at the saved file."""

from pylipd.lipd import LiPD

from tests.app.driving import (
    answer,
    bench_of,
    cell,
    command,
    edits,
    narrow,
    press,
    prose,
    running,
    save,
    search,
    settled,
)
from tests.lipd_files import CORAL_COLUMNS, columns_of, make_lipd, metadata_of, validate_bag

YEAR = {"variableName": "year", "variableType": "time", "units": "yr AD", "values": [1990, 1991, 1992]}
MG_CA = {"variableName": "Mg/Ca", "variableType": "measured", "proxy": "Mg/Ca", "units": "mmol/mol"}
ODD = {"variableName": "zq", "variableType": "measured", "units": "whatsits", "values": [4, 9, 2]}


async def test_a_column_is_described_and_other_programs_read_it(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd")) as pilot:
        await press(pilot, "A", "enter")
        for field, text in {"proxy": "d18O", "interpretation": "temperature", "season": "annual"}.items():
            await answer(pilot, 1, field, text)
        await save(pilot)
    column = columns_of(path)[1]
    assert (column["variableName"], column["variableNameOriginal"]) == ("d18O", "d18o")
    assert (column["units"], column["datum"]) == ("permil", "VPDB")
    assert column["interpretation"][0].items() >= {"variable": "temperature", "seasonality": "Annual"}.items()
    validate_bag(path)
    reader = LiPD()
    reader.load(str(path))
    series = next(s for s in reader.get_timeseries(["a"])["a"] if s["paleoData_variableName"] == "d18O")
    assert (series["paleoData_units"], series["paleoData_proxy"]) == ("permil", "d18O")


async def test_holding_enter_takes_only_what_is_sure_and_writes_nothing(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [*CORAL_COLUMNS, ODD | {"proxy": "guesswork"}])
    before = path.read_bytes()
    async with running(path) as pilot:
        assert "That was the last question" in await press(pilot, *["enter"] * 40)
        assert "respelling" in {edit.kind for edit in edits(pilot)} <= {"respelling", "suggestion", "kept"}
        assert not any(
            edit.was in ("whatsits", "guesswork") and edit.text != edit.was for edit in edits(pilot)
        )
    assert path.read_bytes() == before


async def test_sure_answers_are_shown_first_and_one_can_be_left_out(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd")) as pilot:
        assert "AD → yr AD" in await press(pilot, "A")
        assert not edits(pilot)
        await press(pilot, "enter")
        assert "yr AD" in [edit.text for edit in edits(pilot)]
        rows = [row for row in (await press(pilot, "u", "A")).splitlines() if "✓" in row]
        assert not edits(pilot)
        await press(pilot, *["down"] * ["AD → yr AD" in row for row in rows].index(True), "space", "enter")
        await press(pilot, *["enter"] * 20)
        assert edits(pilot) and "yr AD" not in [edit.text for edit in edits(pilot)]


async def test_a_number_takes_its_option_and_undo_returns_to_the_question(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd", [YEAR, ODD])) as pilot:
        before = await narrow(pilot, "about:whatsits")
        second = bench_of(pilot).view.asking.offer.options[1]
        await press(pilot, "2")
        assert edits(pilot)[0].text in (second.value, "whatsits")
        assert before.splitlines()[2:-1] == (await press(pilot, "u")).splitlines()[2:-1]
        await press(pilot, "r")
        assert edits(pilot)


async def test_none_applies_not_known_and_keep_are_saved_and_not_asked_again(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd", [YEAR, ODD])) as pilot:
        for field, key in {"name": "=", "units": "=", "proxy": "!", "interpretation": "-"}.items():
            await cell(pilot, 1, field)
            await press(pilot, key)
        await save(pilot)
    assert not {"proxy", "interpretation"} & columns_of(path)[1].keys()
    async with running(path) as pilot:
        assert "No question is open" in await settled(pilot)
        assert "not known none applies" in prose(await cell(pilot, 1, "interpretation"))


async def test_own_text_is_marked_and_a_field_can_be_cleared(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd", [YEAR, MG_CA])) as pilot:
        await cell(pilot, 1, "proxy")
        assert "not a standard" in prose(await press(pilot, "enter", "/", *"q's [b]1 ok"))
        await press(pilot, "enter", "left", "x")
        await save(pilot)
    column = columns_of(path)[1]
    assert (column["proxy"], column["proxyOriginal"]) == ("q's [b]1 ok", "Mg/Ca")
    assert (column.get("units"), column["formerUnits"]) == (None, "mmol/mol")


async def test_search_finds_a_term_by_its_synonym(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd", archiveType=None)) as pilot:
        assert "▸ Wood “tree”" in prose(await press(pilot, "/", *"tree"))


async def test_interpretations_are_added_and_removed(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [YEAR, MG_CA | {"interpretation": [{"variable": "precipitation"}]}])
    async with running(path) as pilot:
        await cell(pilot, 1, "interpretation")
        await press(pilot, "+")
        await search(pilot, "salinity")
        await press(pilot, "X")
        await save(pilot)
    assert [each["variable"] for each in columns_of(path)[1]["interpretation"]] == ["salinity"]


async def test_a_harmful_edit_is_refused_with_the_reason(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", [YEAR, {"variableName": "label", "values": ["a", "b", "c"]}])
    async with running(path) as pilot:
        assert "must be numeric" in prose(await answer(pilot, 1, "name", "depth"))
        assert not edits(pilot)


async def test_a_rename_with_a_consequence_waits_for_a_number(tmp_path):
    age = {"variableName": "age", "units": "yr BP", "values": [100, 450, 900]}
    async with running(make_lipd(tmp_path / "a.lpd", [age | {"variableName": "medianAge"}, age])) as pilot:
        assert "Before you rename it" in await answer(pilot, 0, "name", "age")
        await press(pilot, "enter", "enter")
        assert not edits(pilot)
        await press(pilot, "2")
        assert [edit.text for edit in edits(pilot)] == ["age"]


async def test_selected_columns_take_one_answer(tmp_path):
    columns = [YEAR, *(ODD | {"variableName": f"z{'abcdefghi'[n] * (n + 1)}"} for n in range(9))]
    async with running(path := make_lipd(tmp_path / "a.lpd", columns)) as pilot:
        await cell(pilot, 1, "units")
        assert "8 columns" in await press(pilot, *["space"] * 8)
        await press(pilot, "enter", "/", *"ppm", "enter")
        await save(pilot)
    assert [each["units"] for each in columns_of(path)] == ["yr AD", *["ppm"] * 8, "whatsits"]


async def test_a_columns_answers_are_copied_and_overrule_nothing(tmp_path):
    d18o = {"variableName": "d18o", "units": "per mil", "values": [-8, -9, -7]}
    done = d18o | {"units": "permil", "proxy": "d18O", "interpretation": [{"variable": "precipitation"}]}
    own_mind = d18o | {"interpretation": [{"variable": "temperature"}]}
    async with running(path := make_lipd(tmp_path / "a.lpd", tables=[[done], [d18o], [own_mind]])) as pilot:
        await cell(pilot, 0, "name")
        await press(pilot, "c", "enter")
        await save(pilot)
    filled, differing = (columns_of(path, table)[0] for table in (1, 2))
    assert (filled["proxy"], filled["interpretation"][0]["variable"]) == ("d18O", "precipitation")
    assert (differing["proxy"], differing["interpretation"]) == ("d18O", [{"variable": "temperature"}])


async def test_what_an_archive_needs_joins_the_questions_with_ranked_past_terms(tmp_path):
    async with running(path := make_lipd(tmp_path / "a.lpd", [YEAR, ODD])) as pilot:
        await command(pilot, "where is it going", *"noaa", "enter")
        await narrow(pilot, "about:pastWhat")
        assert "magnetic susceptibility" in await press(pilot, "/", *"magnetic susceptibility")
        await press(pilot, "enter")
        await save(pilot)
    assert metadata_of(path)["destination"] == "noaa"
    assert columns_of(path)[1]["pastWhat"].endswith("magnetic susceptibility")


async def test_the_questions_can_be_limited_to_a_standard(tmp_path):
    async with running(make_lipd(tmp_path / "a.lpd")) as pilot:
        assert "not met" in await press(pilot, "K", *"datacite", "enter")
        limited = await press(pilot, "n")
        assert "publisher" in limited and "yr AD" not in limited.partition("╰")[0]
        assert "AD → yr AD" in await press(pilot, "escape", "home")
