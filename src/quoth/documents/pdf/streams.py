"""How far a PDF's streams decompress, measured before PDFium, which has no limit, reads them."""

import base64
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from quoth.documents import limits

_STREAM = re.compile(rb">>\s{0,10}stream\r?\n?")
_NEVER_READ = re.compile(rb"/(?:Subtype\s*/Image|Type\s*/EmbeddedFile)\b")
_LONGEST_DICTIONARY, _MOST_FILTERS = 2000, 4
_STEP = 1 << 12
"""Deflate expands at most 1,032 times, so one step gives at most 4 MB."""


def _inflated(data: bytes, subject: str) -> bytes:
    """What `data` holds, as far as it is deflated and whole."""
    inflater, pieces, size = zlib.decompressobj(), [], 0
    with suppress(zlib.error):
        for start in range(0, len(data), _STEP):
            pieces.append(inflater.decompress(data[start : start + _STEP]))
            size += len(pieces[-1])
            limits.check_size(size, limits.TEXT_BYTES, subject)
            if inflater.eof:
                break
    return b"".join(pieces)


def _streams(data: bytes) -> Iterator[bytes]:
    """The streams that are decompressed in reading text: all but pictures and attachments."""
    end = 0
    while found := _STREAM.search(data, end):
        if (stop := data.find(b"endstream", found.end())) < 0:
            stop = len(data)
        before = data[max(found.start() - _LONGEST_DICTIONARY, end) : found.start()]
        dictionary, stream, end = before.rpartition(b"obj")[2], data[found.end() : stop], stop
        if _NEVER_READ.search(dictionary):
            continue
        if b"/ASCII85Decode" in dictionary and len(stream) > limits.TEXT_BYTES // 1032:
            with suppress(ValueError):  # slow, so only for a stream that could pass the limit
                stream = base64.a85decode(stream.strip(), adobe=True)
        yield stream


def check_streams(data: bytes, source: str) -> None:
    """Refuse a PDF whose pages or fonts decompress beyond the limits."""
    total = 0
    for stream in _streams(data):
        for _ in range(_MOST_FILTERS):  # a stream may be deflated more than once
            stream = _inflated(stream, f"A page or font of {source}, once decompressed,")
            total += len(stream)
        limits.check_size(total, limits.PDF_STREAMS_BYTES, f"{source}, once decompressed,")
