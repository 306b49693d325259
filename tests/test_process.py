"""The command as a process: signals, streams, its environment and what it leaves behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.data import predictions

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc and /dev")
REPORTER = [sys.executable, "-m", "reporter"]
CSV = predictions("binary", 100).to_csv(index=False).encode()


@pytest.fixture
def waiting():
    """A run that waits for its input, and its drawing process."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*REPORTER, "compare", "-"], **pipes) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not children.read_text():
            time.sleep(0.02)
        yield process, int(children.read_text())
        process.kill()


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_the_drawing_process_ends_with_the_command(waiting, sent, status):
    process, _ = waiting
    process.send_signal(sent)
    _, said = process.communicate(timeout=60)  # returns only once no process holds the pipes
    assert (process.returncode, said, os.listdir()) == (status, b"", [])


def test_a_killed_drawing_process_is_reported(waiting):
    process, helper = waiting
    os.kill(helper, signal.SIGKILL)
    _, said = process.communicate(CSV, timeout=60)
    assert (process.returncode, b"was killed" in said, said.count(b"\n"), os.listdir()) == (2, True, 1, [])


def run(*arguments, stdout=subprocess.DEVNULL, **environment):
    done = subprocess.run(
        [*REPORTER, *arguments], input=CSV, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment
    )
    return done.returncode, done.stderr.decode()


@pytest.mark.parametrize(
    ("arguments", "status"), [(["compare", "-", "-o", "r.json", "--require", "a:auc>0.99"], 3), (["--help"], 0)]
)
def test_a_closed_pipe_keeps_the_status(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    assert run(*arguments, stdout=writing) == (status, "")


def test_a_full_standard_output_is_reported():
    with open("/dev/full", "wb") as full:
        status, said = run("compare", "-", "-o", "r.json", stdout=full)
    assert (status, "No space left" in said, said.count("\n")) == (2, True, 1)


@pytest.mark.parametrize(("epoch", "status"), [("abc", 2), ("9" * 14, 2), ("", 0)])
def test_a_bad_source_date_epoch(epoch, status):
    found, said = run("compare", "-", "-o", "r.json", SOURCE_DATE_EPOCH=epoch)
    assert (found, said.startswith("reporter: SOURCE_DATE_EPOCH")) == (status, status == 2)


def test_a_pdf_leaves_no_temporary_file(pango, tmp_path):
    Path("scratch").mkdir()
    assert run("compare", "-", "-o", "r.pdf", TMPDIR=str(tmp_path / "scratch")) == (0, "")
    assert os.listdir("scratch") == []


def test_the_drawing_process_leaves_no_thread_to_race_with_the_exit():
    run = "import reporter.helper\nwith reporter.helper.drawing_helper(['r.html']): pass"
    code = f"{run}\nimport threading; print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"1"
