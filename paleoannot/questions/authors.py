"""Questions for the authors: keeping those raised from findings, and the letter that holds them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from paleoannot import names
from paleoannot.columns.value_kinds import NO_VALUES
from paleoannot.editing.draft import Draft
from paleoannot.editing.edits import Edit
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import Column, Dataset, read
from paleoannot.locations import state_folder
from paleoannot.questions.cells import Cell, Topic
from paleoannot.questions.decisions import Found, Rules
from paleoannot.questions.replay import asked_in
from paleoannot.schema.fields import label_of
from paleoannot.state import NewerFormatError, read_record, set_aside, taking_turns, write_record
from paleoannot.text import counted, printable

FORMAT_VERSION = 1
_COLUMNS_NAMED = 12
_FOR_MISSING = {
    names.ARCHIVE: "Which kind of natural archive is the record from, such as a coral or a lake sediment?",
    names.KIND: "Were these values measured, or calculated from other values?",
    names.SOURCE: "From which column were these values calculated?",
    names.NAME: "Which quantity do these values hold?",
    names.PROXY: "Which proxy are these values based on, if any?",
    names.UNITS: "In which units are these values?",
    names.VARIABLE: "What do you take these values to record, such as temperature or precipitation?",
    names.DETAIL: "Where do these values record it, such as at the sea surface or in the air?",
    names.SEASON: "Which season or months do these values record?",
    names.DIRECTION: "Do these values rise or fall as the recorded variable rises?",
}


class FindingQuestion(NamedTuple):
    """One that was raised from a finding. It names its data set, and so follows the file anywhere."""

    dataset: str
    dataset_id: str
    column: str
    rule: str
    problem: str
    words: str = ""

    def is_about(self, name: str, dataset_id: str) -> bool:
        return self.dataset_id == dataset_id if self.dataset_id and dataset_id else self.dataset == name


class Paper(NamedTuple):
    key: str  # Equal for data sets from one paper.
    citation: str


class FileQuestions(NamedTuple):
    paper: Paper
    dataset: str
    questions: list[list[str]]  # Each is what was seen, and then what is asked.


def kept_questions(warn: Callable[[str], object]) -> list[FindingQuestion]:
    path = _store()
    try:
        stored = read_record(path, FORMAT_VERSION)["questions"]
        if not all(isinstance(text, str) for each in stored for text in each.values()):
            raise ValueError("a part of it has the wrong type")
        return [FindingQuestion(**each) for each in stored]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, NewerFormatError) as error:
        raise PaleoannotError(f"{path}: the questions for authors cannot be read ({error})") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        warn(set_aside(path, "The list of questions for authors", error))
        return []


def keep_question(question: FindingQuestion, warn: Callable[[str], object], keep: bool = True) -> None:
    """It replaces the same question in other words. Without `keep`, it is only removed."""
    with taking_turns(_store()):
        by_finding = {each._replace(words=""): each for each in (*kept_questions(warn), question)}
        questions = [each for each in by_finding.values() if keep or each != question]
        write_record(_store(), FORMAT_VERSION, {"questions": [each._asdict() for each in questions]})


def questions_in(
    path: Path, pending: Sequence[Edit], rules: Rules, kept: Sequence[FindingQuestion]
) -> FileQuestions:
    try:
        dataset = Draft(read(path), pending).dataset
    except PaleoannotError:
        if not (asked := [_from_finding(each, None) for each in kept if each.is_about(path.stem, "")]):
            raise
        return FileQuestions(Paper(path.name, f"{path.name} cannot be opened"), f"File {path.name}", asked)
    questions = [*questions_from_log(asked_in(dataset, rules))]
    for question in kept:
        if question.is_about(dataset.name, dataset.get("datasetId")):
            questions.append(_from_finding(question, dataset.by_position.get(question.column)))
    site = f", from {dataset.site_name}" if dataset.site_name else ""
    return FileQuestions(_paper_of(dataset), f"Data set {dataset.name}{site} (file {path.name})", questions)


def questions_from_log(asked: Iterable[Found]) -> Iterator[list[str]]:
    """One for each decision, however many of a file's columns it covers."""
    by_decision = defaultdict(list)
    for _, decision, cell in asked:
        by_decision[decision].append(cell)
    for decision, cells in by_decision.items():
        topic = cells[0].topic
        yield [_what_was_seen(topic, cells), decision.words or usual_question(topic)]


