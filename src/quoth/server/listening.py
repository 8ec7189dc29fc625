"""The server's socket, and uvicorn on it."""

import os
import re
import socket

import uvicorn
from starlette.types import ASGIApp

from quoth.errors import InputError
from quoth.server.guard import is_loopback


def check_address(host: str, port: int, token: str | None) -> None:
    """Refuse an address that other machines could reach, unless there is a token."""
    if token is None and not is_loopback(host):
        raise InputError(
            f"Serving on '{host}' would let other machines read the documents, so it needs a "
            "token. Set QUOTH_TOKEN to a long random secret, or give --token."
        )
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise InputError("The token goes in a header, so it must be ASCII with no spaces.")
    if not 0 <= port <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")


def bind(host: str, port: int) -> socket.socket:
    """Take the address. Connections to it are refused until a server runs on the socket."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # asyncio turns Nagle's delay off only for a socket that names its protocol.
        bound = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        bound.bind((host, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another with --host or --port."
        ) from error
    return bound


def url_of(bound: socket.socket) -> str:
    """Where the page is."""
    host, port = bound.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """A server that logs no request, and finishes the requests in flight when it is stopped."""
    return uvicorn.Server(
        uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
    )
