"""The earlier place of `misreading`, while its users move."""

from paleoannot.columns.respelling import misreading

__all__ = ["misreading"]
