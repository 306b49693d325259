"""A user's own loss, as a metric."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from reporter.errors import InputError, quoted
from reporter.metrics.declaration import HIGHEST, LOWEST, METRICS, PARAMETERISED, Metric, loss_metric
from reporter.summaries.batch import Array
from reporter.wording import phrase


@dataclass(frozen=True)
class Loss:
    """A metric of your own: the mean of `function(actual, predicted)`, which gives a number for each row.

    With two classes, `actual` is 1 for the positive class and `predicted` is its probability. With more, `actual` is
    each row's place among the result's classes, and `predicted` has a column of probabilities per class. The function
    is called on parts of the rows, so a row's number must not depend on other rows.
    """

    function: Callable[[Any, Any], Any]
    name: str = ""  # by default the function's own
    higher_is_better: bool = False

    @property
    def key(self) -> str:
        return self.name or getattr(self.function, "__name__", "loss").replace("<lambda>", "loss")

    def metric(self, task: str) -> Metric:
        if self.key.lower().partition("@")[0] in (*METRICS, *PARAMETERISED):
            raise InputError(f"Your loss is called {quoted(self.key)}, as a built-in metric is. Give it another name.")
        call = self._of_numbers if task == "regression" else self._of_classes
        family = "errors" if task == "regression" else "losses"
        return replace(described(self.key, self.higher_is_better), family=family, row_loss=call)

    def _of_classes(self, is_class: Sequence[Array], probabilities: Sequence[Array]) -> Array:
        if len(probabilities) == 1:
            return self._of_numbers(is_class[0].astype(int), probabilities[0])
        return self._of_numbers(np.argmax(is_class, axis=0), np.column_stack(probabilities))

    def _of_numbers(self, actual: Array, predicted: Array) -> Array:
        try:
            losses = np.asarray(self.function(actual.copy(), predicted.copy()), float)  # it may change its arguments
        except ValueError as error:
            raise InputError(
                f"The loss {quoted(self.key)} failed ({error}). It is called on parts of the rows, in any order, so it "
                "can use no other array. To weigh each row by an amount, give that as `weight`."
            ) from error
        if losses.shape != actual.shape:
            raise InputError(
                f"The loss {quoted(self.key)} must give a number for each row, but gave the shape {losses.shape} for "
                f"{len(actual):,} rows. Leave out its mean or sum."
            )
        return losses


def described(key: str, higher_is_better: bool) -> Metric:
    """All that a saved result knows of it."""
    return loss_metric(
        key,
        "errors",
        np.subtract,
        phrase("{value}", value=key),
        phrase("mean(f(y, p))"),
        phrase("The mean of the author's own function of each row."),
        best=HIGHEST if higher_is_better else LOWEST,
        bounds=(-math.inf, math.inf),
        undefined=phrase("the function gives no finite number for some row"),
    )
