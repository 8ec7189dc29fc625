"""The parts of a web page that are not its text."""

import re

from selectolax.lexbor import LexborNode

_UNSEEN_TAGS = frozenset(
    {"script", "style", "template", "noscript", "iframe", "svg", "select", "nav", "title", "rp"}
    | {"del", "s", "strike"}  # struck out
)
_ROLES = frozenset({"navigation", "search", "menu", "menubar"})
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE
)
# The names that Sphinx, DocBook, Texinfo and MediaWiki use.
_NAVIGATION = re.compile(
    r"(?<![\w-])(?:nav(?:header|footer|-panel)|sphinxsidebar|headerlink|copiable-anchor"
    r"|mw-editsection|skip-link)(?![\w-])"
)
_MAYBE_NAVIGATION = re.compile(r"nav|menu|breadcrumb|sidebar|header|footer|related|pagination")
_MAYBE_CONTENTS = re.compile(r"toc(?:tree)?\b|contents|list-of-|index")


def is_unread(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
    """Whether an element is hidden or struck out, or is navigation."""
    if tag in _UNSEEN_TAGS or attributes.get("role") in _ROLES:
        return True
    if attributes.get("hidden", "until-found") != "until-found":
        return True
    if _UNSEEN_STYLE.search(attributes.get("style") or ""):
        return True
    names = _names(attributes)
    if _NAVIGATION.search(names):
        return True
    if tag == "div" and names.strip() == "header":  # Texinfo's "Next: ..., Up: ..."
        return node.css_first("a[accesskey]") is not None
    is_suspect = tag in ("div", "ul", "ol", "header", "footer", "aside")
    return is_suspect and bool(_MAYBE_NAVIGATION.search(f"{tag} {names}")) and _is_links(node)


def is_contents(node: LexborNode, tag: str, attributes: dict[str, str | None]) -> bool:
    """Whether an element is a table of contents or an index."""
    if tag in ("ul", "ol"):
        link = node.css_first("a[href]") if (parent := node.parent) and parent.tag != "li" else None
        if link and (link.attributes["href"] or "").startswith("#"):
            return len(node.css("a[href^='#']")) >= 3 and _is_links(node)
    is_suspect = tag in ("div", "ul", "ol", "dl", "table")
    return is_suspect and bool(_MAYBE_CONTENTS.search(_names(attributes))) and _is_links(node)


def _names(attributes: dict[str, str | None]) -> str:
    return f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()


def _is_links(node: LexborNode) -> bool:
    """Whether nearly all of an element's words are links. A name alone proves nothing."""
    links = node.css("a[href]")
    linked = sum(sum(map(len, link.text().split())) for link in links)
    return len(links) > 1 and linked >= 0.8 * sum(map(len, node.text().split()))
