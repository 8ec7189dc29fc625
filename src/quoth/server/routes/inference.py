"""`POST /`: question answering as the Hugging Face Inference API has it."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Self

from fastapi import FastAPI
from pydantic import BaseModel, Field, model_validator

from quoth.pipeline import pipeline
from quoth.records import Options
from quoth.server.responses import Json
from quoth.server.schemas import Body, Question
from quoth.server.workers import Workers

MOST_WINDOWS = 5000
Tokens = Annotated[int, Field(ge=1, le=100_000)]


class Inputs(Body):
    """A question and the text that may answer it."""

    question: Question
    context: Annotated[str, Field(min_length=1, max_length=1_000_000)]


class Parameters(Body):
    """The arguments of Transformers' question-answering pipeline, with its defaults."""

    top_k: Annotated[int, Field(ge=1, le=1000)] | None = None
    """How many answers to give. More than one come as a list."""
    handle_impossible_answer: bool | None = None
    """Whether the empty answer may win."""
    align_to_words: bool | None = None
    """Whether to widen answers to whole words."""
    max_answer_len: Tokens | None = None
    """The longest answer, in tokens."""
    max_question_len: Tokens | None = None
    """Accepted, and without effect, as in Transformers."""
    max_seq_len: Tokens | None = None
    """The length of a window, in tokens."""
    doc_stride: Annotated[int, Field(ge=0, le=100_000)] | None = None
    """The overlap between windows, in tokens."""


class Inference(Body):
    """A request to the Inference API."""

    inputs: Inputs
    parameters: Parameters | None = None
    options: dict[str, bool] | None = None
    """Older clients' `wait_for_model` and `use_cache`. Quoth always waits, and never caches."""

    @model_validator(mode="after")
    def _bound_the_work(self) -> Self:
        """Windows that barely advance could keep a core for hours. A token is about 4 letters."""
        given = self.parameters or Parameters()
        length = given.max_seq_len or 384
        overlap = min(length // 2, 128) if given.doc_stride is None else given.doc_stride
        step = max(length - overlap - len(self.inputs.question) // 4 - 4, 1)
        if len(self.inputs.context) / 4 / step > MOST_WINDOWS:
            raise ValueError(
                f"The context needs more than {MOST_WINDOWS:,} windows. "
                "Shorten it or the question, lower doc_stride, or use /ask"
            )
        return self


class Prediction(BaseModel):
    """An answer, with the model's own score."""

    answer: str
    score: float
    start: int
    end: int


def add_routes(app: FastAPI, options: Options, workers: Workers) -> None:
    loading = threading.Lock()

    @cache  # on first use: most servers never need this second copy of the model
    def load() -> Callable[..., Any]:
        return pipeline(
            model=options.model, dtype=options.dtype, device=options.device, threads=options.threads
        )

    def predict(body: Inference) -> Any:
        with loading:
            answerer = load()
        parameters = (body.parameters or Parameters()).model_dump(exclude_none=True)
        return answerer(question=body.inputs.question, context=body.inputs.context, **parameters)

    @app.post("/", response_model=Prediction | list[Prediction])
    async def infer(body: Inference) -> Json:
        """Answer as the Hugging Face Inference API does, for `InferenceClient` and its like."""
        return Json(await workers.answer(lambda: predict(body)))
