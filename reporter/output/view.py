"""A comparison with the look-ups and the words that its tables and charts share."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Protocol, TypeVar

from reporter import formatting
from reporter.comparison import Comparison, Difference, Estimate, Input, Threshold, level_words
from reporter.metrics import Metric, metric_named
from reporter.metrics.own import described
from reporter.wording import Language, enumeration, phrase, rows_phrase

MOST_FINDINGS = 5
SHORT_NAME = 24  # characters that a small heading has room for
MOST_SAMPLES = 6  # on page one
ON_PAGE_ONE = (
    *("rows_lacking", "rows_left_out", "row_order", "unused_weights", "whole_numbers", "unseen_classes"),
    *("no_primary_metric", "clusters", "folds", "serial_correlation", "horizon_unused"),
    *("interval_level", "no_origin", "no_history", "zero_series", "mostly_zeros", "exposure"),
)
OUTCOMES = {
    "better": phrase("better"),
    "worse": phrase("worse"),
    "equivalent": phrase("equivalent"),
    "undecided": phrase("undecided"),
}
CHECKS = {
    "backwards": phrase("reversed scores"),
    "training_rows": phrase("training rows among those judged"),
    "too_perfect": phrase("a suspiciously perfect fit"),
    "no_skill": phrase("no skill"),
    "declines": phrase("a decline out of time"),
    "overfitting": phrase("overfitting"),
    "identical": phrase("identical models"),
    "few_of_a_class": phrase("a class of few rows"),
    "flags_nobody": phrase("a threshold that flags nobody"),
    "misses_a_class": phrase("a class that is seldom found"),
    "worse_in_a_segment": phrase("a reversal in a segment"),
    "worse_in_a_slice": phrase("a reversal in a slice of the features"),
    "miscalibrated": phrase("miscalibration"),
    "biased": phrase("bias"),
    "narrow_intervals": phrase("prediction intervals that are too narrow"),
    "shifted": phrase("a shift in the predictions"),
    "ranking_changes": phrase("another leader on another metric"),
}
TASKS = {
    "binary": phrase("Binary classification"),
    "multiclass": phrase("Multiclass classification"),
    "regression": phrase("Regression"),
}


class OfModel(Protocol):
    @property
    def model(self) -> str: ...


Row = TypeVar("Row", bound=OfModel)


class View:
    def __init__(self, result: Comparison) -> None:
        self.result, self._ = result, Language(result.lang)
        self.number_of = {name: number for number, name in enumerate(result.models)}
        self._estimates = {(r.model, r.metric, r.class_name, r.segment, r.level): r for r in result.metrics}
        self.keys = list(dict.fromkeys(row.metric for row in result.metrics if row.segment is None))
        self.primary = result.verdict.metric
        shown = MOST_FINDINGS if self.shows("input") else len(result.findings)
        self.findings = result.findings[:shown]
        self.further_findings = result.findings[shown:]
        self.level = formatting.level(result.confidence)
        self.with_probabilities = [rule.model for rule in result.rules if rule.scores == "probabilities"]

    def shows(self, section: str) -> bool:
        return not self.result.sections or section in self.result.sections

    @cached_property
    def thresholds(self) -> dict[str, list[Threshold]]:
        """Per model, from the lowest up."""
        fine = self.result.fine_thresholds.rows if self.result.fine_thresholds else []
        return self.by_model(sorted([*self.result.thresholds, *fine], key=self._by_model_and_threshold))

    def _by_model_and_threshold(self, row: Threshold) -> tuple[int, float]:
        return self.number_of[row.model], row.threshold

    def reach(self, model: str) -> float:
        """Nearly all of the model's probabilities lie under this."""
        return self.result.fine_thresholds.reach.get(model, 1) if self.result.fine_thresholds else 1

    @property
    def positive_share(self) -> float:
        result = self.result
        return result.class_counts[result.classes.index(result.positive or "")] / sum(result.class_counts)

    def estimate(
        self, model: str, key: str, class_name: str | None = None, segment: str | None = None, level: str | None = None
    ) -> Estimate | None:
        return self._estimates.get((model, key, class_name, segment, level))

    def differences(self, key: str, segment: str | None = None) -> list[Difference]:
        return [row for row in self.result.differences if row.metric == key and row.segment == segment]

    def by_model(self, rows: Iterable[Row]) -> dict[str, list[Row]]:
        grouped = defaultdict(list)
        for row in rows:
            grouped[row.model].append(row)
        return dict(grouped)

    def commonest_classes(self, most: int) -> list[str]:
        """In the classes' own order."""
        result = self.result
        ranked = sorted(range(len(result.classes)), key=lambda code: -result.class_counts[code])
        return [result.classes[code] for code in sorted(ranked[:most])]

    def notable_classes(self, most: int) -> list[str]:
        """The commonest, and among them up to a third that the leader mistakes most."""
        result = self.result
        model = result.verdict.leader or result.models[0]
        recalls = {name: row.high for name in result.classes if (row := self.estimate(model, "recall", name))}
        weakest = sorted(recalls, key=lambda name: recalls[name] or 1)[: most // 3]
        counts = dict(zip(result.classes, result.class_counts, strict=True))
        shown = set(sorted(result.classes, key=lambda name: (name not in weakest, -counts[name]))[:most])
        return [name for name in result.classes if name in shown]

    def level_name(self, name: str) -> str:
        return self._.tell(level_words(name))

    def metric(self, key: str) -> Metric:
        own = self.result.own_metrics
        return described(key, own[key]) if key in own else metric_named(key)

    def name(self, key: str) -> str:
        return self._.tell(self.metric(key).title) + (" (%)" if self.metric(key).is_percent else "")

    def outcome(self, row: Difference) -> str:
        return self._.tell(OUTCOMES[row.outcome])

    @property
    def has_many_series(self) -> bool:
        return self.result.forecasting is not None and self.result.forecasting.series > 1

    @property
    def baseline_name(self) -> str:
        return self._("Each series' mean") if self.has_many_series else self._("No-skill baseline")

    @property
    def count_heading(self) -> str:
        return self._("Weight") if "weight" in self.result.options else self._("Rows")

    @property
    def title(self) -> str:
        return self.result.title or self._("Model comparison")

    def facts(self) -> list[tuple[str, str]]:
        """What was compared, for the top of every format."""
        _, result = self._, self.result
        facts = [(_("Data"), _.tell(enumeration(list(dict.fromkeys(each.name for each in result.inputs)), 3)))]
        facts += [(_("True values"), result.actual)] if result.actual else []
        facts.append((_("Rows"), f"{result.rows:,}"))
        facts += [(_("Only where"), "; ".join(result.options["where"]))] if "where" in result.options else []
        if samples := result.samples:
            judged = enumeration([level_words(level.name) for level in samples.levels if level.is_judged])
            facts.append((_("Judged on"), f"{samples.column} = {_.tell(judged)}"))
        facts += [(_("Weighted by"), str(result.options["weight"]))] if "weight" in result.options else []
        if (forecasts := result.forecasting) and forecasts.series > 1:
            facts.append((_("Series"), f"{forecasts.series:,}"))
        facts += [(_("Origins"), f"{forecasts.origins:,}")] if forecasts and forecasts.origins else []
        facts.append((_("Task"), _.tell(TASKS[result.task])))
        if result.positive is not None:
            facts.append(
                (
                    _("Positive class"),
                    f"{result.positive} ({formatting.percent(self.positive_share, 1 + (self.positive_share < 0.01))})",
                )
            )
        elif result.classes:
            facts.append((_("Classes"), f"{len(result.classes):,}"))
        return [*facts, (_("Date"), result.date)] if result.date else facts

    def rules(self) -> list[str]:
        """How the predicted classes come about, once for all models that share a rule."""
        _, models = self._, defaultdict(list)
        for rule in self.result.rules:
            models[_.tell(rule.phrase)].append(rule.model)
        if len(models) == 1:
            return [_("All models: {rule}", rule=text) for text in models]
        return [f"{_.tell(enumeration(names))}: {text}" for text, names in models.items()]

    def is_crowded(self) -> bool:
        """Whether page one needs tighter type to stay one page."""
        result = self.result

        def lines(texts: Iterable[str], letters: int) -> int:
            # A letter per byte, so that other scripts count as wider.
            return sum(len(textwrap.wrap(text.encode().decode("latin-1"), letters)) for text in texts)

        said = [*([each.text for each in self.findings] or [self.checks_made()]), *self.page_one_notices()]
        points = 24 * lines([self.title], 48) + 17 * lines([result.verdict.text], 78) + 27 * len(result.models)
        points += 16 * (lines(said, 105) + len(result.requirements))
        points += 50 + 15 * min(len(result.samples.levels), MOST_SAMPLES) if result.samples else 0
        points += 12 * lines([" ".join(self.rules())], 125) + 15 * max(0, len(result.models) - 6)
        return points > (315 if result.paper == "letter" else 365)

    def best(self, most: int) -> list[str]:
        """So many of the best models on the primary metric, and the reference, in the result's order."""
        values = {name: each.value for name in self.result.models if (each := self.estimate(name, self.primary))}
        merits = {name: self.metric(self.primary).merit(value) for name, value in values.items() if value is not None}
        ranked = sorted(self.result.models, key=lambda name: -merits.get(name, -math.inf))
        return [name for name in self.result.models if name in ranked[:most] or name == self.result.reference]

    def checks_made(self) -> str:
        """So that a lack of findings is not read as approval."""
        _, found = self._, {each.code for each in self.result.findings}
        checks = {code: is_made for code, is_made in self.result.checks.items() if code in CHECKS and code not in found}
        made, not_made = ([CHECKS[code] for code in checks if checks[code] == side] for side in (True, False))
        said = [_("Looked for and not found: {checks}.", checks=enumeration(made, 20))] if made else []
        said += [_("These data cannot show: {checks}.", checks=enumeration(not_made, 20))] if not_made else []
        return " ".join(said) or _("The saved result does not say which checks were made.")

    def page_one_notices(self) -> list[str]:
        return [notice.text for notice in self.result.notices if notice.code in ON_PAGE_ONE or not self.shows("input")]

    def requirements(self) -> list[tuple[bool, str]]:
        """With enough digits that a value just under the limit is not shown as on it."""
        _, said = self._, []
        for each in self.result.requirements:
            if each.rule.rstrip().lower().endswith(("better", "worse")):
                about = {
                    "rule": each.rule,
                    "value": formatting.number(each.value, formatting.decimals_for([each.value], 3), sign=True),
                }
                text = _("Requirement NOT met: {rule} (at worst {value} from the champion).", **about)
                if each.met:
                    text = _("Requirement met: {rule} (at worst {value} from the champion).", **about)
                elif each.value is None:
                    text = _(
                        "Requirement NOT met: {rule} (no valid comparison; see the verdict and findings).", **about
                    )
            elif each.met:
                text = _(
                    "Requirement met: {rule} (value {value}).", rule=each.rule, value=formatting.number(each.value)
                )
            else:
                value = formatting.number(each.value, formatting.decimals_for([each.value], 6))
                text = _("Requirement NOT met: {rule} (value {value}).", rule=each.rule, value=value)
            said.append((each.met, text))
        return said


def input_name(each: Input) -> str:
    return each.name if each.part is None else f"{each.name} ({each.part})"


def input_facts(each: Input, _: Language) -> list[tuple[str, str]]:
    """The account of one input, for the report and for `reporter inspect`."""
    roles: Sequence[str] = [f"{role.column}: {_.tell(role.role)}" for role in each.roles]
    if len(roles) > 40:
        roles = [*roles[:40], _("{number} more", number=f"{len(roles) - 40:,}")]
    facts = [
        (_("Format"), each.form),
        ("SHA-256", each.sha256 or ""),
        (_("Read"), _.tell(rows_phrase(each.rows_read))),
        (_("Used"), _.tell(rows_phrase(each.rows_used))),
        (_("Left out"), "; ".join(map(_.tell, each.left_out))),
        (_("Columns"), "; ".join(roles)),
        (_("Ignored"), ", ".join(each.ignored)),
    ]
    return [(label, text) for label, text in facts if text]
