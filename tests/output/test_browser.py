import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.output.shapes import HOSTILE, shape

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def browser(lacking):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("The browser tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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


def test_the_sliders_counts_are_the_engines(opened):
    page, result = opened("churn"), shape("churn")
    marker = page.locator('svg[data-follows="fpr recall"] [data-model="0"] .marker').last
    places = set()
    for threshold in (0, 0.07, 0.29, 0.57, 1):
        page.fill("#threshold", str(threshold))
        places.add(marker.get_attribute("transform"))
        for number, row in enumerate(result.thresholds.query("threshold == @threshold").itertuples()):
            block = page.locator(f'#explorer [data-model="{number}"]')
            shown = [block.locator(f'[data-show="{key}"]').inner_text() for key in ("tp", "fp", "fn", "tn", "recall")]
            assert shown == [f"{row.tp:,}", f"{row.fp:,}", f"{row.fn:,}", f"{row.tn:,}", f"{row.recall:.4f}"]
    assert len(places) == 5


def test_hiding_and_highlighting_by_keyboard(opened):
    page = opened("churn")
    first, second = (page.locator(f'main svg g[data-model="{number}"]') for number in (0, 1))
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


def test_hovering_reads_a_value(opened):
    page, (row, *_) = opened("churn"), shape("churn").comparison.differences
    page.locator("svg [data-tip] use").first.hover(force=True)
    assert page.inner_text("#tip").startswith(f"{row.model}\n{row.difference:.4f}")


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
