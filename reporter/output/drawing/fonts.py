"""The report's fonts travel with it, so that it looks the same on a machine that has none."""

import base64
import io
import logging
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont
from matplotlib import font_manager

_OWN = Path(str(files("reporter.templates").joinpath("fonts")))
FACES = [("Report Sans", 400, "sans.woff"), ("Report Sans", 600, "sans-bold.woff"), ("Report Serif", 400, "serif.woff")]
# In the order in which they are tried.
FAMILIES = {
    "Report Sans": _OWN / "sans.ttf",
    "Report Wide": Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"),
    "Report CJK": _OWN / "cjk.ttf",
}

log = logging.getLogger("reporter")


@cache
def _advances(family: str) -> dict[str, float]:
    """Each character's width, in ems."""
    with TTFont(FAMILIES[family], lazy=True) as font:
        em, widths = font["head"].unitsPerEm, font["hmtx"].metrics
        return {chr(code): widths[name][0] / em for code, name in font.getBestCmap().items()}


@cache
def _family_of(character: str) -> str | None:
    return next((family for family in FAMILIES if character in _advances(family)), None)


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """In ems. A character that only an installed font has is taken to be of a usual width."""

    def advance(character: str) -> float:
        if family := _family_of(character):
            return _advances(family)[character]
        return 0 if unicodedata.category(character) == "Mn" else 0.8

    return sum(map(advance, text))


def needs_shaping(text: str) -> bool:
    """Whether its letters join, combine or run from right to left, so that they cannot be set one by one."""
    return not text.isascii() and any(
        unicodedata.bidirectional(each) in ("R", "AL", "NSM") or _family_of(each) is None for each in text
    )


def _fallbacks(text: str) -> Iterator[tuple[str, str]]:
    """Each further font of the report's own that the text needs, with the characters that it must supply."""
    characters = sorted(set(text) - set("\n\t"))
    for family in list(FAMILIES)[1:]:
        if supplied := "".join(each for each in characters if _family_of(each) == family):
            yield family, supplied


@cache
def _installed_for(letter: str) -> Path | None:
    for path in _installed():
        with suppress(OSError, RuntimeError):  # a file that FreeType cannot open
            if font_manager.get_font(path).get_char_index(ord(letter)):
                return Path(path)
    return None


@cache
def _installed() -> list[str]:
    """Plain sans-serif faces first."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("Sans" not in path, "Regular" not in path, path))


def _foreign_letters(text: str) -> dict[str, str]:
    """A letter of each script that the report's own fonts lack, by the script's name."""
    letters = [each for each in sorted(set(text), reverse=True) if each.isalpha() and _family_of(each) is None]
    return {unicodedata.name(each, "CJK").split()[0].title(): each for each in letters}


def advise_on_fonts(text: str) -> None:
    """A browser finds its reader's fonts, but a PDF or a picture has only those of this machine."""
    for script, letter in _foreign_letters(text).items():
        if _installed_for(letter) is None:
            font = "Noto Sans CJK" if script in ("Cjk", "Hangul") else f"Noto Sans {script}"
            log.warning(
                f'No installed font has letters such as "{letter}", so they are blank in the PDF and in pictures. '
                f"Install {font} (on Debian, fonts-noto-core and fonts-noto-cjk) and run again."
            )


@cache
def _registered(path: Path) -> str:
    font_manager.fontManager.addfont(path)
    return font_manager.get_font(path).family_name


def chart_families(text: str) -> list[str]:
    """The families that matplotlib needs for this text."""
    paths = [FAMILIES["Report Sans"], *(FAMILIES[family] for family, _ in _fallbacks(text))]
    paths += filter(None, map(_installed_for, _foreign_letters(text).values()))
    return [_registered(path) for path in paths]


@lru_cache(maxsize=8)
def _subset(family: str, characters: str) -> bytes:
    from fontTools import subset

    options = subset.Options(hinting=False, layout_features=["ccmp", "init", "medi", "fina", "rlig", "mark"])
    options.drop_tables += ["FFTM", "MATH"]
    cutter, content = subset.Subsetter(options), io.BytesIO()
    cutter.populate(text=characters + " ")  # Pango sets a space in the font of the letter before it
    with TTFont(FAMILIES[family], recalcTimestamp=False, recalcBBoxes=False, lazy=True) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(content)
    return content.getvalue()


def font_faces(text: str) -> str:
    """CSS that embeds every font that the text needs."""
    faces = [(family, weight, (_OWN / file).read_bytes()) for family, weight, file in FACES]
    faces += [(family, 400, _subset(family, characters)) for family, characters in _fallbacks(text)]
    return "\n".join(
        f'@font-face{{font-family:"{family}";font-weight:{weight};'
        f"src:url(data:font/woff;base64,{base64.b64encode(content).decode()})}}"
        for family, weight, content in faces
    )
