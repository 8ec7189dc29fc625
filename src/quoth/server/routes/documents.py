"""`/documents`: what is served, uploads, and a document's text for showing."""

from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from pydantic import BaseModel

from quoth.documents import parse_bytes
from quoth.errors import DocumentError
from quoth.server.intake import UPLOAD_PATH
from quoth.server.responses import Json
from quoth.server.shelf import Shelf
from quoth.server.workers import Workers

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Listed(BaseModel):
    """A document. Its `source` is the one that its answers have."""

    id: str
    source: str
    passages: int


class Uploaded(Listed):
    """A new document, with what was skipped or assumed in reading it."""

    warnings: list[str]


class Block(BaseModel):
    """A stretch of the text, such as a paragraph, a heading or a table_row."""

    start: int
    end: int
    kind: str


class Content(BaseModel):
    """A document's text, with its structure."""

    text: str
    blocks: list[Block]
    page_starts: list[int]


def listed(shelf: Shelf, name: str) -> dict[str, Any]:
    """The `Listed` of a document on the shelf."""
    entry = shelf.entry(name)
    return {"id": name, "source": entry.source, "passages": entry.count}


def add_routes(app: FastAPI, shelf: Shelf, workers: Workers) -> None:
    @app.get("/documents", response_model=list[Listed])
    def served_documents() -> Json:
        """List the served documents. Uploads are never listed."""
        return Json([listed(shelf, name) for name in shelf.served])

    @app.post(
        UPLOAD_PATH,
        status_code=201,
        response_model=Uploaded,
        openapi_extra={"requestBody": {"required": True, "content": _FILE}},
    )
    async def upload(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=255, description="The file's name.")],
    ) -> Json:
        """Hold a file in memory, to be asked by its id. The body is the file's bytes."""
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise DocumentError("Send the file's bytes as the body, not as a form.")
        data = await request.body()

        def keep() -> dict[str, Any]:
            document = parse_bytes(data, PureWindowsPath(name).name or "upload")
            if not document.blocks:
                raise DocumentError(f"{document.source} is empty.")
            return listed(shelf, shelf.add(document))

        kept, warnings = await workers.parse(keep)
        return Json(kept | {"warnings": warnings}, 201)

    @app.get("/documents/{id}", response_model=Listed)
    def one_document(id: str) -> Json:
        """Describe a document, if the server still holds it."""
        return Json(listed(shelf, id))

    @app.get("/documents/{id}/content", response_model=Content)
    def content(id: str) -> Json:
        """Give the text that an answer's offsets count in, with its structure."""
        document = shelf.entry(id).document
        blocks = [
            {"start": b.start, "end": b.end, "kind": b.kind.name.lower()} for b in document.blocks
        ]
        return Json({"text": document.text, "blocks": blocks, "page_starts": document.page_starts})

    @app.delete("/documents/{id}", status_code=204)
    def forget(id: str) -> None:
        """Drop an upload from memory."""
        shelf.remove(id)
