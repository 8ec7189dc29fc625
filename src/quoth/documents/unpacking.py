"""A file's bytes, read and decompressed no further than a limit."""

import gzip
import io
import zlib

from quoth.documents.limits import MEGABYTE, check_size
from quoth.errors import DocumentError


def read_within(file: io.BufferedIOBase, limit: int, source: str) -> bytes:
    """All of a stream. A pipe has no size to check first, and one large read would reserve it."""
    data = io.BytesIO()
    while chunk := file.read(MEGABYTE):
        data.write(chunk)
        check_size(data.tell(), limit, source)
    return data.getvalue()


def gunzipped(data: bytes, limit: int, source: str) -> bytes:
    """`data`, decompressed if it is gzipped."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as file:
            # Seeking decompresses without keeping, so refusing a huge file takes no memory.
            check_size(file.seek(limit + 1), limit, f"{source}, once decompressed,")
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise DocumentError(
            f"{source} is a truncated or damaged gzip file. Copy it again."
        ) from error
