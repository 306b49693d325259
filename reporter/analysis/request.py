"""What the options ask of the models: the primary metric, the champion and the gates."""

import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter.comparison import Estimate, Requirement
from reporter.errors import InputError, listed, quoted
from reporter.metrics import METRICS, Metric
from reporter.metrics.evaluation import metrics_for
from reporter.options import Options, per_model, to_number
from reporter.summaries.batch import Setup

_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_GATE = re.compile(r"(?P<model>.+):\s*(?P<key>\w+)(?:\.(?P<end>low|high))?\s*(?P<sign>[<>]=?)(?P<limit>[^<>]+)", re.S)


@dataclass(frozen=True)
class Gate:
    rule: str
    model: str
    key: str
    end: str
    sign: str
    limit: float

    def check(self, estimates: Mapping[tuple[str, str], Estimate]) -> Requirement:
        value = getattr(estimates[self.model, self.key], self.end)
        return Requirement(self.rule, value, value is not None and _SIGNS[self.sign](value, self.limit))


@dataclass(frozen=True)
class Request:
    metrics: list[list[Metric]]  # per model
    primary: Metric
    champion: int | None
    features: list[int | None]
    gates: list[Gate]

    def having(self, metric: Metric) -> list[int]:
        return [number for number, own in enumerate(self.metrics) if any(each is metric for each in own)]


def request_of(options: Options, setup: Setup) -> Request:
    """Checked before any row is summed, so that a slip costs no wait."""
    names = [model.name for model in setup.models]
    given = per_model(options.features, names, "--features")
    if wrong := [text for text in given.values() if not text.strip().isdecimal() or setup.task != "regression"]:
        raise InputError(f"--features {quoted(wrong[0])} must be a whole number of predictors, in a regression.")
    features = [int(text) if (text := given.get(name, given.get(None))) else None for name in names]
    metrics = [metrics_for(model, setup, each is not None) for model, each in zip(setup.models, features, strict=True)]
    keys = {name: [metric.key for metric in own] for name, own in zip(names, metrics, strict=True)}
    primary = _primary(options, setup, keys)
    champion = None if options.champion is None else names.index(_model(options.champion, names, "--champion"))
    if champion is not None:
        _check_key(primary.key, names[champion], keys)
    return Request(metrics, primary, champion, features, [_gate(rule, keys) for rule in options.require])


def _model(name: str, names: Sequence[str], option: str) -> str:
    matches = [each for each in names if each == name] or [
        each for each in names if each.lower() == name.strip().lower()
    ]
    if len(matches) != 1:
        raise InputError(f"{option} names {quoted(name)}, which is not a model. The models are {listed(names)}.")
    return matches[0]


def _check_key(key: str, model: str, keys: Mapping[str, list[str]]) -> None:
    if key not in keys[model]:
        needs = {"counts": "predicted classes or --threshold", "ranks": "scores", "errors": "a regression"}
        cause = "there is no such metric"
        if key in METRICS:
            cause = "it needs " + needs.get(METRICS[key].family, "probabilities, which lie in 0 to 1 and add up to 1")
        raise InputError(f"{quoted(model)} has no metric {quoted(key)}: {cause}. It has {', '.join(keys[model])}.")


def _primary(options: Options, setup: Setup, keys: Mapping[str, list[str]]) -> Metric:
    if options.metric is None:
        usual = {"binary": ["auc", "accuracy"], "multiclass": ["accuracy"], "regression": ["rmse"]}[setup.task]
        return METRICS[max(usual, key=lambda key: sum(key in own for own in keys.values()))]
    key = options.metric.lower()
    _check_key(key, max(keys, key=lambda model: key in keys[model]), keys)
    if not METRICS[key].direction:
        raise InputError(
            f"--metric {key} cannot rank models, since neither higher nor lower is better. Choose another."
        )
    return METRICS[key]


def _gate(rule: str, keys: Mapping[str, list[str]]) -> Gate:
    if not (parts := _GATE.fullmatch(rule)):
        raise InputError(f"--require {quoted(rule)} is not of the form 'MODEL:KEY>=X', such as 'forest:auc>=0.8'.")
    model, key = _model(parts["model"], list(keys), "--require"), parts["key"].lower()
    _check_key(key, model, keys)
    return Gate(rule, model, key, parts["end"] or "value", parts["sign"], to_number(parts["limit"], "--require"))


def headline(request: Request, setup: Setup, has_zero_actual: bool) -> list[Metric]:
    """The primary metric and up to five more, for page one."""
    usual = {
        "binary": "auc average_precision log_loss brier accuracy f1 balanced_accuracy precision recall mcc gini ks",
        "multiclass": "accuracy balanced_accuracy f1 auc log_loss brier mcc kappa",
        "regression": f"rmse mae {'wape' if has_zero_actual else 'mape'} r2 correlation",
    }[setup.task]
    keys = dict.fromkeys([request.primary.key, *usual.split()])
    return [METRICS[key] for key in keys if request.having(METRICS[key])][:6]
