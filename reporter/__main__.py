"""The `reporter` process. What is set here is for a process that does nothing else, and not for a library's host."""

import gc
import io
import os
import signal
import sys

from reporter.cli import main


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread over threads already
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, so no scratch file is left
    if os.environ.get("SOURCE_DATE_EPOCH") == "":  # as a script passes an unset variable on; numpy cannot take it
        del os.environ["SOURCE_DATE_EPOCH"]
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # None where they are closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, a pipe or a file would get a code page that may lack the names' letters.
            is_code_page = os.name == "nt" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_code_page else None, errors="backslashreplace")
    status = main(sys.argv[1:], is_own_process=True)
    gc.freeze()  # spares the collection that Python runs at exit
    sys.exit(status)


if __name__ == "__main__":
    run()
