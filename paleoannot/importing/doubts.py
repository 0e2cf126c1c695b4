"""What can be read in two ways: the key of each question, and its answers."""

from collections.abc import Mapping

from paleoannot.errors import PaleoannotError

Answers = Mapping[str, str]

ENCODING = "encoding"
YES, NO, KEEP, DROP = "yes", "no", "keep", "drop"
DECIMAL, THOUSANDS = "decimal", "thousands"
ONLY_TABLES = {"site": NO, "reference": NO}  # For a file that has its site and its paper already.

_CHOICES = {
    "comma": {
        DECIMAL: "It is a decimal comma",
        THOUSANDS: "It stands between thousands",
        "text": "Keep such cells as text",
    },
    "point": {DECIMAL: "It is a decimal point", THOUSANDS: "It stands between thousands"},
    "code": {"missing": "It stands for a missing value", "value": "It is a real value"},
    "hidden": {DROP: "Leave out what is hidden", KEEP: "Publish it with the rest"},
    "struck": {DROP: "Leave out what is struck through", KEEP: "Publish it with the rest"},
    "dates": {
        "month-day": "It was a range with the month first: 2 January was 1-2",
        "day-month": "It was a range with the day first: 2 January was 2-1",
        "day.month": "It was a decimal number: 2 January was 2.1",
        "number": "It is a number that is only shown as a date",
        "date": "It is a date",
    },
    "order": {"day-first": "The day comes first", "month-first": "The month comes first"},
    "raised": {"power": "It is a power of ten", "mark": "It is 10, with the mark of a footnote"},
    "sign": {"negative": "It is a negative number", "text": "Keep such cells as text"},
    "block": {"apart": "They hold other things", "same": "They have the same columns"},
    "stray": {DROP: "Leave them out"},
    "formats": {"ignore": "Go on: nothing is hidden, and no font or format changes a meaning"},
    "site": {YES: "That is the site of this record", NO: "That is some other place"},
    "reference": {YES: "That is the paper of this record", NO: "It is only cited"},
    "turn": {YES: "Each row is a variable", NO: "Each column is a variable"},
    "chronology": {YES: "The tables hold dates", NO: "The tables hold data"},
}


def choices_of(question: str) -> tuple[tuple[str, str], ...]:
    """Each answer, and what it means. A key can name its subject, as in `code:-999`."""
    return tuple(_CHOICES.get(question.partition(":")[0], {}).items())


def check_answers(answers: Answers) -> None:
    for question, answer in answers.items():
        if (allowed := dict(choices_of(question))) and answer not in allowed:
            raise PaleoannotError(f"{answer} is no answer to {question}; give one of {', '.join(allowed)}")
