"""Cut the report's fonts from Adobe's Source Sans 3 and Source Serif 4, and from Noto Sans CJK.

usage: python templates/fonts/subset.py FILE...

The files are those named in FONTS. The Noto collection is the one in Debian's package fonts-noto-cjk.

Every HTML report embeds the Source fonts, so they keep Latin, Cyrillic and the signs that the report uses, and no more.
The licence reserves the name "Source" for unmodified fonts, hence the new names.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

LETTERS = [*range(0x20, 0x7F), *range(0xA0, 0x180), *range(0x218, 0x21C), *range(0x400, 0x460), 0x490, 0x491]
EUROPEAN = "".join(map(chr, LETTERS)) + "–—‘’“”„•…€−≤≥≈√∑ΣΔ←→↑↓▲▼"
NATIONAL_SETS = ("euc_jis_2004", "cp932", "gb2312")
EAST_ASIAN = " " + "".join(
    letter
    for letter in map(chr, range(0x2000, 0x2B000))
    if any(letter.encode(each, "ignore") for each in NATIONAL_SETS)
    or ("가" <= letter <= "힣" and len(letter.encode("euc_kr")) == 2)
)
# By the source file: the new files' names, the family, the style and the characters. matplotlib cannot read WOFF.
FONTS = {
    "SourceSans3-Regular.ttf": (["sans.ttf", "sans.woff"], "Report Sans", "Regular", EUROPEAN),
    "SourceSans3-Semibold.ttf": (["sans-bold.woff"], "Report Sans", "SemiBold", EUROPEAN),
    "SourceSerif4-Regular.ttf": (["serif.woff"], "Report Serif", "Regular", EUROPEAN),
    "NotoSansCJK-Regular.ttc": (["cjk.ttf"], "Report CJK", "Regular", EAST_ASIAN),
}


def to_truetype(font: TTFont) -> None:
    """WeasyPrint writes glyph numbers as CIDs, so a subset of a CID-keyed font is blank in strict PDF viewers."""
    outlines, glyphs = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        pen = TTGlyphPen(None)
        outlines[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    builder.setupPost(keepGlyphNames=False)


for source in map(Path, sys.argv[1:]):
    files, family, style, characters = FONTS[source.name]
    font = TTFont(source, fontNumber=0, recalcTimestamp=False)  # the first of the collection has Japanese forms
    options = subset.Options(layout_features=[], hinting=False, name_IDs=[0, 13, 14], notdef_outline=True)
    options.drop_tables += ["BASE", "GDEF", "GPOS", "GSUB", "VORG", "vhea", "vmtx"]
    cutter = subset.Subsetter(options)
    cutter.populate(text=characters)
    cutter.subset(font)
    if "CFF " in font:
        to_truetype(font)
    full_name = f"{family} {style}"
    for number, text in {1: family, 2: style, 4: full_name, 6: full_name.replace(" ", "")}.items():
        font["name"].setName(text, number, 3, 1, 0x409)
    for file in files:
        font.flavor = "woff" if file.endswith(".woff") else None
        font.save(Path(__file__).with_name(file))
