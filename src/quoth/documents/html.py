"""HTML."""

from selectolax.lexbor import LexborHTMLParser

from quoth.documents.plain import parse_text
from quoth.records import Document


def parse_html(data: bytes, source: str) -> Document:
    """The text of a web page."""
    tree = LexborHTMLParser(data, encoding=True)
    tree.strip_tags(["script", "style", "nav"])
    return parse_text(tree.text(), source)
