"""Charts that fit hard data."""

import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import reporter
from benchmarks import gallery
from reporter.output.drawing.fonts import text_width
from reporter.output.drawing.labels import shortened
from reporter.output.drawing.layout import layouts_of
from reporter.output.drawing.ticks import share_along
from reporter.output.theme import Theme
from tests.output.shapes import shape


def charts(name):
    return shape(name)._report.charts


def tables(name):
    return {getattr(block, "title", None): block for block in shape(name)._report.document.blocks()}


@pytest.mark.parametrize("name", [*gallery.SHAPES, "long classes", "50 classes", "houses", "long regression"])
def test_no_two_labels_of_a_chart_are_alike(name):
    for chart in charts(name).values():
        layouts = layouts_of(chart)
        titles = [each.title for each in layouts if each.title]
        for labels in [titles, *(list(ticks.values()) for each in layouts for ticks in (each.x_ticks, each.y_ticks))]:
            assert len(set(labels)) == len(labels), chart.name


def test_any_names_are_shortened_to_fit_and_to_differ():
    chance = random.Random(0)
    for _ in range(300):
        stem = "".join(chance.choices("ab_ 問", k=chance.randint(5, 60)))
        places = [chance.randrange(len(stem)) for _ in range(chance.randint(1, 12))]
        names = list({stem[:at] + chance.choice(["x", "y", "", "aa"]) + stem[at:] for at in places})
        labels = shortened(names, ems := chance.uniform(6, 15))
        assert len(set(labels)) == len(names) and max(map(text_width, labels)) <= ems


def test_a_short_label_keeps_what_sets_it_apart():
    assert shortened(gallery.INQUIRIES[:2], 6) == ["…請求…", "…解約…"]


def test_no_two_of_a_hundred_models_look_alike():
    theme = Theme()
    assert len({(theme.colour(model), str(theme.marker(model))) for model in range(100)}) == 100


@pytest.mark.parametrize(("name", "chart"), [("churn", "roc"), ("churn", "summary-1"), ("houses", "actual-predicted")])
def test_square_plots(name, chart):
    box = shape(name).figure(chart).axes[0].get_window_extent()
    assert box.width == pytest.approx(box.height)


def test_the_forest_plot_is_as_tall_as_its_rows():
    assert charts("churn")["forest"].panels[0].height == 3 * charts("months")["forest"].panels[0].height


def test_claims_spread_over_their_plot_with_the_mean_actual_by_band():
    panel = charts("few-claims")["actual-predicted"].panels[0]
    dots, _identity, means, _note = panel.marks
    assert np.ptp(np.quantile(share_along(panel.y, dots.y), [0.05, 0.95])) > 0.2
    assert np.ptp(share_along(panel.x, dots.x)) > 0.8
    sizes = [band.count for band in shape("few-claims").comparison.bands if band.model == "glm"]
    bands = np.split(np.array(dots.x)[np.argsort(dots.y)], np.cumsum(sizes)[:-1])
    assert means.x == pytest.approx([band.mean() for band in bands], abs=0.01)


@pytest.mark.parametrize("chart", ["reliability", "summary-2", "decision", "thresholds", "distributions"])
def test_rare_events_fill_their_axes(chart):
    assert all(panel.x.high < 0.03 for panel in charts("rare-events")[chart].panels)


def test_fine_thresholds_count_the_rows():
    table = gallery.binary(20_000, ["m"], offset=-5.5, spread=0.6)
    result = reporter.compare(table).comparison
    assert [row.threshold for row in result.thresholds] == [step / 100 for step in range(101)]
    assert len(result.fine_thresholds.rows) > 90
    for row in result.fine_thresholds.rows:
        flagged = table.actual[table.m_prob >= row.threshold]
        assert (row.tp, row.fp) == (flagged.sum(), len(flagged) - flagged.sum())


def test_a_scorecards_printed_cut_off_gives_its_row():
    actual, logits = gallery.scores(5000, ["rebuilt", "current"], offset=-2.8)
    for model, _aim, cut, _reached, precision, *_ in (
        row.cells for row in tables("scorecards")["Best thresholds"].rows
    ):
        flagged = (540 - 28.85 * logits[model.text]).round() < float(cut.text.removeprefix("< "))
        assert actual[flagged].mean() == pytest.approx(precision.value)


def test_a_heatmap_names_every_class_as_the_data_does():
    (layout, _), names = layouts_of(charts("30-classes")["confusion"]), list(map(str, range(30)))
    assert list(layout.x_ticks.values()) == list(layout.y_ticks.values()) == names


def test_a_small_class_that_is_nearly_always_mistaken_is_listed():
    rows = tables("30-classes")["Commonest confusions"].rows
    assert {row.model for row in rows if row.cells[1].text == "28" and row.cells[-1].value > 0.9} == {0, 1}


def test_a_level_that_loses_is_shown_however_small():
    assert "branch 70" in charts("segments")["segment-3"].panels[0].y.names.values()
    assert "branch 70" in [row.cells[0].text for row in tables("segments")["Figures by branch"].rows]


def test_the_band_holds_a_calibrated_curve_and_not_a_miscalibrated_one():
    def share_inside(seed, slope):
        generator = np.random.default_rng(seed)
        logit = generator.normal(-1, 1.3, 1500)
        table = pd.DataFrame({"actual": 1 * (generator.random(1500) < expit(logit)), "prob": expit(slope * logit)})
        (diagram,) = reporter.compare(table).comparison.reliability
        at, low, high = np.transpose(diagram.band)
        fitted = np.interp(at, diagram.predicted, diagram.observed)
        return np.mean((low <= fitted) & (fitted <= high))

    assert 0.9 < np.mean([share_inside(seed, 1) for seed in range(25)]) < 0.99
    assert share_inside(0, 2) < 0.5


def test_ticks_do_not_overlap():
    for chart in (each for name in ("houses", "claims", "rare-events") for each in charts(name).values()):
        for layout in layouts_of(chart):
            places = share_along(layout.panel.x, list(layout.x_ticks)) * layout.plot_width / layout.tick_size
            for (first, one), (second, other) in combinations(zip(places, layout.x_ticks.values(), strict=True), 2):
                assert second - first > (text_width(one) + text_width(other)) / 2, chart.name


def test_the_bias_bands_of_claims_cover_an_unbiased_model():
    misses = []
    for generator in map(np.random.default_rng, range(30)):
        risk = np.exp(0.6 * generator.normal(size=900))
        actual = (generator.random(900) < 0.06 * risk) * np.exp(generator.normal(9, 1.7, 900))
        bands = reporter.compare({"m": 0.06 * risk * np.exp(9 + 1.7**2 / 2)}, actual=actual).comparison.bands
        misses += [not band.low < 0 < band.high for band in bands]
    assert np.mean(misses) < 0.12


def test_page_one_names_a_reversed_level_and_a_class_that_is_seldom_found():
    assert "branch is branch 70" in " ".join(each.text for each in shape("segments").findings)
    assert "cnn finds few of the rows of 28 (5%)." in [each.text for each in shape("30-classes").findings]
