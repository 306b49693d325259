"""What the options ask of the models: the primary metric, the champion and the gates."""

import re
from collections.abc import Sequence

from msgspec import Struct

from reporter.analysis.gates import ChampionGate, Gate, LimitGate
from reporter.errors import InputError, listed, quoted
from reporter.metrics import METRICS, Metric, metric_named
from reporter.metrics.declaration import Need
from reporter.metrics.evaluation import lacking
from reporter.metrics.operating_points import cost_at
from reporter.options import Options, per_model, to_number
from reporter.summaries.batch import Setup

RARE = 0.2  # the share of a class under which calling no row by it is hard to beat on accuracy
OF_AN_INTERVAL = ("coverage", "interval_width", "interval_score")
_AGAINST_CHAMPION = re.compile(r"(?P<model>.+):\s*(?P<aim>better|not[-_ ]worse)\s*", re.S | re.I)
_GATE = re.compile(
    r"(?P<model>.+):\s*(?P<key>[^:<>]+?)(?:\.(?P<end>low|high))?\s*(?P<sign>[<>]=?)(?P<limit>[^<>]+)", re.S
)


class Request(Struct, frozen=True):
    catalogue: dict[str, Metric]  # all that some model has
    metrics: list[list[Metric]]  # per model
    primary: Metric
    named: list[Metric]  # by --metric
    champion: int | None
    features: list[int | None]
    gates: list[Gate]

    def having(self, metric: Metric) -> list[int]:
        return [number for number, own in enumerate(self.metrics) if any(each.key == metric.key for each in own)]


class _Catalogue:
    """The metrics of this run, and what each model lacks for each."""

    def __init__(self, options: Options, setup: Setup, own: Sequence[Metric], features: Sequence[int | None]) -> None:
        self._setup = setup
        self._costs = options.costs()
        self._own = {each.key: each for each in own}
        self._features = dict(zip((model.name for model in setup.models), features, strict=True))
        self.metrics = {key: self.named(key) for key, each in METRICS.items() if not each.on_request}
        for level in sorted({level for model in setup.models for level in model.levels}):
            for name in OF_AN_INTERVAL:
                self.add(f"{name}@{level}")

    def named(self, key: str) -> Metric:
        metric = self._own.get(key) or metric_named(key)
        return cost_at(self._costs, self._setup.positive) if metric.key == "cost" and self._costs else metric

    def add(self, key: str) -> Metric:
        metric = self.named(key)
        self.metrics |= {each.key: each for each in (metric, metric.tested)}
        return metric

    def lacks(self, metric: Metric, name: str) -> str | None:
        given: list[Need] = ["costs"] if self._costs else []
        given += [] if self._features[name] is None else ["features"]
        return lacking(metric, next(model for model in self._setup.models if model.name == name), self._setup, given)

    def check(self, metric: Metric, names: Sequence[str]) -> None:
        """That one of these models has it."""
        if all(causes := [self.lacks(metric, name) for name in names]):
            keys = [key for key, each in self.metrics.items() if not self.lacks(each, names[0])]
            raise InputError(
                f"{quoted(names[0])} has no metric {quoted(metric.key)}: it needs {causes[0]}. "
                f"It has {', '.join(keys)}."
            )


