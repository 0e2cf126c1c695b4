"""Fields of study in Python."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from paleoannot.errors import PaleoannotError

if TYPE_CHECKING:
    from paleoannot.field_of_study.classifier import Classification, FieldClassifier


def classify(text: str, use: str = "assistant") -> Classification:
    """The fields of study of a title and description. `use` is assistant, balanced or scientometric."""
    if not isinstance(text, str):
        raise PaleoannotError(f"only text can be classified, not {text!r}")
    return _classifier().classify(text, use)


@cache
def _classifier() -> FieldClassifier:
    from paleoannot.field_of_study.classifier import FieldClassifier

    return FieldClassifier.load()
