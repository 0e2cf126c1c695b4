"""Answering in bulk: the sure answers, copying a column's answers, and limiting questions to a standard."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.content import Content

from paleoannot.errors import PaleoannotError
from paleoannot.schema.fields import label_of
from paleoannot.text import counted
from paleoannot.ui.actions import command, has_a_file
from paleoannot.ui.content import GOOD, MUTED, WARNING, abridged, fit, joined, line
from paleoannot.ui.dialogs import Chooser, Item, Page, Picker, ask_for_path
from paleoannot.ui.workbench.screen import Workbench

if TYPE_CHECKING:
    from paleoannot.questions.cells import Choice
    from paleoannot.questions.copying import Copy
    from paleoannot.questions.sure import SureGroup


@command(
    "accept_all", "sure answers", "See every sure answer, then take them", keys="A", cli="standardize --sure"
)
async def take_sure(bench: Workbench) -> None:
    session, files = bench.files.session, bench.files
    await bench.announce("Listing the sure answers")
    if unranked := len(session.stale.keys() & bench.paths) if files.is_many else 0:
        note = f"{counted(unranked, 'file')} not ranked yet, and so left out."
    if not (groups := sorted(session.sure(), key=lambda each: each.is_respelling)):
        raise PaleoannotError("Nothing is sure yet." if unranked else "Nothing is left that is sure.")

    def row(group: "SureGroup", width: int) -> Content:
        room, count = min(width // 3, 44), f"{len(group.members):,} × " * (len(group.members) > 1)
        was = line(group.text, (" → ", MUTED)) if group.text else ""
        change = line(was, (group.option.label, GOOD), ("  respelling" * group.is_respelling, MUTED))
        return line(
            fit(count + abridged(group.about, room - 1 - len(count)), room),
            fit((label_of(group.field), MUTED), 15),
            change,
        )

    async def take(chosen: "list[SureGroup]") -> None:
        await bench.announce("Taking them")
        if chosen and (step := session.take_sure(None if len(chosen) == len(groups) else chosen)):
            bench.report(step, f"Took {counted(sum(map(len, step.edits.values())), 'answer')}.")
            if bench.tab == "Questions":
                bench.view.follow()
                bench.view.rows.go(0)

    about = "The author's spellings are kept beside them, and undo takes them all back."
    await bench.app.push_screen(
        Picker("Sure answers", groups, row, take, note=(note, WARNING) if unranked else (about, MUTED))
    )


@command(
    "like_columns",
    "copy answers",
    "Copy this column's answers to the selected or like columns",
    keys="c",
    when=lambda bench: bench.place and bench.place[1],
)
async def copy_answers(bench: Workbench) -> None:
    files, place = bench.files, bench.place
    targets = [each for each in bench.columns if each != place] if bench.view.rows.selected else []
    found = (
        await bench.wait_for("Looking", partial(files.session.copies, place, targets or None))
        if place
        else []
    )
    # Those in doubt and those that replace something come first, so that none is missed.
    copies = sorted(
        (c for c in found if c.edits), key=lambda c: (not c.doubts, not any(e.was for e in c.edits))
    )
    if not copies:
        raise PaleoannotError(
            "They have its answers, or their own." if found else "No other column is like it."
        )

    def row(copy: "Copy", width: int) -> Content:
        name = f"{files.label(copy.path)} " * files.is_many + f"{copy.column} {copy.label}"
        does = line(
            (counted(len(copy.edits), "answer"), GOOD), ("  check it first" * bool(copy.doubts), WARNING)
        )
        return line(fit(abridged(name, width // 2 - 1), width // 2), fit((copy.range, MUTED), 16), does)

    def about(copy: "Copy") -> Content:
        edits = (line((f"{each.address.label} ", MUTED), each.text) for each in copy.edits)
        return joined([*((text, WARNING) for text in (*copy.doubts, *copy.kept)), *edits])

    def take(chosen: "list[Copy]") -> None:
        if chosen:
            bench.report(files.session.copy(chosen), f"Copied to {counted(len(chosen), 'column')}.")

    sound = [n for n, copy in enumerate(copies) if not copy.doubts]
    heading = f"Copy the answers of {files.header(*place)}" if place else ""
    note = "Only empty fields are filled. A value that differs is kept.", MUTED
    await bench.app.push_screen(Picker(heading, copies, row, take, sound, note, about, "copy to"))


@command(
    "checklist",
    "standard",
    "See what a standard wants, and be asked only that",
    keys="K",
    cli="check --standard",
)
async def choose_standard(bench: Workbench) -> None:
    from paleoannot.checks.standards.loading import bundled_names, load_standard, own_standards

    async def use(name: str | Path) -> None:
        files, standard = bench.files, load_standard(str(name))
        await bench.announce(f"Judging the files by {standard.title}")
        files.source = files.session.supply_standard(str(name))
        files.standard = standard
        bench.show_tab("Findings")

    items = [
        Item(line(fit(Path(name).stem, 16), (load_standard(name).title, MUTED)), partial(use, name))
        for name in bundled_names()
    ]
    items += [
        Item(line(fit(path.stem, 16), ("your own", MUTED)), partial(use, path)) for path in own_standards()
    ]
    other = partial(ask_for_path, bench.main, "A standard of your own", "The path of its TOML file.", use)
    await bench.app.push_screen(
        Chooser("Work towards which standard?", [*items, Item(line("another…"), other)])
    )


@command("destination", "where is it going?", "Name the archive, so that what it needs joins the questions")
async def choose_destination(bench: Workbench) -> None:
    session = bench.files.session
    question = session.question_about("destination", [(path, "") for path in bench.paths])

    def take(choice: "Choice") -> None:
        bench.report(session.answer(question, choice))
        bench.show_tab("Questions")

    items = [Item(line(each.label), partial(take, each)) for each in session.offer(question).options]
    await bench.app.push_screen(Chooser("Where is the record going?", items))


@command("evidence", "evidence", "Show all that the file says about this", keys="v", when=has_a_file)
async def show_evidence(bench: Workbench) -> None:
    from paleoannot.ui.workbench.evidence import everything_about

    if place := bench.place:
        dataset, findings = bench.main.workspace.draft(place[0]).dataset, bench.files.findings_in(place[0])
        await bench.app.push_screen(
            Page(dataset.name, partial(everything_about, dataset, place[1], findings))
        )
