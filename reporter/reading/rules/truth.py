"""Which column holds the true values. Names propose, and how the predictions fit them decides."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import FALSE, TRUE
from reporter.reading.names import Word
from reporter.reading.plan import Assignment, Basis, Plan, Role, each_of
from reporter.reading.rules.layouts import NAMES_ITS_TARGET
from reporter.reading.rules.models import is_only_a_score, listed_columns
from reporter.reading.rules.options import named_by
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.relations import are_probabilities
from reporter.reading.table.sample import (
    Sample,
    is_confidence_in,
    is_cut,
    is_function_of,
    is_recoding,
    largest_of,
    skill,
)
from reporter.wording import Phrase, phrase, sentences

MOST_COLUMNS = 200  # that are weighed against the predictions
FITS = 0.25  # a skill that chance does not give


def find_truth(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Beside a truth file, a copy among the predictions is left until the models are known."""
    apart = [n for n, source in enumerate(sources) if not source.predicts]
    if not any(sources[n].holds_truth or sources[n].table.find(options.actual or "") for n in apart):
        apart = []
    holders = apart or [n for n, source in enumerate(sources) if source.predicts]
    if options.actual:
        if not any(sources[n].table.find(options.actual) for n in holders):
            raise sources[holders[0]].table.lacks(options.actual, "--actual")
        return _assign(plan, sources, holders, options.actual, named_by("--actual"), Basis.OPTION)
    searches = [_Search(plan, sources, number, options) for number in holders]
    for search in searches:
        plan = search.by_name(plan)
    if plan.having(Role.ACTUAL):
        return plan
    # One file among several may have no predictions, because it holds the true values.
    bare = [search for search in searches[1:] if not search.predictions]
    found = searches[0].by_values(plan)
    if len(bare) == 1 and searches[0].predictions and len(found.questions) > len(plan.questions):
        return bare[0].offer_first(plan, found.questions[-1].choices) or found
    plan = found
    return _assign(plan, sources, holders[1:], plan.actual.column, plan.actual.why, Basis.VALUES)


def _assign(plan: Plan, sources: list[Source], holders: list[int], name: str, why: Phrase, basis: Basis) -> Plan:
    found = [(number, sources[number].table.find(name)) for number in holders]
    return plan.assign(Assignment(number, column, Role.ACTUAL, why, basis) for number, column in found if column)


