"""The characters that a Word paragraph shows: its runs, symbols and equations."""

import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from quoth.documents.superscripts import scripted
from quoth.documents.word.styles import value

# Deleted text, settings, and the second copy that Word keeps of a text box for old readers.
UNSEEN = frozenset({"del", "moveFrom", "pPr", "rPr", "Fallback"})
OFF = (None, "0", "false", "off")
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
_TERM = re.compile(r"[\w.]*|\(.*\)")


def run_text(paragraph: Element, set_aside: Callable[[Element], bool]) -> str:
    """A paragraph's words. `set_aside` takes the elements whose text belongs elsewhere."""
    pieces = [""]
    for text, height in _pieces(paragraph, set_aside, None):
        if height in ("superscript", "subscript"):
            text = scripted(pieces[-1], text, raised=height == "superscript")
        elif height == "apart" and pieces[-1][-1:].isdigit():  # as in 1 1/2
            text = f" {text}"
        if text:
            pieces.append(text)
    return "".join(pieces)


def _pieces(
    parent: Element, set_aside: Callable[[Element], bool], settings: Element | None
) -> Iterator[tuple[str, str | None]]:
    height = value(settings, "vertAlign")
    for element in parent:
        tag = element.tag
        if tag == "t":
            fonts = None if settings is None else settings.find("rFonts")
            yield _in_font(element.text or "", "" if fonts is None else fonts.get("ascii")), height
        elif tag == "sym":
            yield _symbol(element), height
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag], None
        elif tag == "r":
            own = next(reversed(element.findall("rPr")), None)  # an equation's runs have two
            if all(value(own, name) in OFF for name in ("vanish", "strike", "dstrike")):
                yield from _pieces(element, set_aside, own)
        elif tag in ("f", "d", "rad", "sup", "sub"):
            yield from _formula(element, set_aside)
        elif tag not in UNSEEN and not set_aside(element):
            yield from _pieces(element, set_aside, settings)


def _in_font(text: str, font: str | None) -> str:
    table = _FONTS.get((font or "").lower())
    return text.translate(_PRIVATE).translate(table) if table else text


def _symbol(element: Element) -> str:
    """What Insert > Symbol put in. One that is not known shows as unknown, and is not dropped."""
    code, font = element.get("char", ""), element.get("font", "").lower()
    character = chr(int(code, 16)) if _CODE.fullmatch(code) else "\ufffd"
    shown = _in_font(character, font)
    is_picture = font != "symbol" and shown == character.translate(_PRIVATE) != character
    return "\ufffd" if is_picture or ord(shown) in _PRIVATE else shown


def _formula(
    element: Element, set_aside: Callable[[Element], bool]
) -> Iterator[tuple[str, str | None]]:
    """A fraction, bracket, root or script of an equation, on one line."""
    tag = element.tag
    if tag in ("sup", "sub"):
        yield run_text(element, set_aside), "superscript" if tag == "sup" else "subscript"
        return
    parts = [run_text(part, set_aside) for part in element if not part.tag.endswith("Pr")]
    terms = [part if _TERM.fullmatch(part) else f"({part})" for part in parts]
    if tag == "d":
        opening, closing = value(element, "dPr/begChr"), value(element, "dPr/endChr")
        yield ("(" if opening is None else opening) + ", ".join(parts), None
        yield ")" if closing is None else closing, None
    else:
        yield ("/" if tag == "f" else "√").join(terms), "apart"
