"""Where bundled data, settings and saved state live. Nothing here creates a folder."""

import os
import time
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

PACKAGE = Path(__file__).parent
STARTED = time.time_ns()  # Before any setting, vocabulary or model was read.


def bundled(name: str) -> Path:
    """`vocab` or `bundled_models`: inside the package in a wheel, beside it in a checkout."""
    installed = PACKAGE / name
    return installed if installed.is_dir() else PACKAGE.parent / name


def user_path(typed: Path | str) -> Path:
    """A path as a person gave it, perhaps starting with ~."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111  Path.expanduser raises on an unknown user.


def home_override() -> str | None:
    return os.environ.get("PALEOANNOT_HOME")


def settings_folder() -> Path:
    """What the user writes: settings and local vocabulary."""
    home = home_override()
    return Path(home, "settings") if home else platformdirs.user_config_path("paleoannot", appauthor=False)


def state_folder() -> Path:
    """What paleoannot writes: unsaved work, learnt choices, decision logs and kept originals."""
    if own := os.environ.get("PALEOANNOT_STATE"):
        return Path(own)
    home = home_override()
    return Path(home, "state") if home else platformdirs.user_data_path("paleoannot", appauthor=False)


def cache_folder() -> Path:
    """What can be worked out again, and so deleted at any time."""
    home = home_override()
    return Path(home, "cache") if home else platformdirs.user_cache_path("paleoannot", appauthor=False)


@cache
def vocab_table(name: str) -> dict[str, Any]:
    """`vocab/NAME.toml`, read once. Callers must not change it."""
    return tomllib.loads((bundled("vocab") / f"{name}.toml").read_text(encoding="utf-8"))
