"""Cut the report's fonts from Adobe's Source Sans 3 and Source Serif 4.

usage: python templates/fonts/subset.py FOLDER      (FOLDER holds the TTF files of both families)

Every HTML report embeds the result, so it keeps Latin, Cyrillic and the signs that the report uses, and no more.
The licence reserves the name "Source" for unmodified fonts, hence the new names.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FONTS = {
    "sans": ("SourceSans3-Regular.ttf", "Report Sans", "Regular"),
    "sans-bold": ("SourceSans3-Semibold.ttf", "Report Sans", "SemiBold"),
    "serif": ("SourceSerif4-Regular.ttf", "Report Serif", "Regular"),
}
LETTERS = [*range(0x20, 0x7F), *range(0xA0, 0x180), *range(0x218, 0x21C), *range(0x400, 0x460), 0x490, 0x491]
SIGNS = "–—‘’“”„•…€−≤≥≈√∑ΣΔ←→↑↓▲▼"

for name, (file, family, style) in FONTS.items():
    font = TTFont(Path(sys.argv[1], file), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=[0, 13, 14]))
    cutter.populate(unicodes=LETTERS, text=SIGNS)
    cutter.subset(font)
    full_name = f"{family} {style}"
    for number, text in {1: family, 2: style, 4: full_name, 6: full_name.replace(" ", "")}.items():
        font["name"].setName(text, number, 3, 1, 0x409)
    if family == "Report Sans":  # matplotlib cannot read WOFF
        font.save(Path(__file__).with_name(f"{name}.ttf"))
    font.flavor = "woff"
    font.save(Path(__file__).with_name(f"{name}.woff"))
