"""The page in a browser, against the real server."""

import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from tests.app.serving import serving
from tests.data import SAMPLES, predictions

pytestmark = pytest.mark.xdist_group("app")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("app")) as (_, address):
        yield address


@pytest.fixture
def tab(browser, address):
    """Opens the page. Afterwards it checks that no tab had an error or asked another host."""
    faults, contexts = [], []

    def open_tab(*files, at=address, **settings):
        contexts.append(context := browser.new_context(**settings))
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith((at, address, "data:")) or faults.append(r.url))
        page.goto(at)
        if files:
            page.set_input_files("[type=file]", files)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


def scored():
    """Two workbooks as Alteryx's Score tool writes them."""
    table = predictions("binary", 300)
    for file, model in (("森.xlsx", "a"), ("boosted model.xlsx", "b")):
        own = {"Churn": np.where(table.actual, "Yes", "No"), "Region": np.tile(["north", "south", "west"], 100)}
        own |= {"Score_No": 1 - table[f"{model}_prob"], "Score_Yes": table[f"{model}_prob"]}
        pd.DataFrame(own).to_excel(file, index=False)
    return table, ["森.xlsx", "boosted model.xlsx"]


def made(page):
    page.get_by_role("button", name="Make the report").click()
    return page.frame_locator("iframe").locator("body")


def downloaded(page, kind):
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("button", name=kind).click()
    return Path(download.value.path()).read_bytes()


def models(page):
    return page.locator(".facts span").last


def assert_same_as_its_command(page):
    html = downloaded(page, "HTML")
    Path("report.toml").write_text(page.locator("#toml").text_content(), "utf-8")
    for words in (shlex.split(page.locator("#command").text_content())[1:], ["compare", "--config", "report.toml"]):
        subprocess.run([sys.executable, "-m", "reporter", *words], check=True, capture_output=True)
        assert Path("report.html").read_bytes() == html
        os.remove("report.html")


def test_from_two_score_workbooks_to_a_download(tab, pango):
    table, files = scored()
    page = tab(*files)
    page.get_by_role("button", name="True values: Churn").click()
    expect(models(page)).to_have_text("Models 森, boosted model")
    page.get_by_label("Champion").select_option("boosted model")
    page.get_by_label("Metric that").select_option("gini")
    page.get_by_role("checkbox", name="Region").check()
    page.get_by_label("Title").fill('-Q4 <b>\'s & "review"')
    report = made(page)
    expect(report.locator("h1")).to_have_text('-Q4 <b>\'s & "review"')
    expect(report.locator(".answer")).to_contain_text("boosted model")
    expect(report).to_contain_text("Figures by Region")
    assert (
        abs(
            float(report.locator(".headline tbody td").first.text_content().split("[")[0])
            - (2 * roc_auc_score(table.actual, table.a_prob) - 1)
        )
        < 0.006
    )
    assert downloaded(page, "PDF").startswith(b"%PDF")
    for kind, member in (("Word", "word/document.xml"), ("Excel", "xl/workbook.xml")):
        Path("download").write_bytes(downloaded(page, kind))
        assert member in zipfile.ZipFile("download").namelist()
    assert_same_as_its_command(page)


def test_a_question_is_a_choice_that_can_be_undone(tab):
    predictions("binary", 200).assign(sample_weight=np.tile([1, 3], 100)).to_csv("t.csv", index=False)
    page = tab("t.csv")
    question = page.get_by_role("group", name="Should the rows be weighted")
    question.get_by_role("button", name="Ignore").click()
    expect(question).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    question.get_by_role("button", name="Weight: sample_weight").click()
    expect(made(page).locator(".facts").first).to_contain_text("sample_weight")


def test_wrong_roles_are_corrected(tab):
    table = predictions("regression", 200).rename(columns={"actual": "price"})
    table.assign(target=table.price[::-1].to_numpy(), rule_of_thumb=table.price.round()).to_csv("t.csv", index=False)
    page = tab("t.csv")
    page.get_by_label("Role of price").select_option(label="True values")
    page.get_by_label("Role of b_pred").select_option(label="Ignore")
    page.get_by_label("Role of rule_of_thumb").select_option(label="Prediction")
    expect(models(page)).to_have_text("Models a, rule_of_thumb")
    page.get_by_label("Model of a_pred").fill("forest, deep")
    page.keyboard.press("Enter")
    expect(models(page)).to_have_text("Models forest, deep, rule_of_thumb")
    expect(made(page).locator(".facts").first).to_contain_text("True values price")
    assert_same_as_its_command(page)


def test_a_bad_file_among_good_ones(tab):
    _, files = scored()
    Path("broken.xlsx").write_bytes(Path(files[0]).read_bytes()[:900])
    page = tab(files[0], "broken.xlsx", files[1])
    page.get_by_role("button", name="True values: Churn").click()
    broken = page.locator(".file", has_text="broken.xlsx")
    expect(broken.get_by_role("alert")).to_contain_text("broken.xlsx cannot be read")
    expect(models(page)).to_have_text("Models 森, boosted model")
    page.get_by_label("Title").fill("Kept")
    page.get_by_role("button", name="Make the report").click()
    expect(page.get_by_role("status")).to_contain_text("See the problem with broken.xlsx")
    broken.get_by_role("button", name="Remove").click()
    expect(broken).to_be_hidden()
    expect(made(page).locator("h1")).to_have_text("Kept")


