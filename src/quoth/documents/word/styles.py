"""Styles, and the numbers that Word works out and does not store."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from quoth.documents.numerals import spell

_FORMATS = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
}


def value(element: Element | None, path: str) -> str | None:
    """The `val` of the element at `path`, which is where Word keeps nearly every setting."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "true")


def whole_number(text: str | None, default: int) -> int:
    """A setting as a number."""
    return int(text) if text and text.isdecimal() and len(text) < 9 else default


class Styles:
    """Looks a paragraph's settings up through the styles that it inherits from."""

    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.findall("style")}

    def name(self, paragraph: Element) -> str:
        """The style's name in lower case. Built-in names are English in every language."""
        identifier = value(paragraph, "pPr/pStyle")
        return (value(self._styles.get(identifier), "name") or identifier or "").lower()

    def setting(self, paragraph: Element, path: str) -> str | None:
        """The paragraph's own setting, or else its nearest style's."""
        lineage = chain([paragraph], self._lineage(value(paragraph, "pPr/pStyle")))
        return next(filter(None, (value(e, path) for e in lineage)), None)

    def look(self, run: Element) -> dict[str, Element]:
        """A run's settings by name: its own, and those of its character style."""
        own = {setting.tag: setting for part in run if part.tag == "rPr" for setting in part}
        if "rStyle" in own:
            for style in self._lineage(own["rStyle"].get("val")):
                own = {setting.tag: setting for setting in style.iterfind("rPr/*")} | own
        return own

    def _lineage(self, identifier: str | None) -> Iterator[Element]:
        for _ in range(10):  # Styles can be based on each other in a loop.
            if identifier is None or (style := self._styles.get(identifier)) is None:
                return
            yield style
            identifier = value(style, "basedOn")


class Numbering:
    """Counts numbered paragraphs, so that a clause has the number that its reader sees."""

    def __init__(self, root: Element) -> None:
        self._schemes = {
            scheme.get("abstractNumId"): {
                whole_number(level.get("ilvl"), 0): level for level in scheme.findall("lvl")
            }
            for scheme in root.findall("abstractNum")
        }
        self._lists = {element.get("numId"): element for element in root.findall("num")}
        self._counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[str] = set()

    def label(self, list_id: str, depth: int) -> str:
        """The marker of the list's next item at this depth, such as "•", "3.1" or "(b)"."""
        instance = self._lists.get(list_id)
        scheme = value(instance, "abstractNumId")
        levels, counts = self._schemes.get(scheme, {}), self._counts[scheme]
        if instance is None or depth not in levels or value(levels[depth], "numFmt") == "bullet":
            return "•"
        if list_id not in self._started:
            self._started.add(list_id)
            for override in instance.findall("lvlOverride"):
                if start := value(override, "startOverride"):
                    counts[whole_number(override.get("ilvl"), 0)] = whole_number(start, 1) - 1

        def first(at: int) -> int:
            return whole_number(value(levels.get(at), "start"), 1)

        def number(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = value(levels.get(at), "numFmt") if value(levels[depth], "isLgl") is None else ""
            return spell(counts.get(at, first(at)), _FORMATS.get(style or "", "1"))

        counts[depth] = counts.get(depth, first(depth) - 1) + 1
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)
        return re.sub(r"%(\d)", number, (value(levels[depth], "lvlText") or "")[:100])
