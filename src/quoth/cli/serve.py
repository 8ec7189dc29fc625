"""`quoth serve`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from quoth.cli.options import DEFAULTS, Reading, open_reader
from quoth.datasets.labels import DEFAULT_FILE, LabelFile
from quoth.search.library import Library
from quoth.search.loading import load
from quoth.server.app import create_app
from quoth.server.limits import Limits
from quoth.server.listening import bind, check_address, make_server, url_of


def _served(paths: tuple[Path, ...], labels: LabelFile) -> Library:
    # The labels hold other documents' text, and the very questions that people ask.
    entries = load(paths).entries if paths else []
    return Library(entry for entry in entries if Path(entry.source).resolve() != labels.path)


def run(
    *paths: Path,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: Annotated[str | None, Parameter(env_var="QUOTH_TOKEN")] = None,
    labels: Path = DEFAULT_FILE,
    reading: Reading = DEFAULTS,
) -> None:
    """Serve the HTTP API, and a web page in which to ask and to label answers.

    Example: `quoth serve examples/ --port 8000`

    Args:
        paths: Files and folders to serve. The page also takes uploads.
        host: The address to listen on. Any but loopback needs a token.
        port: The port to listen on; 0 takes a free one.
        token: A secret that every client must send.
        labels: The file that keeps the labels made in the page.
    """
    token = token or None
    check_address(host, port, token)
    label_file = LabelFile(labels)
    with bind(host, port) as bound:
        library = _served(paths, label_file)
        app = create_app(open_reader(reading), library, label_file, token, Limits())
        bound.listen()
        count = f"{len(library):,} document{'' if len(library) == 1 else 's'}"
        print(f"Serving {count} at {url_of(bound)} (Ctrl+C stops it).", file=sys.stderr, flush=True)
        make_server(app).run([bound])
