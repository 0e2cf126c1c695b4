"""Where each input file is written: in place, or below `--out`."""

import os
from collections.abc import Iterable
from pathlib import Path

from paleoannot.errors import PaleoannotError
from paleoannot.lipd.discovery import find_with_relative_paths


def plan_outputs(paths: Iterable[Path], out: Path | None) -> dict[Path, Path]:
    """Input to target. Refuses, before anything is written, a plan that would overwrite an input or itself."""
    given = list(paths)
    found = dict(find_with_relative_paths(given))
    if out is not None:
        # An earlier run's output inside an input folder is not input.
        real_out = Path(os.path.realpath(out))
        if not any(Path(os.path.realpath(path)).is_relative_to(real_out) for path in given):
            found = {p: r for p, r in found.items() if not Path(os.path.realpath(p)).is_relative_to(real_out)}
    if not found:
        raise PaleoannotError(f"{', '.join(map(str, given))}: no .lpd files there")
    if out is None:
        return {path: path for path in found}
    inputs = {os.path.realpath(path) for path in found}
    claimed: dict[str, Path] = {}
    for path, relative in found.items():
        target = os.path.realpath(out / relative)
        if target in inputs:
            raise PaleoannotError(
                f"{out / relative}: --out would overwrite this input; choose another folder"
            )
        if (rival := claimed.setdefault(target.casefold(), path)) != path:
            raise PaleoannotError(f"{out / relative}: both {rival} and {path} would be written there")
    return {path: out / relative for path, relative in found.items()}
