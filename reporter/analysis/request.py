"""What the options ask of the models: the primary metric, the champion and the gates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter.analysis.gates import ChampionGate, Gate, LimitGate
from reporter.errors import InputError, listed, quoted
from reporter.metrics import METRICS, Metric
from reporter.metrics.evaluation import metrics_for
from reporter.options import Options, per_model, to_number
from reporter.summaries.batch import Setup

RARE = 0.2  # the share of a class under which calling no row by it is hard to beat on accuracy
_AGAINST_CHAMPION = re.compile(r"(?P<model>.+):\s*(?P<aim>better|not[-_ ]worse)\s*", re.S | re.I)
_GATE = re.compile(r"(?P<model>.+):\s*(?P<key>\w+)(?:\.(?P<end>low|high))?\s*(?P<sign>[<>]=?)(?P<limit>[^<>]+)", re.S)


@dataclass(frozen=True)
class Request:
    metrics: list[list[Metric]]  # per model
    primary: Metric
    champion: int | None
    features: list[int | None]
    gates: list[Gate]

    def having(self, metric: Metric) -> list[int]:
        return [number for number, own in enumerate(self.metrics) if any(each is metric for each in own)]


def request_of(options: Options, setup: Setup, rarest_share: float = 0.5) -> Request:
    """Checked before any row is summed, so that a slip costs no wait, and again once the classes are counted."""
    names = [model.name for model in setup.models]
    given = per_model(options.features, names, "--features")
    if wrong := [text for text in given.values() if not text.strip().isdecimal() or setup.task != "regression"]:
        raise InputError(f"--features {quoted(wrong[0])} must be a whole number of predictors, in a regression.")
    features = [int(text) if (text := given.get(name, given.get(None))) else None for name in names]
    metrics = [metrics_for(model, setup, each is not None) for model, each in zip(setup.models, features, strict=True)]
    keys = {name: [metric.key for metric in own] for name, own in zip(names, metrics, strict=True)}
    champion = None if options.champion is None else _model(options.champion, names, "--champion")
    gated = [_model(m["model"], names, "--require") for m in map(_AGAINST_CHAMPION.fullmatch, options.require) if m]
    primary = _usual_metric(setup, keys, [*gated, champion] if champion else [], rarest_share)
    primary = _named_metric(options.metric, keys) if options.metric else primary
    if champion is not None:
        _check_key(primary.key, champion, keys)
    gates = [_gate(rule, keys, primary, champion, options.margin) for rule in options.require]
    return Request(metrics, primary, None if champion is None else names.index(champion), features, gates)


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


def _usual_metric(setup: Setup, keys: Mapping[str, list[str]], compared: list[str], rarest_share: float) -> Metric:
    """The one that most models have. But on rare events, accuracy favours the model that flags nobody."""
    if setup.task != "binary":
        return METRICS["rmse" if setup.task == "regression" else "accuracy"]
    scored, labelled = ([model for model in keys if key in keys[model]] for key in ("auc", "accuracy"))
    if len(scored) >= len(labelled):
        return METRICS["auc"]
    if rarest_share >= RARE:
        return METRICS["accuracy"]
    can_rank = len(scored) > 1 and set(compared) <= set(scored)
    return METRICS["auc" if can_rank else "balanced_accuracy"]


def _named_metric(name: str, keys: Mapping[str, list[str]]) -> Metric:
    key = name.lower()
    _check_key(key, max(keys, key=lambda model: key in keys[model]), keys)
    if not METRICS[key].direction:
        raise InputError(
            f"--metric {key} cannot rank models, since neither higher nor lower is better. Choose another."
        )
    return METRICS[key]


def _gate(
    rule: str, keys: Mapping[str, list[str]], primary: Metric, champion: str | None, margin: float | None
) -> Gate:
    if parts := _AGAINST_CHAMPION.fullmatch(rule):
        model, is_better = _model(parts["model"], list(keys), "--require"), parts["aim"].lower() == "better"
        if champion in (None, model):
            raise InputError(
                f"--require {quoted(rule)} compares with the champion. Name another model with --champion."
            )
        if margin is None and not is_better:
            raise InputError(f"--require {quoted(rule)} needs --margin: by how much may the model be worse?")
        _check_key(primary.key, model, keys)
        return ChampionGate(rule, model, primary, None if is_better else margin)
    if not (parts := _GATE.fullmatch(rule)):
        raise InputError(
            f"--require {quoted(rule)} is not of the form 'MODEL:KEY>=X', such as 'forest:auc>=0.8', "
            "nor 'MODEL:better' or 'MODEL:not-worse'."
        )
    model, key = _model(parts["model"], list(keys), "--require"), parts["key"].lower()
    _check_key(key, model, keys)
    return LimitGate(rule, model, key, parts["end"] or "value", parts["sign"], to_number(parts["limit"], "--require"))


def headline(request: Request, setup: Setup, has_zero_actual: bool) -> list[Metric]:
    """The primary metric and up to five more, for page one."""
    usual = {
        "binary": "auc average_precision log_loss brier accuracy f1 balanced_accuracy precision recall mcc gini ks",
        "multiclass": "accuracy balanced_accuracy f1 auc log_loss brier mcc kappa",
        "regression": f"rmse mae {'wape' if has_zero_actual else 'mape'} r2 correlation",
    }[setup.task]
    keys = dict.fromkeys([request.primary.key, *usual.split()])
    return [METRICS[key] for key in keys if request.having(METRICS[key])][:6]
