"""Commands and sessions without a terminal."""

from itertools import islice, product

from click.testing import CliRunner

from paleoannot.cli.main import cli
from paleoannot.columns.respelling import safe_respelling
from paleoannot.editing.workspace import Workspace
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import find_files, read
from paleoannot.questions.cells import Choice
from paleoannot.questions.session import Session
from paleoannot.questions.verdicts import Option, Verdict
from tests.lipd_files import make_lipd

OLD, YEARS, KILOYEARS = [100, 4000, 9000], [1900, 1950, 1990], [0.1, 4, 9]


def run(*arguments):
    result = CliRunner().invoke(cli, list(map(str, arguments)))
    if result.exception and not isinstance(result.exception, (SystemExit, PaleoannotError)):
        raise result.exception
    return result


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.lpd")}


def make_ages(path, values, units="yr", name="age"):
    columns = [
        {"variableName": name, "units": units, "variableType": "time", "values": values},
        {"variableName": "notes", "variableType": "measured", "values": ["a"] * len(values)},
    ]
    return make_lipd(path, columns)


def make_taxa(path, count):
    species = [
        "".join(letters) + "ensis" for letters in islice(product("bdfgk", "aeiou", "lmnrst", "ao"), count)
    ]
    columns = [
        {"variableName": f"G._{s}", "units": "percent", "description": f"Globorotalia {s}"} for s in species
    ]
    return make_lipd(path, columns, archiveType="MarineSediment")


class Guessing:
    """In place of the model. A guess is `(header, field): (term, odds)`, and is sure from 0.95."""

    def __init__(self, guesses=None):
        self.guesses = guesses or {}

    def decide(self, target, field, item=0, *_):
        if target.get(field, item) and (match := safe_respelling(target, field, item)):
            return Verdict((Option(match.term, 1, "respelling", match),), True)
        guess = self.guesses.get((getattr(target, "header", ""), field))
        return Verdict((Option(*guess),), guess[1] >= 0.95) if guess else Verdict()

    def decide_many(self, asks, *_, **__):
        return [self.decide(*ask) for ask in asks]

    def settle(self, *_):
        return {}

    def chains(self, asks, _):
        fields = [
            f"interpretation.{key}" for key in ("variable", "variableDetail", "seasonality", "direction")
        ]
        answers = tuple(zip(fields, ("temperature", "sea@surface", "Annual", "negative"), strict=True))
        return [Verdict((Option("", 0.6, answers=answers),)) for _ in asks]


def opened(place, warn=print, guesses=None, decider=None):
    session = Session(Workspace(), [place], decider=decider or Guessing(guesses))
    session.workspace.warn = warn
    session.load_log()
    session.add(find_files([place]))
    return session


def asked(session, field=None, text=None):
    """The open questions, the biggest first."""
    session.refresh()
    found = (q for q in session.questions if field in (None, q.field) and text in (None, q.text))
    return sorted(found, key=lambda question: -question.count)


def about(session, field, text, file):
    """The one such question that the file is in."""
    (question,) = (question for question in asked(session, field, text) if file in files_in(question))
    return question


def answer(session, question, value, without=()):
    members = [member for member in question.members if member.path.stem not in without]
    return session.answer(question, Choice(value), members)


def files_in(question):
    return sorted(path.stem for path in question.cells)


def headers_in(question):
    return [member.cell.header for member in question.members]


def values(path, field="variableName"):
    return [column.answer(field) for column in read(path).columns]
