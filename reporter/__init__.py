"""Turn several models' predictions into the comparison report that a model review needs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reporter.errors import InputError
from reporter.version import VERSION

if TYPE_CHECKING:
    from reporter.api import Loss, Result, compare, load

__all__ = ["InputError", "Loss", "Result", "compare", "load"]
__version__ = VERSION


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `reporter --help` does not wait for numpy.
    if name in __all__:
        return getattr(import_module("reporter.api"), name)
    raise AttributeError(f"module 'reporter' has no attribute {name!r}")
