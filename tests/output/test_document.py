"""What the document holds, whatever its format."""

from pathlib import Path

import pytest

import reporter
from benchmarks import gallery
from reporter.output.document import Findings, Verdict
from reporter.output.sections import document_of
from reporter.output.shortlist import for_paper
from reporter.output.tables.table import Table
from reporter.output.view import View
from tests.data import SAMPLES, predictions
from tests.output.page_text import Page, words
from tests.output.shapes import shape


def page_of(result):
    result.save("r.html")
    return Page(Path("r.html").read_text("utf-8"))


def test_page_one_says_what_was_judged_and_how():
    document = shape("weighted")._report.document
    assert [type(block) for block in document.summary.blocks[:2]] == [Verdict, Findings]
    first = words(page_of(shape("weighted")).main[0])
    for said in ("True values actual", "Rows 3,000", "Weighted by exposure", "its probability is ≥ 0.275"):
        assert said in first


def test_figures_have_the_digits_that_their_intervals_support():
    page = page_of(shape("houses"))
    assert page.under("Headline metrics").rows()["ridge"]["MAPE (%) ↓"].text == "9.1"
    assert page.under("Fit and error measures").rows()["ridge"]["MAPE (%)"].text == "9.0592"


def test_the_sign_off_has_the_record_and_a_decision():
    text = words(page_of(shape("weighted")).main[-1])
    for said in ("MRM-2027-014", "Retail credit risk", "Approved with conditions", "Conditions"):
        assert said in text


def test_sections_picks_fewer_and_says_so(command):
    table = SAMPLES / "churn.csv"
    assert command("compare", table, "--sections", "Tests, sign_off", "-o", "a.html", "-o", "a.json")[0] == 0
    main = Page(Path("a.html").read_text("utf-8")).main
    assert [each.get("id") for each in main.iter("h2")] == ["contents", "tests", "sign-off"]
    assert "Left out of this report: Fit and error," in words(main)
    assert command("verify", "a.html", table)[1].endswith("The report matches its files.\n")
    assert command("render", "a.json", "--sections", "summary", "-o", "b.html")[0] == 0
    assert not list(Page(Path("b.html").read_text("utf-8")).main.iter("h2"))


@pytest.mark.parametrize(
    ("options", "said"), [({"sections": "curves"}, "The sections are"), ({"field": "x"}, "Owner=")]
)
def test_a_slip_in_the_reports_options_is_named(options, said):
    with pytest.raises(reporter.InputError, match=said):
        reporter.compare(predictions("binary"), **options)


def test_japanese_leaves_no_english_level_or_formula():
    table = gallery.binary(600, "ab").assign(grade=["A", None] * 300)
    text = words(page_of(reporter.compare(table, segment="grade", lang="ja")).main)
    assert "（欠損）" in text
    assert [each for each in ("missing", "mean(", "chance", "positive") if each in text] == []


def test_with_many_models_paper_goes_into_detail_for_the_best_and_the_champion():
    names = [f"m{n:02}" for n in range(30)]
    table = predictions("binary", 400, names)
    result = reporter.compare(table, champion="m29")
    auc = result.metrics.query("metric == 'auc'").set_index("model").value
    view = View(result.comparison)
    tables = {b.title: b for b in for_paper(document_of(view), view).blocks() if isinstance(b, Table)}

    def shown(title):
        return {names[row.model] for row in tables[title].rows if row.model is not None}

    assert shown("Further metrics") == {*auc.nlargest(12).index, "m29"}
    assert shown("Fit and error measures") == shown("Headline metrics") == set(names)
