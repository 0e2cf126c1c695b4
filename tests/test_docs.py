"""The manual's commands run, its links lead somewhere, and its reference is complete."""

import json
import re
import runpy
import shlex
from importlib.util import find_spec
from pathlib import Path

import click
import numpy
import pytest
from click.testing import CliRunner

from paleoannot.cli.main import COMMANDS, cli
from paleoannot.importing.sample_workbook import write_sample_workbook
from paleoannot.lipd import read
from paleoannot.settings import load_settings, settings_path
from paleoannot.ui.actions import Keymap, all_actions
from tests.app.driving import press, running
from tests.editing.test_citations import BIBTEX
from tests.importing.test_age_models import bacon_run
from tests.lipd_files import CORAL_COLUMNS, columns_of, make_lipd

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("bundled_models/*/*.md"))]
SAMPLES = Path(find_spec("pylipd").origin).with_name("data")
ABSTRACT = "A trial of insulin therapy for hospital patients with type 2 diabetes"


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands_in(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.split()[:1] == ["paleoannot"]]


def needs_terminal_or_data(arguments):
    is_app = not arguments or arguments[0] not in COMMANDS or arguments[0] == "demo"
    return is_app or bool({"train", "evaluate", "build", "--models"} & set(arguments))


def parse(arguments):
    """Raises UsageError for an unknown command or option, and runs nothing."""
    command, context = cli, None
    while isinstance(command, click.Group):
        context = click.Context(command, context)
        named = arguments and command.get_command(context, arguments[0])
        default = command.get_command(context, "open") or next(iter(command.commands.values()))
        command, arguments = (named, arguments[1:]) if named else (default, arguments)
    command.make_parser(click.Context(command, context)).parse_args(list(arguments))


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """The files that the manual's examples name."""
    monkeypatch.chdir(tmp_path)
    for name in ("compilation/a.lpd", "next-batch/b.lpd", "sent/a.lpd"):
        make_lipd(tmp_path / name)
    make_lipd(tmp_path / "returned/a.lpd", notes="Checked against the paper")
    depth = {"variableName": "depth", "units": "cm", "values": [1, 2, 3, 4]}
    make_lipd(tmp_path / "dataset.lpd", [*CORAL_COLUMNS, depth])
    inland = {"geometry": {"type": "Point", "coordinates": [12.58, 43.36, 500]}}
    make_lipd(tmp_path / "outcrop.lpd", archiveType="MarineSediment", geo=inland)
    ages = bacon_run(tmp_path / "Bacon_runs")
    header = ",".join(["Depth (cm)", *(f"Age {n} (yr BP)" for n in range(30))])
    numpy.savetxt(
        "ensemble.csv", numpy.c_[range(len(ages)), ages[:, :30]], "%.1f", ",", header=header, comments=""
    )
    revised = "Depth (cm),d18O,d13C\n1,-3.1,1.2\n2,-3.2,1.4\n3,-3.0,1.1\n"
    Path("revised.csv").write_text(revised, encoding="utf-8")
    Path("paper.bib").write_text(BIBTEX, encoding="utf-8")
    Path("core.csv").write_text("Depth (cm),d18O\n1,-3.1\n2,-3.2\n", encoding="utf-8")
    Path("dates.csv").write_text("labID,age14C\nOS-1,100\nOS-2,200\n", encoding="utf-8")
    write_sample_workbook(read(next(SAMPLES.rglob("MD03-2601*.lpd"))), Path("core.xlsx"))
    Path("records.jsonl").write_text(json.dumps({"id": 1, "title": ABSTRACT}), encoding="utf-8")
    Path("records.csv").write_text(f"id,title\n1,{ABSTRACT}\n", encoding="utf-8")
    Path("decisions.jsonl").write_text(blocks("docs/curate-a-folder.md", "json")[0], encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_the_commands_shown_work_in_order(page, examples):
    for arguments in commands_in(page):
        if needs_terminal_or_data(arguments):
            parse(arguments)
        else:
            result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
            assert result.exit_code == 0, (arguments, result.output)


def test_an_option_that_does_not_exist_would_be_noticed():
    with pytest.raises(click.UsageError):
        parse(["evaluate", "fields", "DATA", "--nonsense"])


def test_the_output_shown_is_what_is_printed():
    command, _, shown = blocks("docs/vocabulary.md", "console")[0].partition("\n")
    assert CliRunner().invoke(cli, shlex.split(command)[2:]).stdout == shown


def test_the_example_log_replays(examples):
    path = make_lipd(Path("old.lpd"), [{"variableName": "age", "units": "yr", "values": [100, 4000, 9000]}])
    CliRunner().invoke(cli, ["replay", "decisions.jsonl", str(path)])
    assert columns_of(path)[0]["units"] == "yr BP"


async def test_the_keys_of_the_first_use_lead_from_the_workbook_to_a_deposit(examples):
    steps = runpy.run_path(str(ROOT / "docs/screenshots.py"))["FIRST_USE"]
    async with running(Path("core.xlsx").absolute()) as pilot:
        for keys in steps.values():
            await press(pilot, *keys)
    temperature = columns_of(Path("MD03-2601.Kim.2012.lpd"))[2]
    assert (temperature["proxy"], temperature["interpretation"][0]["variableDetail"]) == (
        "TEX86",
        "sea@subsurface",
    )
    assert "Elevation_m: -746" in next(Path().rglob("MD03*.txt")).read_text(encoding="utf-8")


def test_the_python_example_runs(examples, capsys):
    exec("".join(blocks("docs/python.md", "python")), names := {})
    assert names["frame"].paleoData_variableName.tolist() == ["d18O"]
    assert columns_of(Path("annotated.lpd"))[1]["units"] == "permil"
    assert "Medical and Health Sciences" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["fields", "keys"])
def test_the_generated_pages_are_current(name):
    page = runpy.run_path(str(ROOT / f"docs/{name}.py"))["page"]()
    assert (ROOT / f"docs/{name}.md").read_text(encoding="utf-8") == page, f"run python docs/{name}.py"


def test_the_example_settings_load():
    settings_path().parent.mkdir()
    settings_path().write_text(blocks("docs/reference.md", "toml")[0], encoding="utf-8")
    assert Keymap(load_settings().keys).keys("save") == ["S"]


def test_the_reference_names_every_key_and_command():
    text = "".join((ROOT / f"docs/{name}.md").read_text(encoding="utf-8") for name in ("reference", "keys"))
    quoted = set(re.findall(r"`(?:paleoannot )?(\w+)", text))
    assert not {*all_actions(), *COMMANDS} - quoted


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], link