def test_an_error_stands_beside_its_column(tab):
    predictions("regression", 50).assign(note="<i>x</i>").to_csv("t.csv", index=False)
    page = tab("t.csv")
    page.get_by_label("Role of note").select_option(label="Weight")
    page.get_by_role("button", name="Make the report").click()
    expect(page.get_by_role("row", name="note").get_by_role("alert")).to_contain_text("<i>x</i>")


def test_two_tabs_and_nothing_lost_on_reload_or_back(tab):
    first, second = tab(SAMPLES / "churn.csv"), tab()
    second.get_by_role("button", name="House prices").click()
    first.get_by_label("Champion").select_option("tree")
    first.get_by_label("Title").press_sequentially("One")
    second.get_by_label("Title").fill("Two")
    first.reload()
    expect(first.get_by_label("Title")).to_have_value("One")
    expect(made(second).locator(".facts").first).to_contain_text("houses.csv")
    expect(made(first).locator(".facts").first).to_contain_text("churn.csv")
    first.go_back()
    expect(first.get_by_label("Champion")).to_have_value("tree")
    expect(first.get_by_label("Title")).to_have_value("One")


def test_files_of_one_name_are_both_kept(tab):
    _, files = scored()
    for folder, file in zip("ab", files, strict=True):
        os.renames(file, f"{folder}/score.xlsx")
    page = tab("a/score.xlsx", "b/score.xlsx", "a/score.xlsx")
    expect(models(page)).to_have_text("Models score, score (2)")
    page.get_by_label("Model of Score_No").first.fill("old")
    page.keyboard.press("Enter")
    expect(models(page)).to_have_text("Models old, score (2)")


def test_a_long_run_shows_progress_and_can_be_cancelled(tab):
    predictions("binary", 3000, [f"m{n}" for n in range(100)]).to_csv("t.csv", index=False)
    page = tab("t.csv")
    expect(models(page)).to_contain_text("m99")
    page.get_by_role("button", name="Make the report").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("status")).to_contain_text("Cancelled.")
    page.get_by_label("Role of m99_prob").select_option(label="Ignore")
    expect(models(page)).not_to_contain_text("m99")


@pytest.mark.parametrize("has_script", [True, False])
def test_by_keyboard_in_japanese(tab, has_script):
    page = tab(locale="ja-JP", java_script_enabled=has_script, viewport={"width": 390, "height": 800})
    page.get_by_role("button", name="計算ジョブ").press("Enter")
    expect(models(page)).to_contain_text("logistic, forest, boosted")
    if has_script:
        assert page.evaluate("document.activeElement.textContent").endswith("読み方を確認する")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.locator("#more summary").press("Enter")
        assert Axe().run(page).generate_snapshot() == ""
    page.get_by_role("button", name="レポートを作成").press("Enter")
    expect(page.frame_locator("iframe").locator(".verdict")).to_contain_text("判定")


def test_the_latest_role_wins_over_an_answer_and_none_is_lost(tab):
    table = predictions("binary", 200).set_axis(["Gone", "Ann", "Bob"], axis=1)
    table.assign(Share=np.linspace(0, 9, 200), sample_weight=np.tile([1, 3], 100)).to_csv("t.csv", index=False)
    page = tab("t.csv")
    second_answer = page.get_by_role("button", name="Prediction: Ann, Bob, Share")
    under_the_pointer = second_answer.element_handle()
    page.get_by_role("button", name="True values: Gone").click()
    expect(page.locator(".answered")).to_be_visible()
    expect(page.locator(".question")).to_have_count(2)
    assert not under_the_pointer.evaluate("button => button.isConnected")  # or it would now give another answer
    second_answer.click()
    expect(models(page)).to_have_text("Models Ann, Bob, Share")
    page.get_by_label("Role of sample_weight").select_option(label="Weight")
    page.get_by_label("Role of Share").select_option(label="Weight")
    expect(page.get_by_role("alert")).to_contain_text('both set to "Weight"')
    page.get_by_label("Role of Share").select_option(label="Ignore")
    expect(models(page)).to_have_text("Models Ann, Bob")
    expect(made(page).locator(".facts").first).to_contain_text("Weighted by sample_weight")


def test_the_champion_goes_by_its_columns(tab):
    page = tab(SAMPLES / "churn.csv")
    page.get_by_label("Champion").select_option("tree")
    page.get_by_label("Model of tree_prob").fill("old")
    expect(made(page).locator(".answer")).to_contain_text("the champion, old")
    page.go_back()
    page.get_by_label("Role of tree_prob").select_option(label="Ignore")
    expect(page.get_by_label("Champion")).to_have_value("")


def test_a_sheet_for_each_model(tab):
    table = predictions("regression", 50)
    with pd.ExcelWriter("t.xlsx") as book:
        for model in "ab":
            table[["actual", f"{model}_pred"]].to_excel(book, sheet_name=model.upper(), index=False)
    page = tab("t.xlsx")
    page.get_by_role("button", name="Sheet: A, B").click()
    expect(models(page)).to_have_text("Models A, B")
    expect(page.get_by_label("Role of b_pred")).to_be_visible()
