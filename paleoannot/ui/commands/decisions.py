"""The log of decisions, and the questions that are kept for the authors."""

from functools import partial
from pathlib import Path
from typing import Any, cast

from textual.content import Content

from paleoannot.atomic import replacing
from paleoannot.compilation.tallies import problem_of
from paleoannot.errors import PaleoannotError
from paleoannot.questions.authors import FindingQuestion, keep_question, kept_questions, usual_question
from paleoannot.questions.decisions import ASK, Decision
from paleoannot.questions.log import write_log
from paleoannot.questions.wording import describe
from paleoannot.text import counted
from paleoannot.ui.actions import command
from paleoannot.ui.content import GOOD, MUTED, WARNING, Part, line
from paleoannot.ui.dialogs import Picker, Prompt, ask_for_new_file, ask_for_path, show_page
from paleoannot.ui.screen import Hints
from paleoannot.ui.workbench.screen import Workbench

ForAuthors = Decision | FindingQuestion
_WORDS = "Type your question, or press enter for the usual one."
_PROBLEMS_SHOWN = 300


@command("log", "decisions made", "List the log of decisions, and forget some")
async def show_log(bench: Workbench) -> None:
    session = bench.files.session
    if not session.log.decisions:
        raise PaleoannotError("No decision has been logged yet.")

    def forget(chosen: list[Decision]) -> None:
        for decision in chosen:
            session.forget(decision)
        bench.say(f"Forgot {counted(len(chosen), 'decision')}. Edits that they made stay." * bool(chosen))

    note = "Newest first. What you select is forgotten: it is not replayed, and what it left is asked again."
    newest = session.log.decisions[::-1]
    await bench.app.push_screen(
        Picker("Decisions made", newest, _row, forget, (), (note, MUTED), verb="forget")
    )


@command("copy_log", "copy the log", "Write the decisions to a file, to replay elsewhere")
async def copy_log(bench: Workbench) -> None:
    write = partial(write_log, decisions=bench.files.session.log.decisions)
    hint = "A new file, to replay here or with `paleoannot replay`."
    await ask_for_new_file(bench.main, "Copy the log", hint, "decisions.jsonl", write)


@command("replay", "replay a log", "Make the decisions of another log in these files", cli="replay")
async def replay(bench: Workbench) -> None:
    async def run(log: Path) -> None:
        await bench.announce("Replaying")
        step, held_back = bench.files.session.replay(log)
        edits = step.edits if step else {}
        report = (
            f"Replayed {counted(sum(map(len, edits.values())), 'answer')} in {counted(len(edits), 'file')}."
        )
        if held_back:
            texts: list[Part] = [f"{report} These {len(held_back):,} are left for you:"]
            texts += [(text, WARNING) for text in held_back[:_PROBLEMS_SHOWN]]
            await show_page(bench.main, "Replayed, but not everything", texts)
        else:
            bench.say(report, GOOD)

    hint = "A decision log, or a folder that was curated here. You review its changes before they are saved."
    await ask_for_path(bench.main, "Replay a log", hint, run)


@command(
    "ask",
    "ask the authors",
    "Keep this question or finding for the record's authors",
    keys="w",
    when=lambda bench: bench.tab in ("Questions", "Findings") and bench.view.rows.items,
)
async def ask_authors(bench: Workbench) -> None:
    view = cast(Any, bench.view)
    if bench.tab == "Findings" and not view.chosen:
        raise PaleoannotError("There is nothing here to ask about.")

    def keep(words: str) -> None:
        if bench.tab == "Questions":
            view.ask_authors(words)
        for path, finding in view.chosen if bench.tab == "Findings" else ():
            about = (*_name_and_id(bench, path), finding.column, finding.rule, problem_of(finding))
            keep_question(FindingQuestion(*about, words), bench.main.workspace.warn)
        bench.say(
            "Kept for the authors. Among the commands, “questions for the authors” writes them out.", GOOD
        )

    await bench.app.push_screen(Prompt("Ask the authors", _WORDS, keep, optional=True))


@command(
    "questions", "questions for the authors", "List them, reword them, and write the letter", cli="questions"
)
async def show_questions(bench: Workbench) -> None:
    names = {_name_and_id(bench, path) for path in bench.files.compilation.files}
    kept = kept_questions(bench.main.workspace.warn)
    listed: list[ForAuthors] = [each for each in bench.files.session.log.decisions if each.action == ASK]
    listed += [each for each in kept if any(each.is_about(*name) for name in names)]
    if not listed:
        raise PaleoannotError(
            f"There are none. {bench.key_for('ask')} keeps a question or a finding for them."
        )
    await bench.app.push_screen(_AuthorsList(bench, listed))


class _AuthorsList(Picker[ForAuthors]):
    def __init__(self, bench: Workbench, listed: list[ForAuthors]) -> None:
        super().__init__("Questions for the authors", listed, _row, self._write, (), about=_words)
        self._bench, self._session = bench, bench.files.session

    def hints(self) -> Hints:
        return {"accept": "write the letter", "edit": "reword", "clear": "drop", "select": ""}

    async def do_edit(self) -> None:
        question = self.items[self.rows.cursor]

        async def reword(words: str) -> None:
            if isinstance(question, Decision):
                self._session.reword(question, words)
            else:
                keep_question(question._replace(words=words), self.main.workspace.warn)
            await self.do_close(partial(show_questions, self._bench))

        await self.app.push_screen(Prompt("Ask the authors", _WORDS, reword, question.words, optional=True))

    async def do_clear(self) -> None:
        for question in (self.items[index] for index in self.rows.chosen):
            if isinstance(question, Decision):
                self._session.forget(question)
            else:
                keep_question(question, self.main.workspace.warn, keep=False)
        await self.do_close(partial(show_questions, self._bench))

    async def _write(self, _selected: object) -> None:
        letter = await self._bench.wait_for("Writing the letter", self._session.letter)

        def write(target: Path) -> None:
            with replacing(target) as stream:
                stream.write(letter.encode())

        hint = "They are written paper by paper. Name a new text file."
        await ask_for_new_file(self._bench.main, "Questions for the authors", hint, "questions.txt", write)


def _name_and_id(bench: Workbench, path: Path) -> tuple[str, str]:
    file = bench.files.compilation.files[path]
    return (file.name or path.stem, file.dataset_id) if file else (path.stem, "")


def _row(each: ForAuthors, _width: int) -> Content:
    if isinstance(each, FindingQuestion):
        return line(f"{each.dataset} {each.column}".strip(), (f"  {each.problem}", MUTED))
    subject, setting, verdict = describe(each)
    outcome = verdict, GOOD if each.writes else WARNING
    return line(f"{each.count:5,} × {subject}", (" → ", MUTED), outcome, (f"  {setting}", MUTED))


def _words(each: ForAuthors) -> Part:
    return each.words or (usual_question(each.topic if isinstance(each, Decision) else None), MUTED)
