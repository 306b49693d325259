import io
import re
import sys
from functools import cache
from pathlib import Path

import pytest
from pypdf import PdfReader

import reporter
from reporter.options import Options
from tests.data import SAMPLES, predictions
from tests.output.shapes import HOSTILE, SHAPES, shape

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
        ("scripts", ["勾配ブースティング", "Модель", "Modèle à Łódź"]),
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
