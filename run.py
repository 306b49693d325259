"""Set up a virtual environment in .venv, then run the page, a sample or the tests in it.

usage: python3 run.py app          opens the page in the browser
       python3 run.py sample       writes out/churn.html and out/churn.pdf
       python3 run.py test [pytest's arguments]
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON = HERE / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SAMPLE = ["reporter", "compare", "--config", "samples/churn.toml", "-o"]


def run(*arguments: str) -> None:
    if status := subprocess.call([PYTHON, "-m", *arguments], cwd=HERE):
        sys.exit(status)


def install(what: str) -> None:
    """Only once for each state of pyproject.toml, so that the page starts quickly and with no network."""
    record, wanted = HERE / ".venv" / f"installed{what}.toml", (HERE / "pyproject.toml").read_bytes()
    if record.exists() and record.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, once.", file=sys.stderr, flush=True)
    if not PYTHON.exists():
        venv.create(HERE / ".venv", with_pip=True, symlinks=os.name != "nt")
    run("pip", "install", "--quiet", "--disable-pip-version-check", "--editable", what)
    record.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("reporter needs Python 3.11 or later.")
    if sys.argv[1:2] == ["app"]:
        install(".[app,yxdb]")
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the page, which then tidies up
        run("reporter", *sys.argv[1:])
    elif sys.argv[1:] == ["sample"]:
        install(".")
        run(*SAMPLE, "out/churn.html", "-o", "out/churn.json")
        print("\nWrote out/churn.html", flush=True)  # first, since only the PDF needs Pango
        run("reporter", "render", "out/churn.json", "-o", "out/churn.pdf")
        print("\nWrote out/churn.pdf")
    elif sys.argv[1:2] == ["test"]:
        install(".[test]")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or each worker's idle threads spin on the others' cores
        run("pytest", "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "loadgroup", *sys.argv[2:])
    else:
        sys.exit(__doc__)
