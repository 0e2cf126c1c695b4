"""The program as a shell sees it."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import paleoannot
from paleoannot.cli.main import cli
from tests.lipd_files import columns_of, make_lipd

HEAVY = {"numpy", "onnxruntime", "pylipd", "rapidfuzz", "sklearn", "torch", "joblib", "openpyxl", "pandas"}


def run(*arguments, **options):
    command = [sys.executable, "-m", "paleoannot", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **options)


def python(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_version():
    assert run("--version").stdout == f"paleoannot {paleoannot.__version__}\n"


def test_help_imports_nothing_heavy():
    code = "import sys, paleoannot.cli.main as m; m.cli(['-h'], standalone_mode=False); print(*sys.modules)"
    words = set(python(code).split())
    assert "standardize" in words
    assert not words & {*HEAVY, "textual"}


def test_the_first_frame_needs_no_model_or_library_of_note():
    code = "import sys, paleoannot.cli.app, paleoannot.ui.app; print(*sys.modules)"
    assert not set(python(code).split()) & HEAVY


def test_the_main_job_opens_no_socket_and_needs_no_training_library(tmp_path):
    code = """if True:
        import asyncio, os, pathlib, sys
        loop = asyncio.new_event_loop()  # Its own wake-up pipe is a socket pair.
        sockets = []
        # On Windows, platform.system() asks for the computer's own name, which opens nothing.
        opens = lambda event: event.startswith("socket.") and event != "socket.gethostname"
        sys.addaudithook(lambda event, _: sockets.append(event) if opens(event) else None)
        del os.environ["ORT_DISABLE_TELEMETRY"]
        from paleoannot.ui.app import PaleoannotApp

        async def annotate():
            async with PaleoannotApp([pathlib.Path(sys.argv[1])]).run_test() as pilot:
                await pilot.press("A", "enter", "F", "escape", "s", "enter")

        loop.run_until_complete(annotate())
        print(sockets, os.environ["ORT_DISABLE_TELEMETRY"], {"torch", "sklearn", "pylipd"} & set(sys.modules))
    """
    path = make_lipd(tmp_path / "a.lpd")
    assert python(code, path).strip() == "[] 1 set()"
    assert columns_of(path)[1]["variableName"] == "d18O"


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), (b"", "empty"), (b"a,b", "not a LiPD")]
)
@pytest.mark.parametrize("command", [[], ["suggest"], ["set", "archiveType", "Coral"]])
def test_a_bad_file_gets_one_line(tmp_path, command, content, cause):
    path = tmp_path / "bad.lpd"
    if content is not None:
        path.write_bytes(content)
    done = run(*command, path)
    [message] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert str(path) in message
    assert cause in message


def test_the_app_says_when_it_has_no_terminal(tmp_path):
    done = run(make_lipd(tmp_path / "a.lpd"))
    assert done.returncode == 2
    assert "needs a terminal" in done.stderr


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "paleoannot", "match", "units", *["cm"] * 3000]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_output_survives_a_legacy_code_page():
    done = run("match", "variableName", "δ18O", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0
    assert "d18O" in done.stdout


@pytest.mark.parametrize(
    ("words", "expected"), [("paleoannot sta", "plain,standardize"), ("paleoannot da", "file,da")]
)
def test_shell_completion(words, expected):
    asked = {"_PALEOANNOT_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": "1"}
    assert run(env=os.environ | asked).stdout.split() == [expected]


def test_suggest_gives_each_field_a_line(tmp_path):
    lines = CliRunner().invoke(cli, ["suggest", str(make_lipd(tmp_path / "a.lpd"))]).stdout.splitlines()
    assert lines[0].endswith("a.lpd 1.1.1 year")
    assert [line.split()[0] for line in lines[1:3]] == ["variableType", "variableName"]