class _Search:
    """One table's columns, weighed against those whose names say that they predict."""

    def __init__(self, plan: Plan, sources: list[Source], number: int, options: Options) -> None:
        self.number, self.table = number, sources[number].table
        # A truth file has no predictions of its own.
        self.scored = self.table if sources[number].predicts else sources[-1].table
        self.predictions = _predictions(self.scored, options)
        taken = {each.column for each in plan.having(Role.UNUSED, Role.ID, Role.MODEL_NAME, source=number)}
        taken |= set(self.predictions) if self.scored is self.table else set()
        taken |= {c for c in self.table.columns if names.is_index(c) or (names.is_id(c) and not names.may_be_actual(c))}
        self.columns = [column for column in self.table.columns if column not in taken]
        self.fit = cache(self._fit)

    def by_name(self, plan: Plan) -> Plan:
        usual = [column for column in self.columns if names.is_actual(column)]
        found = usual or [column for column in self.columns if names.may_be_actual(column) or self._is_named(column)]
        self._refuse_one_hot(found)
        least = -np.inf if usual else -1
        for holds in (lambda column: self.fit(column) > least, lambda column: not self._is_a_prediction(column)):
            found = list(filter(holds, found)) or found if len(found) > 1 else found
        if not found:
            return plan
        first, *others = sorted(found, key=lambda c: (self.table.sample(c).is_numeric, -np.nan_to_num(self.fit(c))))
        if others := [column for column in others if not self._is_copy(column, first)]:
            text = phrase("{file} has several columns that could be the true values.", file=self.table.name)
            return self._ask(plan, text, self._ranked([first, *others]))
        return self._vetted(plan, first)

    def _vetted(self, plan: Plan, column: str) -> Plan:
        about = {"file": self.table.name, "column": quoted(column)}
        if not names.is_actual(column) and self._is_a_prediction(column):
            text = phrase(
                "In {file}, {column} follows from a score, so it looks like a prediction. Which column holds the true "
                "values? If another file does, name it with --truth.",
                **about,
            )
            return self._ask(plan, text, [*self._rivals(column, -1), column])
        # A prediction that is named after it may be of another target than the rest.
        others = [each for each in self.predictions if not names.holds_name(each, column)] or self.predictions
        own = float(np.nan_to_num(self._fit(column, others), nan=-1))
        if rivals := self._better_fits(column, own, others):
            text = phrase(
                "In {file}, the name of {column} suggests the true values, but the predictions fit {other} far better.",
                other=quoted(rivals[0]),
                **about,
            )
            return self._ask(plan, text, [*rivals, column])
        is_hardly_named = self.predictions and not names.is_actual(column) and all(map(is_only_a_score, others))
        if is_hardly_named and self.scored is self.table and own < FITS / 2:
            text = phrase("Which column of {file} holds the true values? No name says so.", file=self.table.name)
            return self._ask(plan, text, self._ranked(self.columns))
        why = phrase("a prediction is named after it") if self._is_named(column) else phrase("its name says so")
        return plan.assign([Assignment(self.number, column, Role.ACTUAL, why)])

    def _better_fits(self, column: str, own: float, predictions: Sequence[str]) -> list[str]:
        """Features go with the predictions too, so the surer the name, the more it takes to doubt it."""
        is_amount = len(self.table.sample(column).levels) > 20 and self.table.sample(column).is_numeric
        if not predictions or self.scored is not self.table:
            return []
        if names.is_actual(column) and not (is_amount and own < 0):
            rivals = [c for c in self.columns if c != column and self._is_named(c) and not self._is_a_prediction(c)]
            rivals = rivals if "target" in names.words(column) else []  # it may be a quota
        else:
            may_be_another = is_amount and len(names.words(column)) > 1 and not self._is_named(column)  # `actual_age`
            rivals = self._rivals(column, FITS) if own < FITS or may_be_another else []
        # It must leave clearly less unexplained.
        return [each for each in rivals if 1 - self._fit(each, predictions) < 0.85 * (1 - max(own, 0))]

    def by_values(self, plan: Plan) -> Plan:
        columns = [c for c in self.columns if not (names.is_bookkeeping(c) or names.is_derived(c))]
        if self.scored is not self.table:  # its only column of substance, or the one that a submission is named after
            sure = columns if len(columns) == 1 else [column for column in columns if self.scored.find(column)]
        else:
            sure = self._borne_out(columns)
        if len(sure) == 1:
            why = phrase("no other column could be what the predictions are of")
            return plan.assign([Assignment(self.number, sure[0], Role.ACTUAL, why, Basis.VALUES)])
        if not (choices := self._ranked(columns or self.columns)):
            raise InputError(
                f"{self.table.name} has no column that could hold the true values; its columns are "
                f"{listed(self.table.columns)}. Name the file that holds them with --truth."
            )
        text = phrase("Which column of {file} holds the true values? No name says so.", file=self.table.name)
        if self.scored is self.table:
            text = sentences(text, phrase("If another file does, name it with --truth."))
        return self._ask(plan, text, choices)

    def offer_first(self, plan: Plan, others: list[str]) -> Plan | None:
        own = self._ranked([column for column in self.columns if column not in others])[:4]
        text = phrase("Which column holds the true values? No name says so. {file} may have it.", file=self.table.name)
        return self._ask(plan, text, [*own, *others]) if own else None

    def _borne_out(self, columns: list[str]) -> list[str]:
        """A flag must also be the only one and stand next to the predictions, since features go with them too."""
        if len(columns) == 1 and self._is_flag(columns[0]) and self.predictions:  # beside scores of any range
            return columns if skill(*map(self.table.sample, (columns[0], self.predictions[0]))) > FITS / 3 else []
        fitting = [c for c in self._rivals("", -1) if self.fit(c) > FITS or columns == [c]]
        if len(fitting) == 1 and (columns == fitting or not self._is_flag(fitting[0])):
            return fitting
        flags = [column for column in self.columns[-MOST_COLUMNS:] if self._is_flag(column)]
        if len(flags) == 1 and self.fit(flags[0]) > FITS / 3 and set(fitting) <= set(flags):
            places = [self.table.columns.index(each) for each in self.predictions]
            return [flag for flag in flags if self.table.columns.index(flag) in (min(places) - 1, max(places) + 1)]
        return [column for column in fitting if self._has_errors(column)]

    def _ask(self, plan: Plan, text: Phrase, choices: list[str]) -> Plan:
        plan = plan.assign([Assignment(self.number, choices[0], Role.ACTUAL, phrase("the likeliest answer"))])
        return plan.ask(text, *each_of("--actual", choices))

    def _ranked(self, columns: Sequence[str]) -> list[str]:
        """By name, by fit, and by how like the first prediction's its values are. Free text is no answer."""
        earlier = columns[:-MOST_COLUMNS]
        head = self.table.head() if len(columns) > MOST_COLUMNS else {}
        flags = [c for c in earlier if c in head and set() < Sample(head[c], None).levels <= TRUE | FALSE][-8:]
        columns = [c for c in (*flags, *columns[-MOST_COLUMNS:]) if not self._is_free_text(c)]
        if not self.predictions:
            samples = {column: self.table.sample(column) for column in columns}
            return sorted(
                columns, key=lambda c: (self._is_counter(c), samples[c].is_fractional, len(samples[c].levels) != 2)
            )
        is_alike = {c: any(names.holds_name(c, each) for each in self.predictions[:50]) for c in columns}
        return sorted(columns, key=lambda c: (not is_alike[c], -np.nan_to_num(self.fit(c), nan=-1), self._distance(c)))

    def _is_counter(self, column: str) -> bool:
        profile = self.table.profile(column)
        return profile.is_whole and profile.extent.high - profile.extent.low + 1 == self.table.rows > 20

    def _is_free_text(self, column: str) -> bool:
        own = self.table.sample(column)
        return self.table.profile(column).is_nested or (
            not own.is_numeric and len(own.levels) > max(len(own.texts) / 3, 20)
        )

    def _distance(self, column: str) -> float:
        own = self.table.sample(column)
        other = self.scored.sample(self.predictions[0])
        if not other.is_fractional:
            return len(own.levels ^ other.levels)
        if self.scored.profile(self.predictions[0]).is_probability:
            return abs(len(own.levels) - 2)
        return abs(np.nanmedian(own.numbers) - np.nanmedian(other.numbers)) if own.is_numeric else np.inf

    def _rivals(self, column: str, least: float) -> list[str]:
        others = [c for c in self.columns if c != column and not names.is_derived(c)]
        return [c for c in self._ranked(others) if self.fit(c) > least and not (column and self._is_copy(c, column))]

    def _fit(self, column: str, predictions: Sequence[str] = ()) -> float:
        """The best skill of any prediction on this column; NaN where none is of its kind."""
        own, skills = self.table.sample(column), [np.nan]
        is_in_names = cache(lambda: self._are_in_names(own.levels))
        for other in (predictions or self.predictions)[:20] if self.scored is self.table else ():
            theirs = self.table.sample(other)
            is_score = theirs.is_fractional and self.table.profile(other).is_probability
            if is_score and not own.is_fractional and 2 < len(own.levels) <= len(self.predictions):
                skills.append(FITS * 2 if is_in_names() else np.nan)  # a probability per class
            elif len(own.levels) != 2 or is_score or not theirs.is_fractional or names.kinds(other) & _SCORES:
                skills.append(skill(own, theirs))
        return float(np.fmax.reduce(skills))

    def _are_in_names(self, levels: set[str]) -> bool:
        return all(any(names.holds_name(name, level) for name in self.predictions) for level in sorted(levels)[:10])

    def _is_named(self, column: str) -> bool:
        """As `Sales` is by `Predicted_Sales`, or `BAD` by SAS's `I_BAD`."""
        return column in self._tools_targets or any(
            names.holds_name(each, column) or names.words(each)[1:] == names.words(column)
            for each in self.predictions[:50]
        )

    @cached_property
    def _tools_targets(self) -> set[str]:
        return {found[1] for name in self.scored.columns if (found := NAMES_ITS_TARGET.fullmatch(name))}

    def _is_a_prediction(self, column: str) -> bool:
        """Whether it is the label of a score that has no other: a cut of it, or what it is the confidence in."""
        own = self.table.sample(column)
        if self.scored is not self.table or own.is_fractional or len(own.labels) < 20:
            return False
        scores = [self.table.sample(each) for each in self.predictions[:20]]
        if not scores or not all(each.is_fractional for each in scores):
            return False
        is_confidence = len(scores) == 1 and names.folded(column) == "label" and is_confidence_in(own, scores[0], 1)
        is_largest = 2 < len(scores) == len(own.levels) and is_recoding(own, largest_of(scores))
        return is_confidence or is_largest or any(is_cut(own, each) for each in scores)

    def _is_copy(self, column: str, of: str) -> bool:
        """The same values, or the same classes by number. `is_bad` beside `is_good` is none."""
        own, other = self.table.sample(column), self.table.sample(of)
        is_numbered = own.is_numeric != other.is_numeric or re.search("(?i)id|index|encod", column + of)
        return bool((own.labels == other.labels).all() or (is_numbered and is_recoding(own, other)))

    def _is_flag(self, column: str) -> bool:
        return set() < self.table.sample(column).levels <= TRUE | FALSE

    def _has_errors(self, column: str) -> bool:
        """Whether another column is an error of a prediction of this one."""
        derived = [each for each in self.table.columns if names.is_derived(each)][:10]
        own, sample = self.table.sample(column), self.table.sample
        return any(is_function_of(sample(d), own, sample(p)) for d in derived for p in self.predictions[:10])

    def _refuse_one_hot(self, columns: list[str]) -> None:
        if len(columns) > 2 and all(self._is_flag(each) for each in columns) and are_probabilities(self.table, columns):
            raise InputError(
                f"{self.table.name} has its true values one-hot, with a column per class: {listed(columns)}. "
                "Save them as one column that names each row's class."
            )


_SCORES = {Word.SCORE, Word.PROBABILITY}


def _predictions(table: Table, options: Options) -> list[str]:
    """The labels first. A `score` may be the truth, so it counts only where nothing else predicts."""
    if given := [c for spec in options.predicted for c in listed_columns(table, spec, table.columns)[1]]:
        return given
    named = [c for c in table.columns if names.is_prediction(c) and not names.is_bookkeeping(c)]
    named += [c for c in table.columns if c not in named and re.match(r"(?i)\$[a-z]+-|i_", c)]
    surer = [column for column in named if names.kinds(column) & names.PREDICTS != {Word.SCORE}]
    return sorted(surer or named, key=lambda column: bool(names.kinds(column) & _SCORES))
