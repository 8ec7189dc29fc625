"""Bytes to text."""

import chardet

from quoth.errors import DocumentError


def decode(data: bytes, source: str) -> str:
    """The text of a file in any common encoding, less a byte-order mark, line ends unchanged."""
    encoding = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        exclude_encodings=["utf-7", "hz"],  # Ordinary ASCII can spell their escapes by chance.
    )["encoding"]
    if encoding is None:
        raise DocumentError(f"{source} is a binary file, not text.")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise DocumentError(
            f"{source} is truncated or damaged: byte {error.start} is not valid {encoding}."
        ) from error
