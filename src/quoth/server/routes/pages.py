"""The web page, the API's reference, and their files. Nothing is loaded from anywhere else."""

from importlib.resources import files
from pathlib import PurePath
from typing import Any

from fastapi import FastAPI, HTTPException, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _type_name(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if "anyOf" in schema:
        return " or ".join(map(_type_name, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_type_name(schema['items'])}"
    return str(schema.get("format") or schema.get("type", "any"))


def add_routes(app: FastAPI) -> None:
    # The palette is the one that the reports have.
    found = [*(files("quoth.server") / "static").iterdir()]
    found.append(files("quoth.reports") / "templates" / "page.css")
    static = {
        file.name: file.read_bytes() for file in found if PurePath(file.name).suffix in _TYPES
    }
    templates = Environment(loader=PackageLoader("quoth.server", "static"), autoescape=True)
    templates.filters["type_name"] = _type_name

    # With HTMLResponse as its class, the schema would call its refusals HTML too.
    @app.get("/", response_class=Response, responses={200: {"content": {"text/html": {}}}})
    def page() -> Response:
        """The web page."""
        return HTMLResponse(templates.get_template("index.html").render())

    @app.get("/docs", include_in_schema=False)
    def reference() -> Response:
        return HTMLResponse(templates.get_template("reference.html").render(app.openapi()))

    @app.get("/static/{name}", include_in_schema=False)
    async def static_file(name: str) -> Response:
        if name not in static:
            raise HTTPException(404)
        return Response(static[name], media_type=_TYPES[PurePath(name).suffix])
