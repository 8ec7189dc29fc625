"""DOCX, read from its XML: tracked changes, numbering and notes are beyond python-docx."""

import io
import re
import zipfile
import zlib
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from quoth.documents import limits
from quoth.documents.builder import Builder
from quoth.documents.word.body import BodyWriter
from quoth.documents.word.styles import Numbering, Styles
from quoth.errors import DocumentError
from quoth.records import Document, Kind

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    LookupError,
    OSError,
    NotImplementedError,
)


def parse_docx(data: bytes, source: str) -> Document:
    """The text of a Word file as it stands with its tracked changes accepted, then its notes."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, source)
    except DocumentError:
        raise
    except (*_DAMAGE, ValueError) as error:
        raise DocumentError(
            f"{source} is a truncated or damaged DOCX or ZIP file. Download or save it again."
        ) from error


def _read(archive: zipfile.ZipFile, source: str) -> Document:
    main = next(filter(_MAIN_PART.fullmatch, archive.namelist()), None)
    if main is None:
        raise DocumentError(
            f"{source} is in an unsupported format: a ZIP archive or an Office file, but not DOCX. "
            "Unpack it, or save it as DOCX, PDF or text."
        )
    body, styles, numbering, footnotes, endnotes, properties = (
        _part(archive, name, source)
        for name in (
            main,
            *(f"word/{part}.xml" for part in ("styles", "numbering", "footnotes", "endnotes")),
            "docProps/core.xml",
        )
    )
    builder = Builder()
    writer = BodyWriter(builder, Styles(styles), Numbering(numbering), [*footnotes, *endnotes])
    writer.write(body)
    if not builder.blocks and any(name.startswith("word/media/") for name in archive.namelist()):
        raise DocumentError(f"{source} has no text: it is image-only. Run it through OCR first.")
    declared = (properties.findtext("title") or "").strip()
    declared = "" if declared == "Word Document" else declared
    return builder.document(source, writer.title or declared or builder.first(Kind.HEADING))


def _part(archive: zipfile.ZipFile, name: str, source: str) -> Element:
    """A part's XML without its namespaces, which differ in Word's "strict" format."""
    if name not in archive.namelist():
        return Element("missing")
    entry = archive.getinfo(name)
    if entry.flag_bits & 1:
        raise DocumentError(f"{source} is encrypted. Save a copy without the password.")
    # zipfile stops at the declared size, so a false one gains nothing.
    limits.check_size(
        entry.file_size, limits.TEXT_BYTES, f"The text of {source}, once decompressed,"
    )
    depth = 0
    with archive.open(entry) as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            depth += 1 if event == "start" else -1
            limits.check_nesting(depth, limits.XML_NESTING, source)
            if event == "end":
                element.tag = element.tag.rpartition("}")[2]
                if element.attrib:
                    element.attrib = {k.rpartition("}")[2]: v for k, v in element.attrib.items()}
    root: Element = element
    return root
