"""JSON responses, and every kind of failure as `{"error": message}`."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import Route

from quoth.errors import InputError, QuothError


class Json(JSONResponse):
    """JSON in ASCII, which can spell even a file name that is not valid Unicode."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def refusal(status: int, message: object, headers: Mapping[str, str] | None = None) -> Json:
    """An error, in the shape that Hugging Face's clients read."""
    return Json({"error": str(message)}, status, headers)


def _describe(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "json_invalid":
        return f"The body is not valid JSON: {problem['ctx']['error']}"
    where = ".".join(str(step)[:50] for step in problem["loc"][1:]) or "body"
    if problem["type"] == "extra_forbidden":
        advice = " (/ask calls it text)" if where == "context" else ""
        return f"{where}: there is no such field{advice}, and /docs lists those that there are"
    return f"{where}: {problem['msg'].removeprefix('Value error, ')}"


def add_error_handlers(app: FastAPI) -> None:
    """Make the app answer bad requests with one message, which never repeats their text."""

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Json:
        if error.status_code == 405:  # Starlette names only the methods of the path's first route
            path = request.scope["path"]
            routes = (r for r in app.routes if isinstance(r, Route) and r.path_regex.match(path))
            allowed = ", ".join(sorted({m for route in routes for m in route.methods or ()}))
            return refusal(405, f"This path takes only {allowed}.", {"Allow": allowed})
        return refusal(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Json:
        if isinstance(error.body, bytes):
            return refusal(415, "Send JSON, with the header Content-Type: application/json.")
        return refusal(422, "; ".join(map(_describe, error.errors()[:3])) + ".")

    @app.exception_handler(QuothError)
    async def unusable(_: Request, error: QuothError) -> Json:
        return refusal(400 if isinstance(error, InputError) else 503, error)
