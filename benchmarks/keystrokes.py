"""Keys that a simulated expert presses to reach the curators' answers, through the app's own session.

usage: python benchmarks/keystrokes.py DATA/lipd [--models DIR] [--every N]

DATA/lipd holds test/ and answers.csv. Each test file is first stripped of its annotation, in memory.

The expert knows each answer. They take every sure one, right or wrong, go through Questions in order,
and then put right in Columns whatever is still not as the curators have it. Every key counts:

  opening      `A` and `enter`
  choices      a digit; or else `/`, the fewest first letters and arrows, and `enter`; two more after a
               rename's warning; `space`, the ticks and `enter` if no option says which are interpreted
  corrections  the same in Columns, with `enter` to open a cell before a search
  moves        `enter` past a question that the curators did not answer, `o` and the arrows in a group
               whose answers differ, `tab` to Columns, and the arrows from cell to cell there

An answer counts if its field applies to the column, and a detail if it matches a term. What is written in a
field that the curators left empty is not taken for wrong. Nothing is learnt from one file for the next.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.answers import FIELDS, answered_files, show_bare
from paleoannot import names
from paleoannot.columns.blockers import blocker
from paleoannot.columns.roles import applicable_fields
from paleoannot.editing.workspace import Workspace
from paleoannot.errors import PaleoannotError
from paleoannot.questions.cells import Cell, Choice, Facts
from paleoannot.questions.decide import Decider
from paleoannot.questions.offering import likely_interpreted
from paleoannot.questions.options import KEEP, search
from paleoannot.questions.session import Session
from paleoannot.schema.values import no_value
from paleoannot.vocabulary import load_vocabulary

KINDS_OF_KEY = ("opening", "choices", "corrections", "moves")
FIELDS_ACROSS = (names.NAME, names.UNITS, names.PROXY, names.VARIABLE, names.DETAIL, names.SEASON)


@cache
def as_offered(field, answer):
    """The curators spelled details freely, and the app offers a short list that their spellings match."""
    if field != names.DETAIL or not answer:
        return answer
    return next((match.term for match in load_vocabulary().match(field, answer, 1)), "")


@cache
def search_keys(field, answer):
    costs, cell = [len(answer) + 3], Cell(field, 0, "", Facts(""), "")
    for typed in range(1, len(answer) + 1):
        if typed + 2 >= min(costs):
            break
        found = search(None, cell, answer[:typed]).options
        costs += [typed + 2 + place for place, choice in enumerate(found) if choice.value == answer]
    return min(costs)


class Expert:
    def __init__(self, session, dataset, wanted):
        """`wanted` has each column's answers by field."""
        self.session, self.dataset, self.wanted = session, dataset, wanted
        self.keys = {column: Counter(answers=len(answers)) for column, answers in wanted.items()}

    def annotate(self):
        session = self.session
        session.refresh()
        if session.take_sure():
            self.press("opening", 2, self.keys)
        question, passed = next(iter(session.questions), None), set()
        while any(each.key not in passed and self.goals(each) for each in session.questions):
            if question.key in passed or not self.goals(question):
                self.press("moves", 1, self.keys)
            else:
                (self.tick if question.kind == "interpreted" else self.answer)(question)
            passed.add(question.key)
            question = session.after(question)
        self.correct()
        return self.keys

    def press(self, kind, count, columns):
        """Keys for several columns are shared among them."""
        for column in (columns := [*columns]):
            self.keys[column][kind] += count / len(columns)

    def goals(self, question):
        """By member, the answers that it lacks among the fields that are asked."""
        found = {}
        for member in question.members:
            cell, wanted = member.cell, self.wanted.get(member.cell.column, {})
            fields = (cell.field, *cell.also) + (names.PROXY,) * (question.kind == "interpreted")
            if goal := {f: wanted[f] for f in fields if f in wanted and self.lacks(cell.column, f)}:
                found[member] = goal
        return found

    def lacks(self, column, field):
        return self.dataset.column(column).get(field) != self.wanted[column][field]

    def tick(self, question):
        members, ticked = question.members, [*self.goals(question)]
        is_offered = ticked in (members, likely_interpreted(question))
        keys = 1 if is_offered else 2 + len(ticked) + members.index(ticked[-1])
        self.press("choices", keys, [cell.column for _, cell in ticked])
        self.session.tick(question, ticked)

    def answer(self, question):
        goals, options = self.goals(question), self.session.offer(question).options
        if question.kind == "clash":
            self.press("choices", 1, [cell.column for _, cell in goals])
            winner = next(iter(goals)).cell.text
            self.session.answer(question, next(each for each in options if each.label == winner))
        elif len({pair for goal in goals.values() for pair in goal.items()}) == len(both := merged(goals)):
            self.give("choices", question, options, both, question.members)
        else:
            self.press("moves", 2 + question.members.index([*goals][-1]), [c.column for _, c in goals])
            for member, goal in goals.items():
                self.give("choices", question, options, goal, [member])

    def give(self, kind, question, options, goal, members):
        field, value = next(iter(goal.items()))
        columns = [cell.column for _, cell in members if cell.column in self.keys]
        if listed := [option for option in options[:10] if gives(option, question.field, goal)]:
            keys, choice = 1, listed[0]
        else:
            keys = search_keys(field, value) + (kind == "corrections")
            choice = Choice(value, chain=((field, value),) * (field != question.field))
        is_warned = field == names.NAME and any(blocker(self.dataset.column(c), value) for c in columns)
        self.press(kind, keys + 2 * is_warned, columns)
        with suppress(PaleoannotError):  # The keys were pressed all the same.
            self.session.answer(question, choice, members)

    def correct(self):
        place = None
        for row, column in enumerate(self.dataset.paleo_columns):
            for across, field in enumerate(FIELDS_ACROSS):
                if field in self.wanted.get(column.id, ()) and self.lacks(column.id, field):
                    down, right = place or (-1, 0)  # One more key leads to the tab.
                    self.press("moves", row - down + abs(across - right), [column.id])
                    place, goal = (row, across), {field: self.wanted[column.id][field]}
                    question = self.session.question_about(field, [(self.dataset.path, column.id)])
                    options = self.session.offer(question).options
                    self.give("corrections", question, options, goal, question.members)