def usual_question(topic: Topic | None) -> str:
    """What is asked where the curator gave no words. A finding has no topic."""
    if topic is None:
        return "Could you check this, and tell us what is right?"
    if topic.field == names.NAME:
        return _FOR_MISSING[names.NAME]
    return "What exactly does that mean?" if topic.text else _FOR_MISSING.get(topic.field, "What is it?")


def letter(files: Iterable[FileQuestions]) -> str:
    """Plain text with one part for each paper, so that a part can be sent as it is."""
    by_paper = defaultdict(list)
    for file in files:
        if file.questions:
            by_paper[file.paper.key].append(file)
    lines = []
    for same in sorted(by_paper.values(), key=lambda same: same[0].paper.citation.casefold()):
        numbers = count(1)
        lines += ["=" * 72, max((file.paper.citation for file in same), key=len), "=" * 72, ""]
        for file in same:
            lines += [file.dataset, ""]
            for seen, asked in file.questions:
                number = f"{next(numbers)}. "
                lines += [number + seen, " " * len(number) + asked, ""]
    return "\n".join(map(printable, lines))


def _from_finding(question: FindingQuestion, column: Column | None) -> list[str]:
    place = f"About {_column(column.id, column.name)}: " if column else "We noticed that "
    return [f"{place}{question.problem.rstrip('.')}.", question.words or usual_question(None)]


def _what_was_seen(topic: Topic, cells: list[Cell]) -> str:
    label = label_of(topic.field)
    if not cells[0].column:
        return (
            f"The file gives the {label} as “{topic.text}”." if topic.text else f"The file names no {label}."
        )
    if len(cells) == 1:
        values = cells[0].values
        held = "" if values.kind == NO_VALUES else f"; values {values.range.replace('…', 'to')}"
        held += f"; described as “{cells[0].remarks}”" if cells[0].remarks else ""
        columns = _column(cells[0].column, cells[0].label, held)
    else:
        named = ", ".join(f"“{cell.label}”" for cell in cells[:_COLUMNS_NAMED])
        more = f" and {counted(len(cells) - _COLUMNS_NAMED, 'other')}" if cells[_COLUMNS_NAMED:] else ""
        columns = f"the columns {named}{more}"
    if topic.field == names.NAME:
        return f"We could not tell what is in {columns}."
    if topic.text:
        return f"For {columns}, the file gives the {label} as “{topic.text}”."
    return f"For {columns}, the file gives no {label}."


def _column(id: str, label: str, more: str = "") -> str:
    """A position such as c1.2.3 means nothing to an author."""
    section, table, position = id.removeprefix("c").split(".")
    where = f"{'chronology' if id.startswith('c') else 'data'} table {table}"
    where += f" of part {section}" if section != "1" else ""
    return f"the column “{label}” (number {position} in {where}{more})"


def _paper_of(dataset: Dataset) -> Paper:
    """The first publication that can be told from others."""
    for item in range(len(dataset.publications)):
        author, year, title, journal, doi = (
            dataset.get(f"pub.{key}", item) for key in ("author", "year", "title", "journal", "doi")
        )
        doi = doi[doi.find("10.") :] if "10." in doi else ""
        if doi or title:
            parts = [author, title, f"{journal} ({year})".strip() if year else journal]
            citation = "".join(f"{part.rstrip('.')}. " for part in parts if part)
            link = f"https://doi.org/{doi}" if doi else ""
            return Paper((doi or title.rstrip(".")).casefold(), f"About the paper: {citation}{link}".rstrip())
    people = dataset.get("pub.author") or dataset.get("investigators")
    return Paper(dataset.name, f"No paper is named for {dataset.name}" + (f", by {people}" if people else ""))


def _store() -> Path:
    return state_folder() / "questions.json"
