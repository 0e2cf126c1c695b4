"""Start-up, key-to-repaint time and memory of the app in a real pseudo-terminal (POSIX only).

usage: python benchmarks/responsiveness.py [FILE...] [--runs 7]

Besides each FILE it measures a made-up table of 41,000 rows. Start-up is given as a multiple of
`python -c "import textual.app"`, run in turn with it. Times are medians.
"""

import argparse
import fcntl
import math
import os
import pty
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import closing
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.lipd_files import make_lipd

UP, DOWN, RIGHT, LEFT, BACK = b"\x1b[A", b"\x1b[B", b"\x1b[C", b"\x1b[D", b"\x1b[Z"
IN_QUESTIONS = [RIGHT, DOWN, b"1", b"u", RIGHT, LEFT, RIGHT] * 8
IN_COLUMNS = [DOWN, DOWN, RIGHT, DOWN, LEFT, UP] * 6
KEYS = [*IN_QUESTIONS, BACK, *IN_COLUMNS]
QUIET_SECONDS = 0.06


class Terminal:
    def __init__(self, path, home):
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        environment = os.environ | {"PALEOANNOT_HOME": home, "TERM": "xterm-256color"}
        self.output, self.started = b"", time.perf_counter()
        command = [sys.executable, "-m", "paleoannot", str(path)]
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=environment)
        os.close(child)

    def wait_for(self, text):
        while text.encode() not in self.output:
            if not select.select([self.fd], [], [], 60)[0]:
                raise TimeoutError(f"never saw {text}")
            self.output += os.read(self.fd, 1 << 16)
        return time.perf_counter() - self.started

    def settle(self, patience):
        """When the last output came, or None if there was none."""
        last = None
        while select.select([self.fd], [], [], QUIET_SECONDS if last else patience)[0]:
            os.read(self.fd, 1 << 16)
            last = time.perf_counter()
        return last

    def press(self, key):
        pressed = time.perf_counter()
        os.write(self.fd, key)
        if not select.select([self.fd], [], [], 1)[0]:
            return None
        answered = time.perf_counter()
        return answered - pressed, self.settle(0) - pressed

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)


def measure(path, runs):
    baseline, frame, options = [], [], []
    for run in range(runs):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import textual.app"], check=True)
        baseline.append(time.perf_counter() - started)
        with tempfile.TemporaryDirectory() as home, closing(Terminal(path, home)) as terminal:
            frame.append(terminal.wait_for("Questions"))
            options.append(terminal.wait_for("%"))
            if run == runs - 1:
                while terminal.settle(1.5):
                    pass
                keys, whole = map(sorted, zip(*filter(None, map(terminal.press, KEYS)), strict=True))
                memory = psutil.Process(terminal.process.pid).memory_info().rss
    base, first, ranked = map(statistics.median, (baseline, frame, options))
    print(
        f"{path.name}: import {base * 1000:.0f} ms; first frame {first / base:.2f}x; "
        f"options {ranked / base:.2f}x; {len(keys)} keys, median {statistics.median(keys) * 1000:.0f} ms, "
        f"p95 {keys[int(len(keys) * 0.95)] * 1000:.0f} ms; "
        f"with all that follows, p95 {whole[int(len(keys) * 0.95)] * 1000:.0f} ms; {memory / 1e6:.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    rows = range(41_000)
    columns = [{"variableName": "age", "values": list(rows)}]
    for number, name in enumerate(("d18o", "d13C", "Mg/Ca", "sst", "Ti", "Fe", "Ca", "MS", "TOC"), 1):
        columns.append(
            {"variableName": name, "values": [round(math.sin(row / 97 / number), 4) for row in rows]}
        )
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(shutil.copy(path, scratch)) for path in options.files]
        for path in (*copies, make_lipd(Path(scratch, "41000-rows.lpd"), columns)):
            measure(path, options.runs)


if __name__ == "__main__":
    main()
