import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx
import pytest

from quoth import Reader, load
from quoth.datasets.labels import LabelFile
from quoth.search.library import Library
from quoth.server.app import create_app
from quoth.server.limits import Limits
from quoth.server.listening import bind, make_server, url_of


@pytest.fixture(scope="session")
def tiny_reader(tiny_model):
    with pytest.warns(match="no calibration"):
        return Reader(tiny_model, always_answer=True)


@pytest.fixture
def labels_path(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def running(tiny_reader, labels_path):
    """A context manager that runs a real server on loopback, and gives a client of it."""

    @contextmanager
    def run(*paths, reader=tiny_reader, token=None, port=0, **limits):
        library = load(paths) if paths else Library([])
        app = create_app(
            reader, library, LabelFile(labels_path), token, replace(Limits(), **limits)
        )
        server = make_server(app)
        with bind("127.0.0.1", port) as bound:
            bound.listen()
            client = httpx.Client(base_url=url_of(bound), timeout=60, trust_env=False)
            thread = threading.Thread(target=server.run, args=([bound],))
            thread.start()
            try:
                with client:
                    client.get("/health").raise_for_status()
                    yield client
            finally:
                server.should_exit = True
                thread.join()

    return run


@pytest.fixture
def serve(running):
    """Starts a server that runs until the test ends."""
    with ExitStack() as stack:
        yield lambda *paths, **settings: stack.enter_context(running(*paths, **settings))


@pytest.fixture
def ferry(tmp_path):
    path = tmp_path / "ferry.txt"
    path.write_text("The ferry is moored at Pelham Quay, and it sails at 7.30 each morning.")
    return path
