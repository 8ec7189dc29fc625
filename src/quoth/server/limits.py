"""What one server takes on. Past a limit, a request is refused whole."""

from dataclasses import dataclass

from quoth.documents.limits import MEGABYTE


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Sizes are in bytes."""

    json_body: int = 10 * MEGABYTE
    upload: int = 100 * MEGABYTE
    requests: int = 100
    """Requests with a body that are being received, waiting or running."""
    bodies: int = 300 * MEGABYTE
    """The bodies of all those requests."""
    body_seconds: float = 300
    """To send one body, so that stalled clients do not keep their places in the queue."""
    kept_uploads: int = 500 * MEGABYTE
    """The memory of parsed uploads. The least recently used go first."""
