"""Bounds on the size of each request, and on how many wait at once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.documents.limits import MEGABYTE
from quoth.server.limits import Limits
from quoth.server.responses import refusal

UPLOAD_PATH = "/documents"


def _busy() -> HTTPException:
    return HTTPException(503, "The server is busy. Try again shortly.", {"Retry-After": "1"})


class Intake:
    """Receives each POST whole before the app sees it. Other requests, such as /health, never wait.

    The counts need no lock: they change only on the event loop's thread.
    """

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        try:
            with self._place() as body:
                async with asyncio.timeout(self._limits.body_seconds):
                    await self._receive(Request(scope, receive), body)

                async def replay() -> Message:
                    return {"type": "http.request", "body": bytes(body)}

                await self._app(scope, replay, send)
        except HTTPException as error:
            await refusal(error.status_code, error.detail, error.headers)(scope, receive, send)
        except TimeoutError, ClientDisconnect:
            await refusal(408, "The body did not arrive in time.")(scope, receive, send)
        return None

    @contextmanager
    def _place(self) -> Iterator[bytearray]:
        if self._requests >= self._limits.requests:
            raise _busy()
        body = bytearray()
        self._requests += 1
        try:
            yield body
        finally:
            self._requests -= 1
            self._bytes -= len(body)

    async def _receive(self, request: Request, body: bytearray) -> None:
        is_upload = request.scope["path"] == UPLOAD_PATH
        limit = self._limits.upload if is_upload else self._limits.json_body

        def check(size: int) -> None:
            if size > limit:
                raise HTTPException(
                    413,
                    f"The request is over the limit of {limit / MEGABYTE:g} MB. "
                    "Split the document, or name its file when you start the server.",
                )

        check(int(request.headers.get("content-length", 0)))
        async for chunk in request.stream():
            check(len(body) + len(chunk))
            if self._bytes + len(chunk) > self._limits.bodies:
                raise _busy()
            body += chunk
            self._bytes += len(chunk)
