"""How fast the commands are on files never opened before, beside pylipd merely loading them.

    python benchmarks/checks.py FOLDER [FILES] [SEED]

FILES (default: 115) are drawn at random. Each command runs three times as a process of its own, with no
cache, and its quickest run counts. The CPU time includes that of its workers.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from paleoannot.lipd import find_files

COMMANDS = (
    *("check", "export -o sheet.csv", "convert --to noaa --out out", "convert --to datacite --out out"),
    *("report -o report.html", "suggest --json", "todo", "select"),
)
PYLIPD = """
import sys
from pathlib import Path
from pylipd.lipd import LiPD

library = LiPD()
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        library.load(str(path))
    except Exception:
        pass
"""


def seconds(arguments, scratch):
    with tempfile.TemporaryDirectory(dir=scratch) as home:
        before, started = os.times(), time.perf_counter()
        environment = os.environ | {"PALEOANNOT_HOME": home}
        subprocess.run([sys.executable, *arguments], cwd=home, env=environment, capture_output=True)
        after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), time.perf_counter() - started


def main(folder, count=115, seed=0):
    files = [path for path in find_files([folder]) if path.stat().st_size]
    with tempfile.TemporaryDirectory() as scratch:
        (copies := Path(scratch, "files")).mkdir()
        for number, path in enumerate(random.Random(int(seed)).sample(sorted(files), int(count))):
            shutil.copyfile(path, copies / f"{number:04}-{path.name}")
        their_cpu, their_wall = min(seconds(["-c", PYLIPD, copies], scratch) for _ in range(3))
        print(f"pylipd: CPU {their_cpu:.1f} s, wall {their_wall:.1f} s", flush=True)
        for command in COMMANDS:
            arguments = ["-m", "paleoannot", *command.split(), copies]
            cpu, wall = min(seconds(arguments, scratch) for _ in range(3))
            print(
                f"{command}: CPU {cpu:.2f} s ({their_cpu / cpu:.1f}x), "
                f"wall {wall:.2f} s ({their_wall / wall:.1f}x)",
                flush=True,
            )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
