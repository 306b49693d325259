import io
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from pypdf import PdfReader
from pypdf.generic import NullObject

import reporter
from reporter.options import Options
from reporter.output.drawing import fonts
from tests.data import SAMPLES, predictions
from tests.output.shapes import HOSTILE, SHAPES, named, shape

pytestmark = pytest.mark.xdist_group("pdf")  # they share their files
MARGIN = 17 * 96 / 25.4  # in CSS pixels


@cache
def pdf_of(name):
    return PdfReader(io.BytesIO(shape(name).files(["r.pdf"], Options())[Path("r.pdf")]))


def squeezed(text):
    return re.sub(r"\s", "", text)


def test_structure(pango):
    pdf, result = pdf_of("churn"), shape("churn").comparison
    assert squeezed(result.verdict.text) in squeezed(pdf.pages[0].extract_text())
    titles = [each.title for each in pdf.outline[1] if not isinstance(each, list)]
    assert titles[:3] == ["Contents", "1 Commentary", "2 Fit and error"]
    assert pdf.attachments["result.json"] == [result.to_json()]
    assert "/StructTreeRoot" in pdf.root_object
    assert re.search(rb"pdfaid:part(=\"|>)3", pdf.root_object["/Metadata"].get_data())
    assert f"2 / {len(pdf.pages)}" in pdf.pages[1].extract_text()
    assert result.title in pdf.pages[1].extract_text()
    assert not any(page.images for page in pdf.pages)
    assert [round(each.pages[0].mediabox.width) for each in (pdf, pdf_of("themed"))] == [595, 612]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("japanese", ["混同行列", "正解率", "適合率", "再現率", "特異度", "偽陽性率"]),
        ("three scripts", ["勾配ブースティング", "Модель", "Modèle à Łódź"]),
        ("hostile", HOSTILE),
    ],
)
def test_every_glyph_comes_from_the_reports_own_fonts(pango, name, words):
    pages = pdf_of(name).pages
    text = squeezed("".join(page.extract_text() for page in pages))
    assert [each for each in words if squeezed(each) not in text] == []
    for font in (font.get_object() for page in pages for font in page["/Resources"]["/Font"].values()):
        assert "Report" in font["/BaseFont"]
        assert font["/Encoding"] == "/Identity-H"  # WeasyPrint writes a map of its own where a glyph is missing


@pytest.mark.parametrize("name", SHAPES)
def test_nothing_is_cut_off_and_no_page_is_near_empty(pango, name):
    result = shape(name)
    pages = pango.HTML(string=result._report._page.html(for_print=True)).render().pages
    for number, page in enumerate(pages, 1):
        boxes = list(page._page_box.children[0].descendants())
        texts = [box for box in boxes if hasattr(box, "text") and box.text.strip()]
        assert [box.text for box in texts if box.position_x + box.width > page.width - MARGIN + 1] == [], number
        filled = max(box.position_y + box.height for box in boxes if not getattr(box, "children", ()))
        assert filled > 0.25 * page.height, number
    if len(result.comparison.models) <= 8:
        assert "contents" in pages[1].anchors
        assert pages[1].anchors["contents"][1] < 0.1 * pages[1].height


def test_notes_name_no_file_that_is_read(pango):
    Path("secret.txt").write_text("the secret")
    address = Path("secret.txt").absolute().as_uri()
    Path("n.md").write_text(f'![x]({address}) <link rel="attachment" href="{address}"> <img src="{address}">')
    reporter.compare(predictions("binary", 50, "a"), notes="n.md").save("r.pdf")
    pdf = PdfReader("r.pdf")
    assert list(pdf.attachments) == ["result.json"]
    assert "<link" in pdf.pages[1].extract_text()


def test_without_pango_html_works_and_pdf_says_what_to_install(command, monkeypatch):
    Path("weasyprint.py").write_text("print('advice'); raise OSError('cannot load library')")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    status, printed, said = command("compare", SAMPLES / "churn.csv", "-o", "r.html", "-o", "r.pdf")
    assert (status, printed, "apt install libpango" in said, Path("r.html").exists()) == (2, "", True, False)
    assert command("compare", SAMPLES / "churn.csv", "-o", "r.html")[0] == 0


def test_four_binary_models_take_at_most_eight_pages(pango):
    reporter.compare(SAMPLES / "churn.csv").save("r.pdf")
    assert len(PdfReader("r.pdf").pages) <= 8
    assert len(pdf_of("churn").pages) <= 9  # with commentary, costs and a segment


def written(name):
    Path(f"{name}.pdf").write_bytes(pdf_of(name).stream.getvalue())
    return f"{name}.pdf"


def test_verapdf_passes_english_japanese_and_long_names(pango, lacking):
    if not shutil.which("verapdf"):
        lacking("This test needs veraPDF.")
    files = [written(name) for name in ("churn", "japanese", "a full page one")]
    verdicts = subprocess.run(["verapdf", "--format", "text", *files], capture_output=True, text=True).stdout
    assert [line.split()[0] for line in verdicts.splitlines()] == ["PASS"] * 3


def test_mupdf_draws_the_japanese_title(pango, lacking):
    if not shutil.which("mutool"):
        lacking("This test needs MuPDF.")
    subprocess.run(["mutool", "draw", "-r", "72", "-o", "page.png", written("japanese"), "1"], check=True)
    title = imread("page.png")[42:68, 48:258, :3].min(axis=2) < 0.6  # ten characters of 21 points
    assert all(character.mean() > 0.03 for character in np.split(title, 10, axis=1))


def test_every_chart_has_alt_text(pango):
    def figures(element):
        element = element.get_object()
        if isinstance(element, list):
            return [each for child in element for each in figures(child)]
        if not isinstance(element, dict):
            return []
        return [element.get("/Alt", "")] if element.get("/S") == "/Figure" else figures(element.get("/K", NullObject()))

    texts = figures(pdf_of("churn").root_object["/StructTreeRoot"])
    assert len(texts) > 20 and all(len(text) > 30 for text in texts)
    assert "ROC curve (False positive rate × True positive rate). Closer to the top left is better." in texts


def test_a_charts_hebrew_is_set_as_a_word(pango):
    page = named("binary", ["מודל", "ישן"], champion="ישן")._report._page.html(for_print=True)
    assert re.search("<span style=[^>]*>מודל</span>", page) and not re.search("<text[^>]*>מודל", page)


def test_a_script_with_no_font_is_named(pango, monkeypatch, caplog):
    monkeypatch.setattr(fonts, "_installed_for", lambda letter: None)
    named("binary", ["แบบจำลอง"], 50)._report._page.html(for_print=True)
    assert "Install Noto Sans Thai" in caplog.text
