"""Who may reach the page. It wraps the whole application, so that no route can be forgotten."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Request, Response

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    """The token opens every path. A cookie would also be sent to this computer's other ports."""

    application: WSGIApplication
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if refusal := self._refusal(Request(environ)):
            response = Response(f"{refusal}\n", 403)
        else:
            shift_path_info(environ)
            response = Response.from_app(self.application, environ)
        response.headers.update(_HEADERS)
        return response(environ, start_response)

    def _refusal(self, request: Request) -> str | None:
        # Any port is let in, since a tunnel such as `ssh -L` may change it.
        host = request.headers.get("Host", "")
        if host.partition(":")[0] not in (LOOPBACK, "localhost"):
            return f"This page answers only at {LOOPBACK}."
        is_reading = request.method in ("GET", "HEAD")
        if request.origin != f"http://{host}" and not (is_reading and request.origin is None):
            return "This page takes no request from another site."
        given = request.path.split("/")[1]
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            return "Open the address that `centrosum review` printed. It is new on each start."
        return None
