"""Colours and line styles, and what a `--theme` folder changes."""

import base64
import re
import tomllib
from pathlib import Path

from msgspec import Struct

from reporter.errors import InputError, listed, quoted
from reporter.output.charts.spec import Area, Line

INK, MUTED, RULE, GRID, BAND = "#1c2127", "#59626d", "#9aa3ad", "#e7eaee", "#dde2e8"
# Okabe and Ito's colour-blind-safe set, with its yellow replaced by darker colours from Paul Tol's.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#332288", "#56b4e9", "#882255")
DASHES: tuple[tuple[float, ...], ...] = ((), (5, 1.4), (1.2, 1.2), (5, 1.2, 1.2, 1.2), (2.6, 1.3))
# Corners within a square of ±1. The first round of colours has dots, and each further round takes the next shape.
MARKERS = (
    ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    ((-1, -0.8), (1, -0.8), (0, 1)),
    ((0, -1), (1, 0), (0, 1), (-1, 0)),
    ((-1, 0.8), (1, 0.8), (0, -1)),
    ((-0.8, -1), (-0.8, 1), (1, 0)),
    ((0.8, -1), (0.8, 1), (-1, 0)),
    ((-1, -1), (1, -1), (-1, 1), (1, 1)),
    ((-1, -1), (-1, 1), (1, -1), (1, 1)),
    ((-0.35, -1), (0.35, -1), (0.35, 1), (-0.35, 1)),
    ((-1, -1), (1, -1), (-1, 1)),
    ((-1, -1), (1, -1), (1, 1)),
    ((-1, 1), (1, 1), (-1, -1)),
)
STRENGTHS = (0.16, 0.34, 0.54, 0.77, 1.0, 1.35)  # of a colour in each shade; past 1 it darkens
SHADES = len(STRENGTHS)
LOGO_TYPES = {".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


class Theme(Struct, frozen=True):
    folder: Path | None = None
    accent: str = "#1f3f66"
    colours: tuple[str, ...] = COLOURS
    logo: str | None = None  # a data: URL
    css: str = ""

    def colour(self, model: int) -> str:
        return self.colours[model % len(self.colours)]

    def dashes(self, model: int) -> tuple[float, ...]:
        """Each round of the colours starts one dash further on, so that no two of 40 models look alike."""
        rounds, place = divmod(model, len(self.colours))
        return DASHES[(place + rounds) % len(DASHES)]

    def has_marker(self, model: int) -> bool:
        """Whether an earlier model has its colour."""
        return model >= len(self.colours)

    def marker(self, model: int) -> str | list[tuple[float, float]]:
        if not self.has_marker(model):
            return "o"
        corners = MARKERS[(model // len(self.colours) - 1) % len(MARKERS)]
        return [*corners, corners[0]]

    def shade(self, shade: int, model: int | None = None) -> str:
        colour = bytes.fromhex((COLOURS[0] if model is None else self.colour(model))[1:])
        strength = STRENGTHS[shade - 1]
        parts = [255 - strength * (255 - part) if strength <= 1 else part * (2 - strength) for part in colour]
        return "#" + bytes(map(round, parts)).hex()

    def swatch(self, model: int) -> str:
        """A piece of a model's line, as a data: URL."""
        colour, marker = self.colour(model), self.marker(model)
        if isinstance(marker, str):
            return _swatch(colour, 1.5, self.dashes(model))
        corners = " ".join(f"{10 + 3 * x:g},{3 - 3 * y:g}" for x, y in marker)
        return _swatch(colour, 1.5, self.dashes(model), f'<polygon points="{corners}" fill="{colour}"/>')


def guide_swatch(guide: Line | Area) -> str:
    if isinstance(guide, Area):
        return _swatch(BAND, 6, ())
    dot = f'<circle cx="10" cy="3" r="1.6" fill="{INK}"/>' * guide.has_dots
    return _swatch(INK if guide.is_strong else MUTED, 0.7, guide.dashes or (), dot)


def _swatch(colour: str, width: float, dashes: tuple[float, ...], more: str = "") -> str:
    pattern = " ".join(f"{width * dash:g}" for dash in dashes) or "none"
    line = f'<path d="M0 3H20" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{pattern}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 6">{line}{more}</svg>'
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def read_theme(folder: str | None) -> Theme:
    if folder is None:
        return Theme()
    path = Path(folder)
    try:
        files = {file.name.lower(): file for file in path.iterdir()}
        settings = tomllib.loads(files["theme.toml"].read_text("utf-8-sig")) if "theme.toml" in files else {}
        css = files["theme.css"].read_text("utf-8-sig") if "theme.css" in files else ""
        logos = [(kind, files[f"logo{end}"].read_bytes()) for end, kind in LOGO_TYPES.items() if f"logo{end}" in files]
    except (OSError, ValueError) as error:
        raise InputError(
            f"The theme {folder} cannot be read ({getattr(error, 'strerror', None) or error}). Check --theme."
        ) from None
    if unknown := sorted(settings.keys() - {"accent", "colours"}):
        raise InputError(f"{path / 'theme.toml'} sets {listed(unknown)}. It takes accent and colours.")
    accent = settings.get("accent", Theme.accent)
    colours = settings.get("colours") or COLOURS
    colours = tuple(colours) if isinstance(colours, list | tuple) else (colours,)
    for colour in (accent, *colours):
        if not re.fullmatch("#[0-9a-fA-F]{6}", str(colour)):
            raise InputError(f'{path / "theme.toml"} has the colour {quoted(colour)}. Write colours like "#1f3f66".')
    logo = f"data:{logos[0][0]};base64,{base64.b64encode(logos[0][1]).decode()}" if logos else None
    return Theme(path, accent, colours, logo, css)
