"""What the first release stored after `standardize` and three unsaved answers."""

import json
import os
import shutil
from pathlib import Path

from paleoannot.state import key_for

RELEASED = Path(__file__).parents[1] / "released/editing"


def as_released(folder, home, released=RELEASED):
    """Its state is tied to the file's place, so that alone is rewritten. Returns the file."""
    folder.mkdir(exist_ok=True)
    path = Path(shutil.copy(released / "a.lpd", folder))
    for stored in filter(Path.is_dir, released.iterdir()):
        shutil.copytree(stored, home / stored.name)
    for stored in [*(home / "state").rglob("*.*")]:
        if stored.suffix == ".json":
            stored.write_text(json.dumps(json.loads(stored.read_text()) | {"file": os.path.realpath(path)}))
        stored.rename(stored.with_stem(key_for(path)))
    return path
