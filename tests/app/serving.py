import os
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(folder):
    """`reporter app` with its temporary files in this folder. Gives the process and its address."""
    command = [sys.executable, "-m", "reporter", "app", "--no-browser"]
    environment = {name: value for name, value in os.environ.items() if name != "SOURCE_DATE_EPOCH"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment | {"TMPDIR": str(folder)}) as app:
        try:
            yield app, app.stdout.readline().strip()
        finally:
            app.terminate()
