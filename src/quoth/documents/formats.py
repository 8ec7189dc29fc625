"""Tell a file's format, and hand it to that format's parser."""

import re
import stat
from pathlib import Path, PurePath

from quoth.documents import limits
from quoth.documents.plain import parse_text
from quoth.documents.unpacking import gunzipped, read_within
from quoth.errors import DocumentError
from quoth.records import Document

_MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mdx"}
_HTML = {".html", ".htm", ".xhtml"}
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_MARKDOWN_SIGN = re.compile(r"^(?:#{2,6} \w|```)|\A# \w[^\n]*+\n\s*+[^#]", re.MULTILINE)
_WEB_ARCHIVE = "a web archive (MHTML), an unsupported format. Save the page as HTML or PDF"
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an encrypted or old-format Office file. "
    "Save it as DOCX or PDF, without a password",
    b"{\\rtf": "in RTF, an unsupported format. Save it as DOCX or PDF",
    b"From: <Saved by ": _WEB_ARCHIVE,
    b"%!PS": "in PostScript, an unsupported format. Convert it to PDF",
}


def read_file(path: Path) -> Document:
    """The document in a file, or in a pipe such as the shell's `<(command)`."""
    source = str(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise DocumentError(f"{source} is a folder, not a file.")
        # Opening a named pipe that nothing writes to would wait for ever.
        is_shell_pipe = stat.S_ISFIFO(status.st_mode) and source.startswith(("/dev/", "/proc/"))
        if not stat.S_ISREG(status.st_mode) and not is_shell_pipe:
            raise DocumentError(
                f"{source} is a pipe, socket or device, not a file. "
                "To read from it, send it to standard input."
            )
        limits.check_size(status.st_size, limits.FILE_BYTES, source)
        with path.open("rb") as file:
            data = read_within(file, limits.FILE_BYTES, source)
    except FileNotFoundError:
        raise DocumentError(f"{source} does not exist: no such file or folder.") from None
    except OSError as error:
        raise DocumentError(f"{source} cannot be read: {error.strerror}.") from error
    return parse_bytes(data, source)


def parse_bytes(data: bytes, source: str) -> Document:
    """The document in a file's bytes. The content decides the format, and then the name."""
    limits.check_size(len(data), limits.FILE_BYTES, source)
    suffix = PurePath(source.lower().removesuffix(".gz")).suffix
    suffix = suffix if suffix[1:2].isalpha() else ""  # as in LGPL-2.1
    data = gunzipped(data, limits.FILE_BYTES, source)
    if not data:
        return Document(source, "", ())
    # Each parser is imported when needed: their libraries would slow every question down.
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from quoth.documents.pdf import parse_pdf

        return parse_pdf(data, source)
    if data.startswith(b"PK\x03\x04"):
        from quoth.documents.word import parse_docx

        return parse_docx(data, source)
    for signature, cause in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise DocumentError(f"{source} is {cause}.")
    if suffix in (".mht", ".mhtml"):
        raise DocumentError(f"{source} is {_WEB_ARCHIVE}.")
    if suffix in (".pdf", ".docx"):
        raise DocumentError(
            f"{source} is damaged, or is not a {suffix[1:].upper()} file despite its name."
        )
    return _parse_textual(data, source, suffix)


def _parse_textual(data: bytes, source: str, suffix: str) -> Document:
    from quoth.documents.decoding import decode

    limits.check_size(len(data), limits.TEXT_BYTES, f"The text of {source}")
    if suffix == ".eml":
        from quoth.documents.mail import parse_mail

        return parse_mail(data, source)
    # Enough to see ASCII markup in any encoding: UTF-16 and UTF-32 only add NULs and a mark.
    start = data[:4096].decode("ascii", "ignore").replace("\0", "")
    if suffix in _HTML or (suffix not in {".txt", *_MARKDOWN} and _HTML_START.match(start)):
        from quoth.documents.html import parse_html

        return parse_html(data, source)
    text = decode(data, source)
    if suffix in _MARKDOWN or (not suffix and _MARKDOWN_SIGN.search(text)):
        from quoth.documents.markdown import parse_markdown

        return parse_markdown(text, source)
    return parse_text(text, source)
