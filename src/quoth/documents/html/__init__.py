"""HTML, parsed as a browser does."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from quoth.documents import limits
from quoth.documents.builder import Builder
from quoth.documents.decoding import decode
from quoth.documents.html.flow import Flow
from quoth.records import Document, Kind

_DECLARES_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?(?!utf-?8)\w", re.IGNORECASE)
# Browsers read these names as wider encodings, and pages rely on it; selectolax does not.
_WIDER = {
    b"cp1252": rb"iso-?8859-1|latin-?1|(?:us-)?ascii",
    b"gb18030": rb"gb_?2312|gbk",
    b"cp932": rb"shift[_-]jis|(?:x-)?sjis",
    b"cp949": rb"euc-kr",
}
# XHTML may close these in their opening tag. In HTML, the rest of the page would be inside them.
_CLOSED_AT_ONCE = re.compile(rb"<(script|style|title|textarea|iframe|nav|select)\b[^<>]*+(?<=/)>")
_TAG = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<(/?)([a-z][\w:-]*+)[^<>]*+", re.I | re.S)
_SELF_ENDING = frozenset({"p", "li", "dt", "dd", "td", "th", "tr", "option"})
_NEVER_NESTED = _SELF_ENDING | {
    "a",
    "br",
    "hr",
    "img",
    "input",
    "meta",
    "link",
    "area",
    "col",
    "wbr",
}
_FORMATTING = frozenset({"font", "b", "i", "u", "em", "strong", "small", "span"})


def parse_html(data: bytes, source: str) -> Document:
    """The text that a web page shows, less its navigation."""
    if b"xmlns" in data[:1024]:
        data = _CLOSED_AT_ONCE.sub(rb"<\1></\1>", data)
    # Pages keep saying "UTF-8" after an editor has saved them otherwise, so only other names count.
    head = data[:1024]
    for wider, names in _WIDER.items():
        head = re.sub(rb"(?i)(charset\s*=\s*[\"']?)(?:%b)\b" % names, rb"\1" + wider, head)
    markup = head + data[1024:] if _DECLARES_CHARSET.search(head) else decode(data, source)
    _check_nesting(markup if isinstance(markup, str) else markup.decode("latin-1"), source)
    tree = LexborHTMLParser(markup, encoding=True, options=LexborDocumentOptions.WO_EVENTS)
    builder = Builder()
    if tree.body:
        Flow(builder).write(tree.body)
    declared = tree.css_first("head > title")
    title = " ".join(declared.text().split()) if declared else ""
    return builder.document(source, title or builder.first(Kind.HEADING))


def _check_nesting(markup: str, source: str) -> None:
    """Refuse deep nesting before it is parsed: the standard's algorithm is quadratic in depth."""
    stack: list[str] = []
    counts: Counter[str] = Counter()
    for tag in _TAG.finditer(markup):
        name = (tag[3] or "a").lower()
        if name in _SELF_ENDING:
            while stack and stack[-1] in _FORMATTING:
                counts[stack.pop()] -= 1
        elif tag[2]:
            open_before = counts[name]
            while open_before and counts[name] == open_before:
                counts[stack.pop()] -= 1
        elif name not in _NEVER_NESTED and (name == "div" or not tag[0].endswith("/")):
            stack.append(name)
            counts[name] += 1
            limits.check_nesting(len(stack), limits.HTML_NESTING, source)
