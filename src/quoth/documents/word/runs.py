"""The characters that a Word paragraph shows: its runs, symbols and equations."""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from quoth.documents.superscripts import RAISED, script, scripted
from quoth.documents.word.styles import Styles, value

# Deleted text, settings, and the second copy that Word keeps of a text box for old readers.
UNSEEN = frozenset({"del", "moveFrom", "pPr", "rPr", "Fallback"})
OFF = (None, "0", "false", "off")
_HIDING = {"vanish", "strike", "dstrike"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FONTS = {
    "symbol": str.maketrans(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-¢£¥¬®²³´·¸¹º»ÒÓÔÖâãäå",
        "αβχδεφγηιϕκλµνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−′≤∞←→″≥×•÷≠≡≈®©™√®©™∑",
    ),
    "wingdings": str.maketrans("oq¨§àèûüýþ", "☐☐☐▪→→✗✓☒☑"),
}
_PRIVATE = {0xF000 + code: code for code in range(32, 256)}
"""Where Word keeps the characters of those fonts."""
_CODE = re.compile("(?!D[89A-F]..)[0-9A-F]{2,4}", re.IGNORECASE)  # no surrogates
_TERM = re.compile(r"[−-]?[\w.]*|\([^()]*\)")


class RunReader:
    """Reads paragraphs. `set_aside` takes the elements whose text belongs elsewhere."""

    def __init__(self, styles: Styles, set_aside: Callable[[Element], bool]) -> None:
        self._styles, self._set_aside = styles, set_aside

    def text(self, parent: Element) -> str:
        """The words under a paragraph, or under a part of an equation."""
        pieces = [""]
        for text, place in self._pieces(parent, {}):
            if place in ("superscript", "subscript"):
                text = scripted(pieces[-1], text, raised=place == "superscript")
            elif place == "apart" and pieces[-1][-1:].isdigit():  # as in 1 1/2
                text = f" {text}"
            if text:
                pieces.append(text)
        return "".join(pieces)

    def _pieces(self, parent: Element, look: dict[str, Element]) -> Iterator[tuple[str, str]]:
        place = look["vertAlign"].get("val", "") if "vertAlign" in look else ""
        for element in parent:
            tag = element.tag
            if tag == "t":
                font = look["rFonts"].get("ascii", "") if "rFonts" in look else ""
                yield _in_font(element.text or "", font), place
            elif tag == "sym":
                yield _symbol(element), place
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag], ""
            elif tag == "r":
                own = self._styles.look(element)
                if all(own[name].get("val", "true") in OFF for name in _HIDING & own.keys()):
                    yield from self._pieces(element, own)
            elif tag in ("f", "d", "rad", "sup", "sub"):
                yield self._formula(element), "apart" if tag == "f" else ""
            elif tag == "naryPr":
                yield value(element, "chr") or "∫", ""
            elif tag not in UNSEEN and not self._set_aside(element):
                yield from self._pieces(element, look)

    def _formula(self, element: Element) -> str:
        """A fraction, bracket, root or script of an equation, on one line."""
        tag = element.tag
        if tag in ("sup", "sub"):
            return script(_term(self.text(element)), raised=tag == "sup")
        parts = [self.text(part) for part in element if not part.tag.endswith("Pr")]
        if tag == "f":
            return "/".join(map(_term, parts))
        if tag == "rad":
            return "".join(parts[:-1]).translate(RAISED) + "√" + _term("".join(parts[-1:]))
        marks = [value(element, f"dPr/{end}Chr") for end in ("beg", "end")]
        opening, closing = (
            usual if own is None else own for own, usual in zip(marks, "()", strict=True)
        )
        return opening + ", ".join(parts) + closing


def _term(text: str) -> str:
    return text if _TERM.fullmatch(text) else f"({text})"


def _in_font(text: str, font: str) -> str:
    table = _FONTS.get(font.lower())
    return text.translate(_PRIVATE).translate(table) if table else text


def _symbol(element: Element) -> str:
    """What Insert > Symbol put in. One that is not known shows as unknown, and is not dropped."""
    code, font = element.get("char", ""), element.get("font", "").lower()
    character = chr(int(code, 16)) if _CODE.fullmatch(code) else "\ufffd"
    shown = _in_font(character, font)
    is_picture = font != "symbol" and shown == character.translate(_PRIVATE) != character
    return "\ufffd" if is_picture or ord(shown) in _PRIVATE else shown
