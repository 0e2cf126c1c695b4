"""Speed and memory of `paleoannot classify`, start-up included.

usage: python benchmarks/classify.py RECORDS.jsonl[.gz] [COUNT...]

Each COUNT (default 1000 and 10000) is one run over that many of the file's records, repeated if it has
fewer. Peak memory should not grow with COUNT.
"""

import contextlib
import gzip
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

TARGET = 200  # records a second on two cores


def run(records: Path, results: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    started, cpu, peak = time.perf_counter(), 0.0, 0
    with results.open("wb") as output:
        command = [sys.executable, "-m", "paleoannot", "classify", "--json", str(records)]
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.05)
    return time.perf_counter() - started, cpu, peak / 1e6


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    source = Path(sys.argv[1])
    data = source.read_bytes()
    lines = (gzip.decompress(data) if source.suffix == ".gz" else data).splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        records, results = Path(scratch, "records.jsonl"), Path(scratch, "results.jsonl")
        for count in [int(argument) for argument in sys.argv[2:]] or [1000, 10_000]:
            records.write_bytes(b"\n".join(islice(cycle(lines), count)))
            wall, cpu, peak = run(records, results)
            # Declined records cost nothing, so they do not count.
            done = sum(b'"problem": ' not in line for line in results.read_bytes().splitlines())
            print(
                f"{done:,} of {count:,} records classified: {done / wall:.0f} a second, "
                f"{done / cpu:.0f} a CPU second, peak {peak:.0f} MB"
            )
    return int(done / wall < TARGET)


if __name__ == "__main__":
    sys.exit(main())
