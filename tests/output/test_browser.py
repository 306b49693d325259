import io
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

from tests.output.sample_figures import sample
from tests.output.shapes import HOSTILE, shape

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def opened(browser):
    """Opens a report. Afterwards it checks that the page reported no error and asked for nothing."""
    faults, pages = [], []

    def open_page(name, html=None, **context):
        Path("r.html").write_text(html, "utf-8") if html else shape(name).save("r.html")
        address = Path("r.html").absolute().as_uri()
        pages.append(page := browser.new_page(**context))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url == address or r.url.startswith("data:") or faults.append(r.url))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: faults.append(dialog.dismiss() or "a dialog"))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def counts(page, model):
    return page.locator(f'#explorer [data-model="{model}"] .matrix tbody td').all_inner_texts()


def test_the_sliders_counts_are_the_engines(opened):
    page, result = opened("churn"), shape("churn")
    marker, places = page.locator('svg[data-follows="fpr recall"] .marker[data-model="0"]').last, set()
    for step in (0, 7, 29, 57, 100):
        page.fill("#slider0", str(step))
        places.add(marker.get_attribute("transform"))
        assert page.inner_text("output") == f"≥ {step / 100:g}"
        for number, row in enumerate(result.thresholds.query("threshold == @step / 100").itertuples()):
            assert counts(page, number) == [f"{row.tn:,}", f"{row.fn:,}", f"{row.fp:,}", f"{row.tp:,}"]
    assert len(places) == 5


@pytest.mark.parametrize(
    ("name", "starts"), [("churn", ["> 0.5"]), ("weighted", ["≥ 0.275"]), ("scorecards", ["< 585", "< 590"])]
)
def test_a_slider_starts_at_the_signed_threshold_with_the_signed_matrix(opened, name, starts):
    page = opened(name)
    assert page.locator("output").all_inner_texts() == [f"{start} (signed)" for start in starts]
    for model in range(len(shape(name).comparison.models)):
        signed = page.locator(f'.fit [data-model="{model}"] .matrix tbody td').all_inner_texts()
        assert counts(page, model) == signed and len(signed) == 4
    assert page.locator(".matrix td").evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_the_slider_has_steps_where_rare_events_are(opened):
    page, seen = opened("rare-events"), set()
    for step in range(0, 100, 3):
        page.fill("#slider0", str(step))
        seen.add(tuple(counts(page, 0)))
    assert len(seen) > 25


def test_hiding_a_model_takes_its_columns_too_but_not_from_print(opened):
    page = opened("churn")
    page.uncheck('[data-pick="1"] input')
    assert page.locator(".pairs thead th:visible").all_inner_texts() == ["Model", "(1)", "(3)", "(4)"]
    assert page.locator(".pairs tbody tr:visible").first.locator("> :visible").count() == 4
    assert page.locator(".segments th.over").evaluate_all("all => all.map(each => each.colSpan)")[:2] == [3, 2]
    page.evaluate("""addEventListener("beforeprint", () => {
        window.spans = [...document.querySelectorAll(".segments .over")].map(each => each.colSpan) })""")
    pages = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages]
    assert "0.896" in pages[0] and "Contents" not in pages[0] and "Contents" in pages[1]  # the hidden model's AUC
    assert page.evaluate("spans")[:2] == [4, 3]
    assert len(pages) <= 9 and "Approved by" in pages[-1] and "slider" not in "".join(pages)


def test_after_back_the_controls_match_the_page(opened):
    page = opened("churn")
    page.uncheck('[data-pick="0"] input')
    page.fill("#slider0", "20")
    page.goto("data:text/html,elsewhere")
    page.go_back()
    assert page.is_checked('[data-pick="0"] input') == page.is_visible('.headline [data-model="0"]')
    assert page.inner_text("output") == {"20": "≥ 0.2", "50": "> 0.5 (signed)"}[page.input_value("#slider0")]


def test_legible_where_the_browser_darkens_pages(opened):
    page = opened("churn", color_scheme="dark")
    before = page.locator(".first").screenshot()
    page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert page.locator(".first").screenshot() == before