def request_of(
    options: Options, setup: Setup, own: Sequence[Metric], rarest_share: float = 0.5, has_lorenz: bool = False
) -> Request:
    """Checked before any row is summed, so that a slip costs no wait, and again once the sums tell more."""
    names = [model.name for model in setup.models]
    given = per_model(options.features, names, "--features")
    if wrong := [text for text in given.values() if not text.strip().isdecimal() or setup.task != "regression"]:
        raise InputError(f"--features {quoted(wrong[0])} must be a whole number of predictors, in a regression.")
    features = [int(text) if (text := given.get(name, given.get(None))) else None for name in names]
    available = _Catalogue(options, setup, own, features)
    own_keys = [each.key for each in own]
    named = [available.add(key) for text in options.metric for key in ([text] if text in own_keys else text.split(","))]
    for metric in named:
        available.check(metric, names)
    if has_lorenz:
        available.add("lorenz_gini")

    champion = None if options.champion is None else _model(options.champion, names, "--champion")
    gated = [_model(m["model"], names, "--require") for m in map(_AGAINST_CHAMPION.fullmatch, options.require) if m]
    primary = named[0] if named else _usual_metric(setup, [*gated, champion] if champion else [], rarest_share)
    if not primary.direction:
        raise InputError(
            f"--metric {primary.key} cannot rank models, since neither higher nor lower is better. Put another first."
        )
    if champion is not None:
        available.check(primary, [champion])
    gates = [_gate(rule, available, names, primary, champion, options.margin) for rule in options.require]
    metrics = [[each for each in available.metrics.values() if not available.lacks(each, name)] for name in names]
    catalogue = {each.key: each for own_metrics in metrics for each in own_metrics}
    return Request(
        catalogue, metrics, primary, named, None if champion is None else names.index(champion), features, gates
    )


def _model(name: str, names: Sequence[str], option: str) -> str:
    matches = [each for each in names if each == name] or [
        each for each in names if each.lower() == name.strip().lower()
    ]
    if len(matches) != 1:
        raise InputError(f"{option} names {quoted(name)}, which is not a model. The models are {listed(names)}.")
    return matches[0]


def _usual_metric(setup: Setup, compared: list[str], rarest_share: float) -> Metric:
    """The one that most models have. But on rare events, accuracy favours the model that flags nobody."""
    if setup.task != "binary":
        return METRICS["accuracy" if setup.classes else "scaled_mae" if setup.has_many_series else "rmse"]
    scored = [model.name for model in setup.models if model.has_scores]
    labelled = [model.name for model in setup.models if model.has_labels]
    if len(scored) >= len(labelled):
        return METRICS["auc"]
    if rarest_share >= RARE:
        return METRICS["accuracy"]
    can_rank = len(scored) > 1 and set(compared) <= set(scored)
    return METRICS["auc" if can_rank else "balanced_accuracy"]


def _gate(
    rule: str, available: _Catalogue, names: Sequence[str], primary: Metric, champion: str | None, margin: float | None
) -> Gate:
    if parts := _AGAINST_CHAMPION.fullmatch(rule):
        model = _model(parts["model"], names, "--require")
        is_better = parts["aim"].lower() == "better"
        if champion in (None, model):
            raise InputError(
                f"--require {quoted(rule)} compares with the champion. Name another model with --champion."
            )
        if margin is None and not is_better:
            raise InputError(f"--require {quoted(rule)} needs --margin: by how much may the model be worse?")
        available.check(primary, [model])
        return ChampionGate(rule, model, primary, None if is_better else margin)
    if not (parts := _GATE.fullmatch(rule)):
        raise InputError(
            f'--require {quoted(rule)} is not of the form "MODEL:KEY>=X", such as "forest:auc>=0.8", '
            "nor MODEL:better or MODEL:not-worse."
        )
    model = _model(parts["model"], names, "--require")
    metric = available.add(parts["key"])
    available.check(metric, [model])
    limit = to_number(parts["limit"], "--require")
    return LimitGate(rule, model, metric.key, parts["end"] or "value", parts["sign"], limit)


def headline(request: Request, setup: Setup, has_zero_actual: bool) -> list[Metric]:
    """For page one: the primary metric, those that were named, and then usual ones up to six."""
    usual = {
        "binary": "auc average_precision log_loss brier accuracy f1 balanced_accuracy precision recall mcc gini ks",
        "multiclass": "accuracy balanced_accuracy f1 auc log_loss brier mcc kappa",
        "regression": f"scaled_mae mase rmse mae {'wape' if has_zero_actual else 'mape'} r2 lorenz_gini correlation",
    }[setup.task]
    named = dict.fromkeys(each.key for each in (request.primary, *request.named))
    keys = [key for key in dict.fromkeys([*named, *usual.split()]) if key in request.catalogue]
    keys = keys[: max(6, len(named))]
    if "cost" in request.catalogue:
        keys.append("cost")
    return [request.catalogue.get(key, request.primary) for key in dict.fromkeys(keys or [request.primary.key])]
