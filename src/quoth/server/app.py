"""The routes, put together behind the guard and the queue."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from quoth.datasets.labels import LabelFile
from quoth.reader import Reader
from quoth.search.library import Library
from quoth.server.guard import Guard
from quoth.server.intake import Intake
from quoth.server.limits import Limits
from quoth.server.responses import add_error_handlers
from quoth.server.routes import asking, documents, inference, labelling, pages
from quoth.server.schemas import Error
from quoth.server.shelf import Shelf
from quoth.server.workers import Workers


def create_app(
    reader: Reader, library: Library, labels: LabelFile, token: str | None, limits: Limits
) -> FastAPI:
    """The ASGI app. Without a token, it answers only requests that are addressed to loopback."""
    workers, shelf = Workers(reader), Shelf(library, limits.kept_uploads)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        workers.close()

    app = FastAPI(
        title="Quoth",
        version=version("quoth"),
        description="A server that has a token needs the header `Authorization: Bearer TOKEN`. "
        'Every refusal is `{"error": message}`.',
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        responses={
            "4XX": {"model": Error, "description": "The request cannot be used."},
            503: {"model": Error, "description": "The queue is full. See Retry-After."},
        },
        # FastAPI would hand requests to any OpenTelemetry exporter that the environment sets up.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    asking.add_routes(app, reader, shelf, workers)
    inference.add_routes(app, reader.options, workers)
    documents.add_routes(app, shelf, workers)
    labelling.add_routes(app, shelf, labels)
    pages.add_routes(app)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Say that the model and the documents are loaded. It never waits in the queue."""
        return {"status": "ok"}

    add_error_handlers(app)
    app.add_middleware(Intake, limits=limits)
    app.add_middleware(Guard, token=token)  # added last, so it runs first
    return app
