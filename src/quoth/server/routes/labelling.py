"""`/labels`: the right answers, as people give them in the page."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, Field

from quoth.datasets.labels import LabelFile, make_label
from quoth.documents import parse_text
from quoth.records import Example
from quoth.server.responses import Json
from quoth.server.routes.documents import Listed, listed
from quoth.server.schemas import Body, Id, Question
from quoth.server.shelf import Shelf

Offset = Annotated[int, Field(ge=0)]


class Span(Body):
    """Words of a document, in code points. The end is exclusive."""

    start: Offset
    end: Offset


class NewLabel(Body):
    """The right answer to a question in one document."""

    question: Question
    document: Id
    """The document's id."""
    answer: Span | None
    """Widened to whole words. Null says that the document has no answer."""


class LabelledAnswer(BaseModel):
    """A label's words. `start` is null if an edit to the file has lost their place."""

    text: str
    start: int | None


class Label(BaseModel):
    """A stored label. `answer` is null for "no answer"."""

    id: str
    question: str
    source: str
    answer: LabelledAnswer | None


class Labels(BaseModel):
    """The name of the file of labels, and its labels, oldest first."""

    file: str
    labels: list[Label]


def _source(label: Example) -> str:
    return label.title or "text"


def _shown(label: Example) -> dict[str, Any]:
    gold = label.answers[0] if label.answers else None
    answer = gold and {"text": gold.text, "start": gold.start}
    return {"id": label.id, "question": label.question, "source": _source(label), "answer": answer}


def add_routes(app: FastAPI, shelf: Shelf, labels: LabelFile) -> None:
    @contextmanager
    def using_file() -> Iterator[None]:
        try:
            yield
        except KeyError:
            raise HTTPException(404, "There is no such label.") from None
        except OSError as error:
            message = f"Nothing was saved: {labels.path.name} cannot be written: {error.strerror}."
            raise HTTPException(507, message) from error

    @app.get("/labels", response_model=Labels)
    def all_labels() -> Json:
        """List the labels. Every client of the server shares them."""
        return Json({"file": labels.path.name, "labels": list(map(_shown, labels.examples()))})

    @app.post("/labels", status_code=201, response_model=Label)
    def add_label(body: NewLabel) -> Json:
        """Store a label with its document's text, in place of any for that question and text."""
        span = (body.answer.start, body.answer.end) if body.answer else None
        label = make_label(body.question, shelf.entry(body.document).document, span)
        with using_file():
            labels.add(label)
        return Json(_shown(label), 201)

    @app.post("/labels/{id}/document", response_model=Listed)
    def open_label(id: str, among: list[Id]) -> Json:
        """Give a document with the label's text, to show it or to label it again.

        The body lists the ids of the client's uploads. If the text is neither one of those nor
        served, the copy in the file of labels becomes a new upload.
        """
        with using_file():
            label = {label.id: label for label in labels.examples()}[id]
        served = [name for name, entry in shelf.served.items() if entry.source == label.title]
        for name in filter(shelf.holds, [*served, *among]):
            if shelf.entry(name).document.text == label.context:
                return Json(listed(shelf, name))
        document = label.document or parse_text(label.context, _source(label))
        return Json(listed(shelf, shelf.add(document)))

    @app.delete("/labels/{id}", status_code=204)
    def remove_label(id: str) -> None:
        """Take a label out of the file."""
        with using_file():
            labels.remove(id)
