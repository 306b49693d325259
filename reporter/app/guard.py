"""Lets in only requests that hold the token and come from the page itself."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from msgspec import Struct
from werkzeug.exceptions import Forbidden


class Guard(Struct, frozen=True):
    """The token is the first part of every path. A cookie would also go to other servers on this machine."""

    app: WSGIApplication
    token: str

    def __call__(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST")
        given = shift_path_info(environ) or ""
        # Another site can point a name of its own at this address, or post a form to it.
        is_own_host = host in [f"{name}:{environ['SERVER_PORT']}" for name in ("127.0.0.1", "localhost")]
        is_own_origin = environ.get("HTTP_ORIGIN") in (None, f"http://{host}")
        if is_own_host and is_own_origin and secrets.compare_digest(given.encode(), self.token.encode()):
            return self.app(environ, respond)
        return Forbidden("Open the whole address that reporter printed when it started.")(environ, respond)
