"""Who may use the server: the Host header, the request's origin, and the token."""

import logging
import re
import secrets
import traceback
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.server.responses import Json, refusal

_READING = ("GET", "HEAD")
_PUBLIC = re.compile(r"/(health|docs|openapi\.json|static/[\w.]+)?")  # they hold no user's data
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine, whatever DNS says."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_cross_site(headers: Headers) -> bool:
    # Browsers send this header over HTTPS and to loopback, and a proxy leaves it right.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


class Guard:
    """Refuses requests from strangers and from other web pages, and keeps text out of the log."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            await (self._refusal(scope) or self._app)(scope, receive, send_safely)
        except Exception as error:
            # The message may quote a question or a document, so only the place is logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("uvicorn.error").error("%s\n%s", type(error).__name__, frames)
            await refusal(500, "Quoth failed. Its log says where.")(scope, receive, send_safely)
        return None

    def _refusal(self, scope: Scope) -> Json | None:
        headers, reading = Headers(scope=scope), scope["method"] in _READING
        if not reading and _is_cross_site(headers):
            return refusal(403, "Requests from other web pages are refused.")
        if self._token is None:
            # Another site can point its own name at 127.0.0.1, but cannot change this header.
            host = _HOST.fullmatch(headers.get("host", ""))
            if host and is_loopback(host[1] or host[2]):
                return None
            return refusal(
                403,
                "The Host header does not name this machine. "
                "Use localhost, or start the server with a token.",
            )
        if reading and _PUBLIC.fullmatch(scope["path"]):
            return None
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode(), self._token.encode())
        if matches and scheme.lower() == "bearer":
            return None
        return refusal(
            401,
            "The token is missing or wrong. Send the header Authorization: Bearer TOKEN.",
            {"WWW-Authenticate": "Bearer"},
        )