def test_on_a_phone_names_stay_in_view_and_wrap_by_words(opened):
    page = opened("eight long names", viewport={"width": 390, "height": 800})
    page.locator(".scroll").evaluate_all("all => all.forEach(each => each.scrollLeft = 999)")
    for name in (page.locator(".headline tbody th").first, page.locator(".tests td.named").first):
        assert 0 <= name.bounding_box()["x"] < 100
        lines_per_word = """cell => [...cell.childNodes].filter(each => each.data).map(each => {
            const range = new Range(); range.selectNode(each); return range.getClientRects().length })"""
        assert set(name.evaluate(lines_per_word)) == {1}


def test_hiding_and_highlighting_by_keyboard(opened):
    page = opened("churn")
    first, second = (page.locator(f'main svg path[data-model="{number}"]') for number in (0, 1))
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert first.count() > 10
    assert set(first.evaluate_all("all => all.map(each => getComputedStyle(each).display)")) == {"none"}
    assert page.locator(".headline tbody tr:visible").count() == 4
    for key in ("Space", "Tab", "Enter"):
        page.keyboard.press(key)
    opacities = [each.first.evaluate("each => +getComputedStyle(each).opacity") for each in (first, second)]
    assert opacities[0] == 1 > opacities[1]
    assert page.locator(".headline tbody tr:visible").count() == 5


def test_sorting(opened):
    page = opened("churn")
    ranked = shape("churn").metrics.query("metric == 'auc' and segment.isna()").sort_values("value").model.tolist()
    for expected in (ranked, ranked[::-1]):
        page.click(".headline th:nth-child(2) button")
        assert page.locator(".headline tbody th").all_inner_texts() == [*expected, "No-skill baseline"]


def tip_after(page, chart, presses):
    page.locator(f'svg[aria-label^="{chart}"]').first.focus()
    for _ in range(presses):
        page.keyboard.press("ArrowRight")
    return page.inner_text("#tip").split("\n")


def test_hovering_reads_a_value(opened):
    page, (row, *_) = opened("churn"), shape("churn").comparison.differences
    page.locator('svg path[data-model="1"][stroke-linecap]').first.hover(force=True)
    assert page.inner_text("#tip") == f"tree\n{row.difference:.3f} [{row.low:.3f}, {row.high:.3f}] better"


def test_a_curves_tip_gives_the_threshold(opened):
    model, *lines = tip_after(opened("churn"), "ROC curve", 30)
    threshold, fpr, tpr = (float(line.partition(": ")[2]) for line in lines)
    y, p = sample("churn").against_rest(model)
    assert [np.mean(p[~y] >= threshold), np.mean(p[y] >= threshold)] == pytest.approx([fpr, tpr], abs=0.005)


def test_tips_name_the_period_and_the_classes(opened):
    assert tip_after(opened("months"), "AUC over time", 32)[:2] == ["new", "month: 2024-08"]
    first = shape("30-classes").comparison.confusion[0]
    model, actual, predicted, count = tip_after(opened("30-classes"), "Confusion matrices", 1)
    assert (model, actual, predicted, count.split()[0]) == ("cnn", "Actual: 0", "Predicted: 0", str(first.count))


@pytest.mark.parametrize("name", ["churn", "houses", "jobs", "japanese", "eight long names", "long classes"])
def test_accessible_and_no_sideways_scroll_on_a_phone(opened, name):
    page = opened(name, viewport={"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    violations = Axe().run(page).response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []


def test_complete_without_javascript(opened):
    page = opened("churn", java_script_enabled=False)
    assert page.inner_text(".answer") == shape("churn").verdict.text
    assert page.locator("svg:visible").count() == page.locator("svg").count() > 15
    assert not page.is_visible("#controls")


def test_names_stay_text(opened):
    page = opened("hostile")
    assert page.locator(".headline tbody th").all_inner_texts()[:5] == HOSTILE
    assert set(HOSTILE) <= set(page.locator("svg text").all_text_contents())


def test_two_reports_in_one_notebook_do_not_clash(opened):
    first, second = opened(None, shape("churn")._repr_html_() * 2).frames[1:]
    first.uncheck('[data-pick="0"] input')
    assert [each.locator(".headline tbody tr:visible").count() for each in (first, second)] == [4, 5]
