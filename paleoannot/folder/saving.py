"""Moved to questions/."""

from paleoannot.questions.saving import Outcome, change_file, making

__all__ = ["Outcome", "change_file", "making"]
