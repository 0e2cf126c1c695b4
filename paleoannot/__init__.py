"""Annotate, select and compare LiPD files from Python. Start with `open` or `new`."""

from importlib import import_module
from typing import TYPE_CHECKING

from paleoannot.errors import PaleoannotError

__all__ = [
    "PaleoannotError",
    "__version__",
    "classify",
    "diff",
    "merge",
    "new",
    "open",
    "report",
    "standardize",
    "todo",
]
__version__ = "0.3.0"

if TYPE_CHECKING:
    from paleoannot.api.classifying import classify
    from paleoannot.api.commands import diff, merge, report, standardize, todo
    from paleoannot.api.lipd_file import new
    from paleoannot.api.opening import open
else:

    def __getattr__(name: str) -> object:
        """Only when asked for, since every command and the app import this package first."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = {"classify": "classifying", "new": "lipd_file", "open": "opening"}.get(name, "commands")
        return getattr(import_module(f"paleoannot.api.{module}"), name)

    def __dir__() -> list[str]:
        return __all__
