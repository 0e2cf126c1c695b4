"""Choosing the fields of study of one file, and taking the rules' suggestions for many."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from paleoannot import names
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit, make_edit
from paleoannot.editing.workspace import Step
from paleoannot.errors import PaleoannotError
from paleoannot.field_of_study import FIELD_NAMES, USES
from paleoannot.field_of_study.research_fields import (
    ResearchField,
    all_research_fields,
    evidence_of,
    suggest_research_fields,
)
from paleoannot.field_of_study.stored import joined, stored_fields
from paleoannot.lipd import read
from paleoannot.schema.address import Address
from paleoannot.schema.values import NoValue
from paleoannot.text import counted
from paleoannot.ui.actions import command, has_a_file
from paleoannot.ui.content import INK, MUTED, WARNING, Part, bar, fit, line, percent
from paleoannot.ui.dialogs import Entry, Menu, Picker, Prompt
from paleoannot.ui.file_jobs import Results, run_on_files
from paleoannot.ui.workbench.screen import Workbench

_NAME_WIDTH = 44


@command("fields", "field of study", "Choose this file's fields of study", keys="F", when=has_a_file)
async def choose_fields(bench: Workbench) -> None:
    """Each division, with the fields of research that lie under it."""
    path = bench.path
    dataset = bench.main.workspace.draft(path).dataset
    held, found = stored_fields(dataset), await bench.study.suggest(dataset, explain=True)
    divisions = {each.label: each.division for each in all_research_fields()}
    reasons, likely = (
        {each.label: each.reason for each in found.by_rule},
        [*dict.fromkeys([*held, *found.labels])],
    )
    labels = []
    for division in dict.fromkeys(
        [*(divisions.get(n, n) for n in likely), *found.probabilities, *FIELD_NAMES]
    ):
        labels += [division, *(each for each in likely if divisions.get(each) == division)]
    labels += [label for label in divisions if label not in likely]

    def row(label: str, _width: int) -> Content:
        share = found.probabilities.get(label)
        odds = (
            ("by a rule" * (label in reasons), MUTED)
            if share is None
            else line((bar(share, 8), INK), percent(share))
        )
        return line(fit("  " * (label in divisions) + label, _NAME_WIDTH), odds)

    def about(label: str) -> Part:
        if label in divisions:
            unsuggested = f"No rule suggests it. It lies under {divisions[label]}."
            return f"A rule suggests it because {reasons[label]}." if label in reasons else unsuggested
        if found.problem:
            return f"No suggestions of a division: {found.problem}", WARNING
        return line(("Driven by: ", MUTED), ", ".join(words)) if (words := found.words.get(label)) else ""

    def take(chosen: list[str]) -> None:
        if (fields := [label for label in dict.fromkeys([*held, *labels]) if label in chosen]) != held:
            edit = make_edit(bench.main.workspace.draft(path).dataset, names.FIELD_OF_STUDY, joined(fields))
            bench.do(Step(f"field of study: {edit.text or 'cleared'}", {path: [edit]}))

    # What the file already says is what starts selected, so that `enter` replaces nothing.
    selected = [labels.index(label) for label in held or found.labels]
    await bench.app.push_screen(Picker("Field of study", labels, row, take, selected, about=about))


@command(
    "abstract",
    "classify an abstract",
    "Suggest the field of study from a pasted abstract",
    cli="classify",
    when=has_a_file,
)
async def use_abstract(bench: Workbench) -> None:
    async def use(text: str) -> None:
        bench.study.abstracts[bench.path] = text
        await choose_fields(bench)

    hint = "Paste or type an abstract in English. It is used for the suggestions, and not saved."
    await bench.app.push_screen(Prompt("Abstract", hint, use))


@command("threshold", "field of study threshold", "Make the suggestions stricter or looser", when=has_a_file)
async def choose_threshold(bench: Workbench) -> None:
    async def use(name: str) -> None:
        bench.study.use = name
        await choose_fields(bench)

    entries = (Entry(name, partial(use, name)) for name in USES)
    await bench.app.push_screen(Menu("Threshold", [f"It is now {bench.study.use}."], *entries))


class FileFields(NamedTuple):
    written: str
    held: list[str]
    suggested: list[ResearchField]  # Those that the file lacks.


def _fields_of(path: Path, edits: Sequence[Edit]) -> FileFields:
    dataset = Draft(read(path), edits).dataset
    written, held = dataset.answer(names.FIELD_OF_STUDY), stored_fields(dataset)
    # "None applies" and "not known" are somebody's answers.
    suggested = [] if isinstance(written, NoValue) else suggest_research_fields(evidence_of(dataset))
    return FileFields(written, held, [each for each in suggested if each.label not in held])


@command(
    "classify",
    "classify these files",
    "Add the fields of study that the rules suggest",
    when=lambda bench: bench.files.is_many,
)
async def classify(bench: Workbench) -> None:
    files: dict[Path, FileFields] = {}
    reasons: dict[str, dict[Path, str]] = defaultdict(dict)

    async def show(results: Results[FileFields]) -> None:
        files.update((path, each) for path, each in results if isinstance(each, FileFields))
        for path, each in files.items():
            for field in each.suggested:
                reasons[field.label][path] = field.reason
        if not (labels := sorted(reasons, key=lambda label: -len(reasons[label]))):
            raise PaleoannotError("The rules suggest no field of study that these files lack.")
        note = "Each selected field is added, with its division, where a rule holds. Nothing is removed."
        await bench.app.push_screen(
            Picker("Fields of study", labels, row, take, (), (note, MUTED), about, "add")
        )

    def row(label: str, _width: int) -> Content:
        return line(fit(label, _NAME_WIDTH), (counted(len(reasons[label]), "file"), MUTED))

    def about(label: str) -> str:
        return "; ".join(f"{path.stem}: {reason}" for path, reason in [*reasons[label].items()][:8])

    def take(labels: list[str]) -> None:
        edits = {}
        for path, each in files.items():
            if chosen := [field for field in each.suggested if field.label in labels]:
                value = joined([*each.held, *(text for one in chosen for text in (one.division, one.label))])
                edits[path] = [Edit(Address("", names.FIELD_OF_STUDY), value, was=each.written)]
        if edits:
            bench.do(Step("fields of study", edits))

    jobs = {path: (bench.main.workspace.pending.get(path, []),) for path in bench.paths}
    await run_on_files(bench.main, "Applying the rules", _fields_of, jobs, show)
