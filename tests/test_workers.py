import os
import subprocess
import sys

import psutil
import pytest

from paleoannot.errors import PaleoannotError
from paleoannot.workers import for_each_file

NOISY = """
import os, sys
from pathlib import Path
from paleoannot.workers import for_each_file

def job(path):
    print("noise", flush=True)
    print("noise", file=sys.stderr, flush=True)
    return os.getpid()

print(*{pid for _, pid in for_each_file(job, {Path(str(n)): () for n in range(4)}, True)}, flush=True)
sys.stdin.read()
"""


def test_a_bug_on_one_file_does_not_stop_the_others(tmp_path):
    first, second = (found for _, found in for_each_file(lambda _, n: 1 / n, {tmp_path: (0,), "b": (2,)}))
    assert isinstance(first, PaleoannotError)
    assert str(tmp_path) in str(first)
    assert second == 0.5


def test_a_worker_that_dies_gives_an_error_for_its_file(tmp_path):
    ((_, found),) = for_each_file(lambda _: os._exit(1), {tmp_path: ()}, background=True)
    assert f"{tmp_path}: a worker process ended" in str(found)


FORKING = """
import os
from pathlib import Path
from paleoannot.workers import for_each_file

def results(job):
    return [found for _, found in for_each_file(job, {Path(str(n)): (n,) for n in range(60)})]

assert results(lambda _, n: n * n) == [n * n for n in range(60)]
assert set(results(lambda *_: os.getppid())) == {os.getpid()}
print(results(lambda _, n: os._exit(1) if n == 59 else n)[-1])
"""


@pytest.mark.skipif(sys.platform != "linux" or len(psutil.Process().cpu_affinity()) < 2, reason="no fork")
def test_forked_workers_keep_the_order_and_one_that_dies_gives_an_error():
    printed = subprocess.run([sys.executable, "-c", FORKING], text=True, capture_output=True, check=True)
    assert printed.stdout.startswith("59: a worker process ended")


@pytest.mark.skipif(sys.platform == "win32", reason="there the idle timeout ends them")
def test_workers_print_nothing_and_end_with_a_killed_parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", NOISY], text=True, **pipes) as parent:
        workers = [int(pid) for pid in parent.stdout.readline().split()]
        assert workers
        assert all(map(psutil.pid_exists, workers))
        parent.kill()
        # The pipes close only when every process that the parent started has gone.
        assert parent.communicate(timeout=30) == ("", "")
