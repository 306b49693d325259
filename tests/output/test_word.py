import shutil
import subprocess
from functools import cache
from pathlib import Path

import docx
import pytest
from pypdf import PdfReader

import reporter
from reporter.options import Options
from tests.data import predictions
from tests.output.page_text import Page, words
from tests.output.shapes import HOSTILE, named, shape


@cache
def saved(name):
    return shape(name).files(["r.docx"], Options())[Path("r.docx")]


def opened(name):
    Path("r.docx").write_bytes(saved(name))
    return docx.Document("r.docx")


def every_table(holder):
    for table in holder.tables:
        yield table
        for cell in table.rows[0].cells:
            yield from every_table(cell)


@pytest.mark.xdist_group("word")
def test_word_has_the_pages_sections_and_every_figure_of_its_tables():
    file = opened("japanese")
    shape("japanese").save("r.html")
    main = Page(Path("r.html").read_text("utf-8")).main
    headings = [" ".join(each.text.split()) for each in file.paragraphs if each.style.name == "Heading 1"]
    assert headings == [words(each) for each in main.iter("h2")][1:]
    cells = {"".join(cell.text.split()) for table in every_table(file) for row in table.rows for cell in row.cells}
    scrolled = [each for each in main.iter("div") if each.get("class") == "scroll"]
    expected = {"".join(words(cell).split()) for each in scrolled for cell in each.findall("table/tbody/tr/*")}
    assert len(expected) > 400 and expected <= cells


@pytest.mark.xdist_group("word")
def test_every_chart_is_sharp_and_described():
    file = opened("japanese")
    assert len(file.inline_shapes) > 12
    for picture in file.inline_shapes:
        image = file.part.related_parts[picture._inline.graphic.graphicData.pic.blipFill.blip.embed].image
        assert image.px_width / picture.width.inches > 290
        assert len(picture._inline.docPr.get("descr")) > 1


@pytest.mark.xdist_group("word")
def test_libreoffice_shows_the_japanese(lacking):
    if not shutil.which("soffice"):
        lacking("This test needs LibreOffice.")
    opened("japanese")
    profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "r.docx"], check=True, capture_output=True)
    assert "解約予測モデルの比較" in "".join(PdfReader("r.pdf").pages[0].extract_text().split())


def test_names_and_commentary_stay_text_and_the_bytes_repeat():
    Path("n.md").write_text("# Scope\n\nA **bold** <b>tag</b>\n\n- one\n\n3. three\n\n| a | b |\n|-|-|\n| 1 | 2 |")
    result = named("regression", [*HOSTILE, "a\x01b"], 50, notes="n.md", sections="commentary")
    result.save("a.docx", "b.docx")
    file = docx.Document("a.docx")
    assert [row.cells[0].text for row in file.tables[0].rows[1:6]] == HOSTILE
    said = {each.text: each for each in file.paragraphs}
    assert [said[text].style.name for text in ("Scope", "one", "3. three")] == ["Heading 2", "List Bullet", "List"]
    assert [each.text for each in said["A bold <b>tag</b>"].runs if each.bold] == ["bold"]
    assert [cell.text for cell in file.tables[-1].rows[1].cells] == ["1", "2"]
    assert Path("a.docx").read_bytes() == Path("b.docx").read_bytes()


def test_verify_says_that_word_carries_no_result(command):
    reporter.compare(predictions("binary", 50), sections="summary").save("r.docx")
    status, _, said = command("verify", "r.docx", "data.csv")
    assert status == 2 and "Verify the PDF" in said
