"""Settings for a process that makes one report and ends. They would do harm in a library's host, or in the page."""

import gc
import sys
import warnings


class _WithoutPandas:
    """Arrow imports pandas whenever it can, only to recognise its objects. Files hold none."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _spare_numpy_extras() -> None:
    """scipy copies all of numpy's names, which loads a Fortran parser and a test kit. They still load on use."""
    import numpy

    extras = ("f2py", "testing", "polynomial", "ma", "ctypeslib")
    listed = [name for name in numpy.__all__ if name not in extras]
    vars(numpy).update(__all__=listed, __dir__=lambda: listed)


def tune_for_one_run(may_use_spark: bool) -> None:
    sys.setswitchinterval(2e-4)  # a thread that is back from numpy should not wait long behind an import
    gc.disable()  # almost all memory is arrays, which are freed without it
    warnings.filterwarnings("ignore", "PySpark does not yet")  # about pandas, which no executor here uses
    if not may_use_spark:
        sys.meta_path.insert(0, _WithoutPandas())
        _spare_numpy_extras()
