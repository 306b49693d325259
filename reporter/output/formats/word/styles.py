"""The Word file's page and styles, so that an editor can restyle it as a whole."""

from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from reporter.comparison import Comparison
from reporter.output.charts.spec import PAGE
from reporter.output.escaping import printable
from reporter.output.theme import INK, MUTED, Theme

VERDICT, CELL, FIGURE = "Verdict", "Table Text", "Table Figure"
TONES = {"better": "#0b6b4f", "worse": "#a8400a"}
PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}  # mm
SANS, SERIF, JAPANESE = "Calibri", "Cambria", "Yu Gothic"


def element(tag: str, content: str = "", **attributes: object) -> Any:
    """For what python-docx has no call for."""
    written = "".join(f' w:{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')}{written}>{content}</w:{tag}>")


def border(side: str, colour: str, eighths: int, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour[1:]}"/>'


def set_up(file: Any, title: str, result: Comparison, theme: Theme) -> None:
    for name in (VERDICT, CELL, FIGURE):
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
    file.styles[VERDICT].element.get_or_add_pPr().append(element("pBdr", border("left", theme.accent, 24, 8)))
    looks = {  # the font, its size and colour, whether it is bold, and the space before and after
        "Normal": (SANS, 9.5, INK, False, 0, 4),
        "Title": (SERIF, 21, theme.accent, False, 0, 6),
        "Heading 1": (SERIF, 15, theme.accent, False, 16, 4),
        "Heading 2": (SANS, 10.5, INK, True, 9, 1),
        "Heading 3": (SANS, 9.5, INK, True, 5, 1),
        "Caption": (SANS, 8, MUTED, False, 1, 3),
        "Header": (SANS, 8, MUTED, False, 0, 0),
        "Footer": (SANS, 8, MUTED, False, 0, 0),
        VERDICT: (SERIF, 12, INK, False, 2, 6),
        CELL: (SANS, 8.5, INK, False, 1, 1),
        FIGURE: (SANS, 8.5, INK, False, 1, 1),
    }
    for name, (font, size, colour, is_bold, before, after) in looks.items():
        style = file.styles[name]
        letters = style.element.get_or_add_rPr()
        spacing = style.paragraph_format
        letters.remove_all("w:rFonts")  # the template's theme fonts would win
        style.font.name = font
        style.font.size = Pt(size)
        style.font.bold = is_bold
        style.font.color.rgb = RGBColor.from_string(colour[1:])
        letters.rFonts.set(qn("w:eastAsia"), JAPANESE)
        spacing.space_before = Pt(before)
        spacing.space_after = Pt(after)
        spacing.line_spacing = 1
    file.styles["Normal"].element.rPr.append(element("lang", val="en-GB", eastAsia="ja-JP"))
    file.styles["Title"].element.pPr.remove_all("w:pBdr")
    file.styles[VERDICT].paragraph_format.left_indent = Pt(10)
    file.styles[FIGURE].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    file.core_properties.title = printable(title)[:255]
    _set_page(file.sections[0], title, result.paper)


def _set_page(page: Any, title: str, paper: str) -> None:
    page.page_width, page.page_height = map(Mm, PAPER[paper])
    page.left_margin = page.right_margin = (page.page_width - Pt(PAGE)) // 2
    page.top_margin = page.bottom_margin = Mm(18)
    page.header_distance = page.footer_distance = Mm(9)
    page.different_first_page_header_footer = True
    run(page.header.paragraphs[0], title)
    number = page.footer.paragraphs[0]
    number.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    number._p.append(element("fldSimple", "<w:r><w:t>1</w:t></w:r>", instr="PAGE"))


def paragraph(holder: Any, text: str = "", style: str | None = None) -> Any:
    return restyle(holder.add_paragraph(), text, style)


def restyle(place: Any, text: str, style: str | None) -> Any:
    if style:
        place._p.style = style.replace(" ", "")  # its id; python-docx would search all styles for the name
    if text:
        run(place, text)
    return place


def run(place: Any, text: str, colour: str | None = None, is_bold: bool = False) -> Any:
    added = place.add_run(printable(text))
    if is_bold:
        added.bold = True
    if colour:
        added.font.color.rgb = RGBColor.from_string(colour[1:])
    return added


def gap(holder: Any, stays_with_next: bool = False) -> None:
    """Word joins two tables that nothing stands between."""
    spacing = holder.add_paragraph().paragraph_format
    spacing.line_spacing, spacing.space_after = Pt(5), Pt(0)
    spacing.keep_with_next = stays_with_next or None
