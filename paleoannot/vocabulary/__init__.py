"""The community's terms, and what a piece of text means in them."""

from paleoannot.vocabulary.matches import Description, Match, is_marker
from paleoannot.vocabulary.vocabulary import Vocabulary, load_vocabulary

__all__ = ["Description", "Match", "Vocabulary", "is_marker", "load_vocabulary"]
