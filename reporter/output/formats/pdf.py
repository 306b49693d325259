"""The page as a tagged PDF/A-3 that carries its own result."""

import contextlib
import io
import sys
import threading
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import version
from typing import Any

from reporter.comparison import Comparison
from reporter.errors import InputError

ATTACHMENT = "result.json"
FONT_TIME = 3_029_529_600  # 2000-01-01, in seconds since 1904
INSTALLING_PANGO = {
    "linux": "To install it on Debian or Ubuntu: apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "darwin": "Or run brew install pango, and on Apple Silicon set DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib",
    "win32": "To install it, run this in MSYS2's UCRT64 shell: pacman -S mingw-w64-ucrt-x86_64-pango",
}
_one_at_a_time = threading.Lock()


def load_weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own before it fails
            import weasyprint
    except OSError:
        raise InputError(
            "A PDF needs the Pango library, which was not found. Write Word (.docx) instead, or print the .html from a "
            f"browser. {INSTALLING_PANGO.get(sys.platform, INSTALLING_PANGO['linux'])}"
        ) from None
    return weasyprint


def _versions(weasyprint: Any) -> str:
    pango = weasyprint.text.ffi.pango.pango_version()
    return f"WeasyPrint {weasyprint.__version__}; pydyf {version('pydyf')}; Pango {pango}"


@contextlib.contextmanager
def _fonts_undated() -> Iterator[None]:
    """fontTools stamps the time into each font that WeasyPrint embeds, so no two PDFs would have the same bytes."""
    head = import_module("fontTools.ttLib.tables._h_e_a_d").__dict__
    with _one_at_a_time:
        clock, head["timestampNow"] = head["timestampNow"], lambda: FONT_TIME
        try:
            yield
        finally:
            head["timestampNow"] = clock


def pdf(page: bytes, result: Comparison) -> bytes:
    weasyprint = load_weasyprint()
    made = result.created
    attachment = weasyprint.Attachment(
        file_obj=io.BytesIO(result.to_json()), name=ATTACHMENT, created=made, modified=made, relationship="Data"
    )
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    fonts = weasyprint.text.fonts.FontConfiguration()
    try:
        options = {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "attachments": [attachment]}
        with _fonts_undated():
            document = weasyprint.HTML(string=page.decode(), url_fetcher=fetcher).render(font_config=fonts, **options)
            document.metadata.generator = f"{document.metadata.generator}; {_versions(weasyprint)}"
            return document.write_pdf(**options)
    except weasyprint.urls.FatalURLFetchingError as error:
        raise InputError(f"The theme refers to a file or address ({error}). Embed it as a data: URL.") from None
    finally:
        fonts.__del__()  # removes its temporary folder, which otherwise waits for a garbage collection
