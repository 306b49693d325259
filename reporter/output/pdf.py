"""The page as a tagged PDF/A-3 that carries its own result."""

import contextlib
import io
from datetime import datetime
from typing import Any

from reporter.comparison import Comparison
from reporter.errors import InputError

ATTACHMENT = "result.json"


def load_weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own before it fails
            import weasyprint
    except OSError:
        raise InputError(
            "A PDF needs the Pango library, which is not installed; HTML does not. Install it with "
            "`apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian or Ubuntu, "
            "`brew install pango` on macOS, or `pacman -S mingw-w64-x86_64-pango` in MSYS2 on Windows."
        ) from None
    return weasyprint


def pdf(page: bytes, result: Comparison) -> bytes:
    weasyprint = load_weasyprint()
    made = datetime.fromisoformat(result.date or "2000-01-01")
    attachment = weasyprint.Attachment(
        file_obj=io.BytesIO(result.to_json()), name=ATTACHMENT, created=made, modified=made, relationship="Data"
    )
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    fonts = weasyprint.text.fonts.FontConfiguration()
    try:
        document = weasyprint.HTML(string=page.decode(), url_fetcher=fetcher)
        return document.write_pdf(font_config=fonts, pdf_variant="pdf/a-3a", pdf_tags=True, attachments=[attachment])
    except weasyprint.urls.FatalURLFetchingError as error:
        raise InputError(f"The theme refers to a file or address ({error}). Embed it as a data: URL.") from None
    finally:
        fonts.__del__()  # removes its temporary folder, which otherwise waits for a garbage collection
