"""Set up a virtual environment in .venv, then run a sample or the tests in it.

usage: python3 run.py sample       writes out/churn.html and out/churn.pdf
       python3 run.py test [pytest's arguments]
"""

import os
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
    if not PYTHON.exists():
        venv.create(HERE / ".venv", with_pip=True, symlinks=os.name != "nt")
    run("pip", "install", "--quiet", "--disable-pip-version-check", "--editable", what)


if __name__ == "__main__":
    if sys.argv[1:] == ["sample"]:
        install(".")
        run(*SAMPLE, "out/churn.html", "-o", "out/churn.json")
        print("\nWrote out/churn.html", flush=True)  # first, since only the PDF needs Pango
        run("reporter", "render", "out/churn.json", "-o", "out/churn.pdf")
        print("\nWrote out/churn.pdf")
    elif sys.argv[1:2] == ["test"]:
        install(".[test]")
        run("pytest", "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "loadgroup", *sys.argv[2:])
    else:
        sys.exit(__doc__)
