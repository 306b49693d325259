"""A matplotlib backend that writes the small SVG that a page needs: no ids, no clip paths, and text as text."""

import html
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from msgspec import Struct

from reporter.output.drawing.fonts import text_width
from reporter.output.drawing.layout import SIZE
from reporter.output.theme import MUTED

ANCHORS = {"left": (0, "start"), "center": (0.5, "middle"), "right": (1, "end")}


class Label(Struct, frozen=True):
    text: str
    x: float  # where its baseline starts, from the top left corner
    y: float
    angle: float
    size: float
    colour: str
    alignment: str  # the part that stays in place where a font is wider than measured

    def svg(self) -> str:
        """The root element sets the usual size and colour."""
        share, anchor = ANCHORS[self.alignment]
        x = self.x + share * self.size * text_width(self.text)
        attributes = f'x="{x:.1f}" y="{self.y:.1f}"'
        attributes += f' transform="rotate({-self.angle:g} {self.x:.1f} {self.y:.1f})"' if self.angle else ""
        attributes += f' text-anchor="{anchor}"' if share else ""
        attributes += f' font-size="{self.size:.3g}"' if self.size != SIZE else ""
        attributes += f' fill="{self.colour}"' if self.colour != MUTED else ""
        return f"<text {attributes}>{html.escape(self.text, quote=False)}</text>"


class Shape(Struct):
    model: str | None  # the gid of the artist that drew it
    style: str
    path: str

    def svg(self) -> str:
        owner = f' data-model="{self.model}"' if self.model else ""
        return f'<path{owner} {self.style} d="{self.path}"/>'


class SvgRenderer(RendererBase):
    """For a figure of 72 dots per inch, whose pixels are then points."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.shapes: list[Shape] = []
        self.labels: list[Label] = []
        self._size = (width, height)
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self._gid: str | None = None

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size

    def open_group(self, s: str, gid: Any = None) -> None:
        self._gid = gid

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return size * text_width(s), 0.92 * size, 0.21 * size

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        alignment = mtext.get_horizontalalignment() if mtext and not angle else "left"
        self.labels.append(Label(s, x, y, angle, prop.get_size_in_points(), to_hex(gc.get_rgb()), alignment))

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        is_line = rgbFace is None and path.codes is None
        box = self._clip_box(gc) if is_line else None
        cleaned = path.cleaned(transform + self._flip, remove_nans=True, clip=box, simplify=is_line)
        self._add(_paint(rgbFace) + _stroke(gc), _path_data(cleaned))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        centres = (trans + self._flip).transform(path.vertices)
        left, top, right, bottom = self._clip_box(gc) or (0, 0, *self._size)
        x, y = centres.T
        centres = centres[(x > left - 1) & (x < right + 1) & (y > top - 1) & (y < bottom + 1)]
        if marker_path is not Path.unit_circle():
            outline = marker_path.transformed(marker_trans + Affine2D().scale(1, -1)).cleaned()
            copies = (Path(outline.vertices + centre, outline.codes) for centre in centres)
            self._add(_paint(rgbFace) + _stroke(gc), "".join(map(_path_data, copies)))
            return
        # A stroke of no length with round ends is a dot, and far lighter in SVG and PDF than a circle.
        stubs = "".join(f"M{x:g} {y:g}h.01" for x, y in centres.round(1).tolist())
        diameter = 2 * marker_trans.get_matrix()[0, 0]
        edge = gc.get_linewidth()
        rim = [(gc.get_rgb(), diameter + edge)] if edge else []
        for colour, width in [*rim, (rgbFace, diameter - edge)]:
            self._add(f'{_paint(colour, "stroke")} stroke-width="{width:.3g}" stroke-linecap="round"', stubs)

    def _clip_box(self, gc: GraphicsContextBase) -> tuple[float, float, float, float] | None:
        box = gc.get_clip_rectangle()
        return None if box is None else (box.x0, self._size[1] - box.y1, box.x1, self._size[1] - box.y0)

    def _add(self, style: str, data: str) -> None:
        """Shapes that follow each other and look alike, such as grid lines, become one."""
        if self.shapes and (self.shapes[-1].model, self.shapes[-1].style) == (self._gid, style):
            self.shapes[-1].path += data
        elif data:
            self.shapes.append(Shape(self._gid, style, data))


def _paint(colour: Any, part: str = "fill") -> str:
    if colour is None:
        return 'fill="none"'
    opacity = f' {part}-opacity="{colour[3]:g}"' if len(colour) == 4 and colour[3] < 1 else ""
    return f'{part}="{to_hex(colour)}"{opacity}'


def _stroke(gc: GraphicsContextBase) -> str:
    if not gc.get_linewidth():
        return ""
    _, dashes = gc.get_dashes()
    pattern = (
        f' stroke-dasharray="{" ".join(f"{each:.3g}" for each in np.ravel(dashes))}"' if dashes is not None else ""
    )
    return f' {_paint(gc.get_rgb(), "stroke")} stroke-width="{gc.get_linewidth():g}"{pattern}'


def _path_data(path: Path) -> str:
    """Of straight lines."""
    pieces, last = [], None
    for code, (x, y) in zip(np.asarray(path.codes).tolist(), np.asarray(path.vertices).round(1).tolist(), strict=True):
        if code == Path.CLOSEPOLY:
            pieces.append("z")
        elif code == Path.MOVETO or (code == Path.LINETO and (x, y) != last):
            pieces.append(f"{'M' if code == Path.MOVETO else 'L'}{x:g} {y:g}")
        last = (x, y)
    return "".join(pieces)
