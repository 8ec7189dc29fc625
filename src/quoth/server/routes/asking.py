"""`POST /ask`."""

from typing import Annotated

from fastapi import FastAPI
from pydantic import Field

from quoth.errors import InputError
from quoth.reader import Reader
from quoth.records import Result
from quoth.search.loading import Source
from quoth.server.responses import Json
from quoth.server.schemas import Body, Id, Question
from quoth.server.shelf import SERVED, Shelf
from quoth.server.workers import Workers


class Ask(Body):
    """A question, and what to ask it of."""

    question: Question
    """A question, or just its keywords."""
    text: Annotated[str, Field(min_length=0)] | None = None
    """Text to read, in place of the served documents."""
    documents: Annotated[list[Id], Field(min_length=1, max_length=10_000)] | None = None
    """The ids of the documents to read; "served" stands for all the served ones."""
    top_k: Annotated[int, Field(ge=1, le=100)] = 1
    """Give up to this many different answers."""


def add_routes(app: FastAPI, reader: Reader, shelf: Shelf, workers: Workers) -> None:
    def source(body: Ask) -> Source:
        if body.text is not None and body.documents is not None:
            raise InputError("Give text or documents, not both.")
        if body.text is not None:
            return body.text
        if library := shelf.select(body.documents or [SERVED]):
            return library
        raise InputError(
            "There is nothing to read. Send text, or start the server with files or folders."
        )

    @app.post("/ask", response_model=Result)
    async def ask(body: Ask) -> Json:
        """Quote the words that answer a question: the object that `quoth ask --json` prints.

        With neither `text` nor `documents`, it asks the served documents. `answers` is empty for
        "no answer". Offsets count code points.
        """
        result = await workers.answer(lambda: reader.ask(body.question, source(body), body.top_k))
        return Json(result.to_dict())