def merged(goals):
    return {field: value for goal in goals.values() for field, value in goal.items()}


def gives(option, field, goal):
    """Whether it gives one of the answers, and nothing against the others."""
    says = dict(option.chain or [(field, option.value)])
    if option.value == KEEP.value or no_value(option.value) or not says.keys() & goal:
        return False
    return all(says.get(each, value) == value for each, value in goal.items())


def measure(data, models, every):
    every_column, distinct, seen = Counter(), Counter(), set()
    decider = Decider(models)
    for dataset, archive, answers in islice(answered_files(data), 0, None, every):
        headers = {column: column.header for column in dataset.paleo_columns}
        show_bare(dataset, headers, {}, names.NAME, archive)
        dataset.revision += 1
        wanted = {
            column.id: {f: term for f in FIELDS if (term := as_offered(f, row[f])) and f in applies}
            for column, row in answers.items()
            if (applies := applicable_fields(column))
        }
        if not wanted:
            continue
        workspace = Workspace()
        decider.lessons = workspace.lessons
        workspace.draft(dataset.path, dataset)
        session = Session(workspace, [dataset.path], decider=decider)
        session.add([dataset.path])
        for column, keys in Expert(session, dataset, wanted).annotate().items():
            every_column += keys
            case = archive, headers[dataset.column(column)].lower(), *wanted[column].items()
            if case not in seen:
                seen.add(case)
                distinct += keys
        workspace.discard()  # Also unlearns.
        workspace.close()
    return {"all": every_column, "distinct": distinct}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use only every Nth file")
    options = parser.parse_args()
    print(f"| view | answers | {' | '.join(KINDS_OF_KEY)} | keys an answer |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as home:
        os.environ["PALEOANNOT_HOME"] = home
        for view, n in measure(options.data, options.models, options.every).items():
            cells = [f"{n[key]:,.0f}" for key in ("answers", *KINDS_OF_KEY)]
            print(f"| {view} | {' | '.join(cells)} | {sum(n[k] for k in KINDS_OF_KEY) / n['answers']:.2f} |")


if __name__ == "__main__":
    main()
