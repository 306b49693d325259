"""The report's fonts travel with it, so that it looks the same on a machine that has none."""

import base64
import io
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

import matplotlib
from matplotlib import font_manager

_OWN = Path(str(files("reporter.templates").joinpath("fonts")))
FACES = [("Report Sans", 400, "sans.woff"), ("Report Sans", 600, "sans-bold.woff"), ("Report Serif", 400, "serif.woff")]
FALLBACK_FAMILIES = ("Report Wide", "Report CJK")


def _fallbacks() -> list[Path]:
    from noto_cjk_sans_jp_regular import FONT_PATH

    return [Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), Path(str(FONT_PATH))]


@cache
def _characters(path: Path) -> frozenset[str]:
    return frozenset(map(chr, font_manager.get_font(path).get_charmap()))


def _needed(text: str) -> Iterator[tuple[str, Path, str]]:
    """Each fallback font that the text needs, with the characters that it must supply."""
    lacking = set(text) - _characters(_OWN / "sans.ttf") - set("\n\t")
    for family, path in zip(FALLBACK_FAMILIES, _fallbacks(), strict=True) if lacking else ():
        if lacking and (supplied := lacking & _characters(path)):
            yield family, path, "".join(sorted(supplied))
            lacking -= supplied


@cache
def _registered(path: Path) -> str:
    font_manager.fontManager.addfont(path)
    return font_manager.get_font(path).family_name


def chart_families(text: str) -> list[str]:
    """The families that matplotlib needs for this text."""
    return [_registered(path) for path in (_OWN / "sans.ttf", *(path for _, path, _ in _needed(text)))]


@cache
def _subset(path: Path, characters: str) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(
        hinting=False, desubroutinize=True, layout_features=["ccmp", "init", "medi", "fina", "rlig", "mark"]
    )
    options.drop_tables += ["FFTM", "MATH", "BASE", "VORG", "vhea", "vmtx", *["GSUB", "GPOS"] * (path.suffix == ".otf")]
    cutter, content = subset.Subsetter(options), io.BytesIO()
    cutter.populate(text=characters + " ")  # Pango sets a space in the font of the letter before it
    with TTFont(path, recalcTimestamp=False, recalcBBoxes=False, lazy=True) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(content)
    return content.getvalue()


def font_faces(text: str) -> str:
    """CSS that embeds every font that the text needs."""
    faces = [(family, weight, (_OWN / file).read_bytes()) for family, weight, file in FACES]
    faces += [(family, 400, _subset(path, characters)) for family, path, characters in _needed(text)]
    return "\n".join(
        f'@font-face{{font-family:"{family}";font-weight:{weight};'
        f"src:url(data:font/woff;base64,{base64.b64encode(content).decode()})}}"
        for family, weight, content in faces
    )
