"""The run of answers that the model is sure of, to be accepted with one key."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paleoannot import names
from paleoannot.curation.cursor import chain_position
from paleoannot.curation.edits import standard_form
from paleoannot.curation.questions import Question, applicable_fields, questions_for, role_of
from paleoannot.lipd import Column

if TYPE_CHECKING:
    from paleoannot.recommend.recommender import Recommender


def confident_chain(column: Column, start: Question, recommender: Recommender) -> dict[Question, str]:
    """Answers from `start` up to the first doubt. What the column holds is at most respelled."""
    if start.interpretation or start.field in (names.DIRECTION, names.SCOPE):
        return {}
    fields = [field for field in applicable_fields(column, "measured") if field != names.DIRECTION]
    guess = recommender.guesser(column)
    answers: dict[str, str] = {}
    chain: dict[Question, str] = {}
    for field in fields:
        role = role_of(*(answers.get(f) or column.get(f) for f in (names.KIND, names.NAME)))
        if field not in applicable_fields(column, role):
            continue
        question, written = Question(column.id, field), column.get(field)
        if chain_position(question) < chain_position(start):
            if not written and field != names.KIND:
                break  # The prediction rests on an answer that the curator skipped.
            continue
        if written and (standard := standard_form(field, written)):
            answers[field] = standard.term
        elif not written and (best := guess(field, answers)).probability >= recommender.CONFIDENT:
            answers[field] = best.term
        else:
            break
        chain[question] = answers[field]
        if field == names.KIND and answers[field] == "inferred" and _needs_source(column, written):
            break
    return chain if len(chain) > 1 else {}


def _needs_source(column: Column, kind: str) -> bool:
    """Only a person picks the source. With no kind written yet, the question may be about to appear."""
    asked = Question(column.id, names.SOURCE) in questions_for(column)
    return not column.get(names.SOURCE) and (asked or not kind)
