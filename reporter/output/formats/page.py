"""The report's page, from the templates that the screen and the PDF share."""

import base64
import gzip
import re
import sys
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import fontTools
import jinja2
import matplotlib
import msgspec
import numpy
from markupsafe import Markup

from reporter.errors import InputError
from reporter.output.charts.spec import Chart, Panel, scale
from reporter.output.document import Document
from reporter.output.drawing import fonts
from reporter.output.drawing.hover import hover_data
from reporter.output.drawing.inline import pictures_of
from reporter.output.escaping import printable
from reporter.output.theme import Theme, guide_swatch
from reporter.output.view import View
from reporter.version import VERSION

LONG_WORD = 16  # characters
_FONTS = "/* fonts */"


def _as_text(value: Any) -> Any:
    return printable(value) if type(value) is str else value


def _is_long(text: str) -> bool:
    return len(text) > LONG_WORD and max(map(len, text.split()), default=0) > LONG_WORD


def _breakable(text: str) -> str:
    """A long name may break between its words, though no space parts them."""
    return Markup("<wbr>").join(re.split(r"(?<=[_/])(?=[^_/])", printable(text))) if _is_long(text) else text


def _notes(text: str) -> Markup:
    from reporter.output.commentary import PARSER, tokens_of

    return Markup(PARSER.renderer.render(tokens_of(text), PARSER.options, {}))


@cache
def _templates(theme_folder: Path | None) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*filter(None, [theme_folder]), str(files("reporter.templates"))]),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"markdown": _notes, "kind": lambda block: type(block).__name__}
    templates.filters |= {"hover_data": hover_data, "swatch": guide_swatch, "breakable": _breakable}
    templates.tests["long"] = _is_long
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def _generator() -> str:
    """All that the page's bytes depend on, so that `reporter verify` knows when it can expect the same ones."""
    libraries = [f"{each.__name__} {each.__version__}" for each in (matplotlib, numpy, jinja2, fontTools, msgspec)]
    python = f"Python {sys.version_info.major}.{sys.version_info.minor} on {sys.platform}"
    return "; ".join([f"reporter {VERSION}", python, f"zlib {zlib.ZLIB_RUNTIME_VERSION}", *libraries])


def warm_up() -> None:
    """Does ahead of time what the first page would otherwise wait for."""
    for name in _templates(None).list_templates(filter_func=lambda name: re.fullmatch(r"\w+\.html", name) is not None):
        _templates(None).get_template(name)
    axis = scale("0", 0, 1)
    pictures_of([Chart("", "", "", [Panel(axis, axis, [])])], Theme())


class Page:
    def __init__(self, document: Document, view: View, theme: Theme) -> None:
        self.document, self.view, self.theme = document, view, theme
        self._pictures = pictures_of(document.charts(), theme)

    def html(self, for_print: bool) -> str:
        result, templates = self.view.result, files("reporter.templates")
        context = {
            "_": self.view._,
            "generator": _generator(),
            "document": self.document,
            "view": self.view,
            "result": result,
            "theme": self.theme,
            "for_print": for_print,
            "pictures": self._pictures,
            "fonts": Markup(_FONTS),
            "source": lambda name: Markup(templates.joinpath(name).read_text("utf-8")),
            "theme_css": Markup(self.theme.css.replace("</", r"<\/")),
            "packed_result": ""
            if for_print
            else base64.b64encode(gzip.compress(result.to_json(), 4, mtime=0)).decode(),
        }
        try:
            page = _templates(self.theme.folder).get_template("report.html").render(context)
        except jinja2.TemplateError as error:
            if self.theme.folder is None:
                raise
            raise InputError(f"The theme's report.html has a fault ({error}). Mend it, or leave out --theme.") from None
        if for_print:
            fonts.advise_on_fonts(page)
        return page.replace(_FONTS, fonts.font_faces("".join(set(page) - set(map(chr, range(128))))), 1)
