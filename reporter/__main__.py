"""The `reporter` process. What is set here is for a process that does nothing else, and not for a library's host."""

import gc
import io
import os
import signal
import sys
import warnings

from reporter.cli import main


class _WithoutPandas:
    """Arrow imports pandas whenever it can, only to recognise its objects. Files hold none."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _tune_for_one_run() -> None:
    sys.setswitchinterval(2e-4)  # a thread that is back from numpy should not wait long behind an import
    gc.disable()  # almost all memory is arrays, which are freed without it
    if not any(argument.startswith(("--spark", "--config")) for argument in sys.argv):
        sys.meta_path.insert(0, _WithoutPandas())
    warnings.filterwarnings("ignore", "PySpark does not yet")  # about pandas, which no executor here uses


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the work is spread over threads already
    if sys.argv[1:2] != ["app"]:
        _tune_for_one_run()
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
