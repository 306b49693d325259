"""Starts the page on the loopback address, and removes all that it stored when it stops."""

import _thread
import ctypes
import secrets
import signal
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import waitress

from reporter import limits
from reporter.app.guard import Guard
from reporter.app.jobs import Workers
from reporter.app.routes import make_app
from reporter.errors import InputError
from reporter.streams import say, warn

HOST = "127.0.0.1"
CONSOLE_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT


def _stop() -> None:
    _thread.interrupt_main(signal.SIGTERM)


@contextmanager
def _stopping_with_the_terminal() -> Iterator[None]:
    stopped = threading.Event()

    def on_console_event(event: int) -> bool:
        """Windows ends the process as soon as this returns."""
        if event == CONSOLE_CLOSED:
            _stop()
            stopped.wait(4)
        return False

    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    else:
        signal.signal(signal.SIGHUP, lambda *_: sys.exit())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        yield
    finally:
        stopped.set()


def serve(port: int, opens_browser: bool) -> None:
    token = secrets.token_urlsafe(24)
    with (
        _stopping_with_the_terminal(),
        tempfile.TemporaryDirectory(prefix="reporter-") as folder,
        Workers(Path(folder)) as workers,
    ):
        tempfile.tempdir = folder  # where waitress and Flask spool an upload
        app = Guard(make_app(Path(folder), workers, _stop), token)
        try:
            server = waitress.create_server(
                app, host=HOST, port=port, threads=8, max_request_body_size=limits.UPLOAD_BYTES + (1 << 24)
            )
        except (OSError, ValueError, OverflowError) as error:
            raise InputError(f"The page cannot listen on port {port} ({error}). Leave out --port.") from None
        say(address := f"http://{HOST}:{server.effective_port}/{token}/")
        warn("The page is at the address above. Keep this window open, and press Ctrl+C to stop.")
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()
