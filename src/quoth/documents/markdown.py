"""Markdown: CommonMark with tables, and a YAML header."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from quoth.documents.textlines import Line, block_of, split_lines, split_run_in
from quoth.records import Block, Document, Kind

_KEY = re.compile(r"[\w-]+:")
_ANCHOR_LINK = re.compile(r"(?:[-*+]|\d+[.)])\s+\[[^\]]*+\]\(#[^)]*+\)")
_NOT_TEXT = re.compile(r"(?><!--.*?-->|<(script|style)\b.*?</\1>)", re.IGNORECASE | re.DOTALL)
_LAYOUT_TAG = re.compile(r"<(?:table|tr|li|dt|p|div|h[1-6]|summary)[\s>]", re.IGNORECASE)
_LEAVES = ("heading_open", "paragraph_open", "tr_open", "fence", "code_block", "html_block", "hr")
_HASHES = re.compile(r"[^#]*#+\s*")
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()]*+\)")


def parse_markdown(text: str, source: str) -> Document:
    """The structure of Markdown, which is kept unchanged."""
    lines = split_lines(text)
    skipped = _front_matter(lines)
    header = [line for line in lines[:skipped][1:-1] if line.text]
    blocks = [block_of([line], Kind.PARAGRAPH) for line in header]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
    body = "\n" * (skipped - 1) + text[lines[skipped - 1].end :] if skipped else text
    tokens = parser.parse(body.replace("\u00a0", " "))  # Macs slip one in after a typed "#".

    done, level = skipped, 0
    for first, last, found in _leaves(tokens, lines):
        # Link definitions, and whatever is nested too deeply, give no token.
        blocks += _unclaimed(lines[done:first])
        done = last
        for block in found:
            level = block.level or level
            *titles, rest = split_run_in(text, block)
            blocks += [*(title._replace(level=level + 1) for title in titles), rest]
    blocks += _unclaimed(lines[done:])

    declared = (line.text[6:] for line in header if line.text.lower().startswith("title:"))
    headings = (text[b.start : b.end] for b in blocks if b.kind is Kind.HEADING)
    title = next(declared, None) or _LINK.sub(r"\1", next(headings, ""))
    return Document(source, text, tuple(blocks), " ".join(title.split()).strip("\"'*`") or None)


def _front_matter(lines: list[Line]) -> int:
    """How many lines the YAML header takes, with its fences."""
    if len(lines) < 3 or lines[0].text != "---" or not _KEY.match(lines[1].text):
        return 0
    return next((at + 1 for at, line in enumerate(lines) if at and line.text in ("---", "...")), 0)


def _leaves(tokens: list[Token], lines: list[Line]) -> Iterator[tuple[int, int, list[Block]]]:
    """The range of lines of each token that holds text, and its block, if it has any words."""
    for at, token in enumerate(tokens):
        if token.map is None or token.type not in _LEAVES:
            continue
        first, last = token.map
        parent = tokens[at - 1].type
        kind, level = Kind.PARAGRAPH, 0
        own = lines[first:last]
        if token.type == "heading_open":
            kind, level = Kind.HEADING, int(token.tag[1])
            own = [_without_hashes(own[0])] if token.markup[0] == "#" else own[:-1]
        elif token.type == "paragraph_open" and parent == "list_item_open":
            is_link = len(own) == 1 and _ANCHOR_LINK.fullmatch(own[0].text)
            kind = Kind.CONTENTS if is_link else Kind.LIST_ITEM
        elif token.type == "tr_open":
            kind = Kind.TABLE_HEADER if parent == "thead_open" else Kind.TABLE_ROW
        elif token.type == "fence":
            # A fence that is never closed has no last line to drop.
            count = token.content.count("\n") + bool(token.content.rpartition("\n")[2])
            kind, own = Kind.CODE, own[1 : 1 + count]
        elif token.type == "code_block":
            kind = Kind.CODE
        elif token.type == "hr" or (
            token.type == "html_block" and _NOT_TEXT.fullmatch(token.content.strip())
        ):
            own = []
        elif token.type == "html_block" and _LAYOUT_TAG.search(token.content):
            yield first, last, _markup(own)
            continue
        own = [line for line in own if line.text]
        yield first, last, [block_of(own, kind, level)] if own else []


def _markup(lines: list[Line]) -> list[Block]:
    """A block for each row, item or paragraph of some HTML."""
    parts: list[list[Line]] = []
    for line in (line for line in lines if line.text):
        if not parts or _LAYOUT_TAG.match(line.text):
            parts.append([])
        parts[-1].append(line)
    return [block_of(part, Kind.MARKUP) for part in parts]


def _without_hashes(line: Line) -> Line:
    opening = _HASHES.match(line.text)
    skip = opening.end() if opening else 0
    title = line.text[skip:]
    bare = title.rstrip("#")
    title = bare.rstrip() if not bare or bare[-1].isspace() else title
    return Line(title, line.start + skip, line.start + skip + len(title), 0)


def _unclaimed(lines: list[Line]) -> list[Block]:
    return [block_of([line], Kind.PARAGRAPH) for line in lines if any(map(str.isalnum, line.text))]
