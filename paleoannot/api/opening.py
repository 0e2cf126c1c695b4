"""`paleoannot.open`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paleoannot.locations import user_path


def open(path: Path | str | Sequence[Path | str]) -> Any:
    """A LiPD file to read, annotate and save; or a folder, or a list of paths, to choose series from."""
    if isinstance(path, (str, os.PathLike)) and not os.path.isdir(user_path(path)):  # noqa: PTH112
        from paleoannot.api.lipd_file import LipdFile

        return LipdFile(path)
    from paleoannot.compilation.lipd_folder import LipdFolder

    return LipdFolder([path] if isinstance(path, (str, os.PathLike)) else path)
