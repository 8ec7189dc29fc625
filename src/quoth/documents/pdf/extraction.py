"""Everything that is asked of PDFium: each page's lines, with their place and font."""

import ctypes
import math
import re
import threading
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache

import pypdfium2
import pypdfium2.raw as pdfium

from quoth.documents import limits
from quoth.documents.cues import BULLET, ENUMERATOR, LEADER
from quoth.documents.grid import Cell
from quoth.documents.pdf.lines import Line
from quoth.documents.superscripts import RAISED
from quoth.errors import DocumentError

_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.
# PDFium gives U+FFFE or U+0002, and no line end, for a hyphen that ends a line.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*+[\ufffe\x02]?")
_SPACES = re.compile(r" +")
_DIGITS = re.compile(r"(?=[0-9][0-9−–-])([0-9]++)(?:[−–-][0-9]++)?")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BOLD = re.compile(rb"(?i:bold|black|demi|heavy|semib)|-Medi|CM(?:SS)?BX?\d|SF[BS]X|\.B$|T[BZ]I?$")
_FIXED = re.compile(
    rb"(?i:mono(?!type)|courier|consol|menlo|typewriter|code)|NimbusMon|(?:CM|SF)\w*TT|txtt"
)
_CHARACTERS = (
    dict.fromkeys([*range(32), 0xFFFF], " ")
    | {0xFFFE: "-", 0x02: "-"}
    | dict(zip(range(0xFB00, 0xFB05), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
    | dict.fromkeys([0xF0B7, 0xF0A7, 0xF0D8, 0x7F], "•")  # bullets of the Symbol fonts
)
_CELL_GAP = 0.95
"""In font sizes. Justified text seldom stretches a space so far."""
_SPACE = 0.17
"""In font sizes. More than kerning, and less than a space between words."""
_SPARSE = 0.47
"""In font sizes. A line that takes less room for each character has no gaps worth looking for."""


@dataclass(frozen=True, slots=True)
class Extract:
    """A PDF's content, in the order in which it is drawn."""

    pages: list[list[Line]]
    labels: tuple[str, ...]
    title: str
    scans: frozenset[int]
    """The pages, counted from 1, that show something but hold no text."""


def extract(data: bytes, source: str) -> Extract:
    """Read every page."""
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            return _read(pdf, source)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise DocumentError(
                f"{source} is encrypted. Save a copy without the password, and use that."
            ) from error
        raise DocumentError(
            f"{source} is a truncated or damaged PDF. Download or export it again."
        ) from error


def _read(pdf: pypdfium2.PdfDocument, source: str) -> Extract:
    if len(pdf) > limits.PAGES:
        raise DocumentError(
            f"{source} has {len(pdf):,} pages, over the limit of {limits.PAGES:,}. "
            "Split it into smaller files."
        )
    try:
        labels = tuple(pdf.get_page_label(number) for number in range(len(pdf)))
        title, producer = (pdf.get_metadata_value(key) for key in ("Title", "Producer"))
    except UnicodeDecodeError:  # Broken metadata is no reason to lose the text.
        labels, title, producer = (), "", ""
    pages, scans, size = [], [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as textpage:
            size += textpage.count_chars()
            limits.check_size(size, limits.TEXT_BYTES, f"The text of {source}")
            pages.append(_PageReader(textpage, number, "Ghostscript" in producer).lines())
            if _is_scan(page, pages[-1]):
                scans.append(number + 1)
    return Extract(pages, labels if any(labels) else (), " ".join(title.split()), frozenset(scans))


def _is_scan(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    if len(lines) > 2 or sum(len(line.text) for line in lines) > 30:
        return False
    images = page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE])
    if not lines:
        # Text turned to outlines is many paths; a blank page may still have a rule or two.
        return pdfium.FPDFPage_CountObjects(page) > 20 or any(True for _ in images)
    # A scan may be stamped with a page number or the scanner's name.
    half = page.get_width() * page.get_height() / 2
    bounds = (image.get_bounds() for image in images)
    return any((right - left) * (top - bottom) > half for left, bottom, right, top in bounds)


@lru_cache(maxsize=1024)
def _font_traits(name: bytes) -> tuple[bool, bool]:
    name = name.rpartition(b"+")[2]
    return bool(_BOLD.search(name)), bool(_FIXED.search(name))


class _PageReader:
    """Asks about a few characters of each line: a call for every character would be too slow."""

    def __init__(self, textpage: pypdfium2.PdfTextPage, number: int, hides_spaces: bool) -> None:
        self._handle, self._number = textpage.raw, number
        # PDFium counts UTF-16 units, so a character beyond them is held as two until it is cut out.
        self._text: str = _ASTRAL.sub(_surrogates, textpage.get_text_range(errors="replace"))
        self._is_aligned = len(self._text) == textpage.count_chars()
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)
        self._direction = (1.0, 0.0)
        self._hides_spaces = hides_spaces
        self._text = _DIGITS.sub(self._with_superscripts, self._text)

    def _with_superscripts(self, number: re.Match[str]) -> str:
        """Digits, with those that are small and raised written as such: 10⁶ is not 106."""
        start, y = number.start(), self._baseline(number.start())
        if self._baseline(number.end() - 1) <= y and self._baseline(number.end(1) - 1) <= y:
            return number[0]
        pdfium.FPDFText_GetMatrix(self._handle, self._index(start), self._matrix)
        if abs(self._matrix.b) > 0.01 * self._matrix.a:  # turned text rises of itself
            return number[0]
        height = self._height(start)
        return "".join(
            character.translate(RAISED)
            if self._baseline(at) - y > 0.15 * height and self._height(at) < 0.9 * height
            else character
            for at, character in enumerate(number[0], start)
        )

    def _baseline(self, offset: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._handle, self._index(offset), self._x, self._y)
        return self._y.value

    def _height(self, offset: int) -> float:
        pdfium.FPDFText_GetLooseCharBox(self._handle, self._index(offset), self._box)
        return float(self._box.top - self._box.bottom)

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for match in _LINE.finditer(self._text):
            line = self._line(match.start(), match.start() + len(match[0].rstrip()))
            if line.cells and not (lines and _absorb(lines[-1], line)):
                lines.append(line)
        for line in lines:
            first = line.cells[0].text + " …"
            if len(line.cells) > 1 and any(
                (marker := pattern.match(first)) and marker.end() == len(first) - 1
                for pattern in (BULLET, ENUMERATOR)
            ):
                line.cells[:2] = [_joined(line.cells[0], line.cells[1], " ")]
        return lines

    def _line(self, start: int, end: int) -> Line:
        # The ends of a line are often a bullet or a footnote's mark, in a font of their own.
        middle = self._letter((start + end) // 2, end)
        pdfium.FPDFText_GetMatrix(self._handle, middle, self._matrix)
        a, b, c, d = self._matrix.a, self._matrix.b, self._matrix.c, self._matrix.d
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, middle)) * math.hypot(c, d)
        is_upright = abs(a) >= abs(b)
        self._direction = (math.copysign(1, a), 0) if is_upright else (0, math.copysign(1, b))
        pdfium.FPDFText_GetCharOrigin(self._handle, middle, self._x, self._y)
        y = self._y.value * self._direction[0] - self._x.value * self._direction[1]

        bold, fixed = self._font(middle)
        if bold or fixed:
            ends = [self._font(self._letter(at, end)) for at in (start, max(start, end - 3))]
            # Headings set the names of commands in a fixed-pitch font that has no bold.
            bold = ends[0][0] and (bold or fixed) and any(ends[1])
            fixed = fixed and ends[0][1] and ends[1][1]
        size = round(size * 2) / 2 or 10.0
        cells = self._cells(start, end, size, fixed)
        heavy = [self._font(self._letter(at, end))[0] for at in cells] if len(cells) == 4 else []
        is_field = heavy == [True, False, True, False]
        return Line([*cells.values()], self._number, y, size, bold, fixed, is_field=is_field)

    def _cells(self, start: int, end: int, size: float, fixed: bool) -> dict[int, Cell]:
        """A line's cells, by the offset at which each starts."""
        left, right = self._extent(start)[0], self._extent(end - 1)[1]
        cells = {}
        is_sparse = right - left > (0.62 if fixed else _SPARSE) * size * (end - start)
        if is_sparse and not LEADER.search(self._text, max(start, end - 20), end):
            for space in _SPACES.finditer(self._text, start, end):
                before, after = self._extent(space.start() - 1)[1], self._extent(space.end())[0]
                if after - before > _CELL_GAP * size:
                    cells[start] = Cell(self._words(start, space.start(), size), left, before)
                    start, left = space.end(), after
        cells[start] = Cell(self._words(start, end, size), left, right)
        return {at: cell for at, cell in cells.items() if cell.text}

    def _words(self, start: int, end: int, size: float) -> str:
        words = self._respaced(start, end, size) if self._hides_spaces else self._text[start:end]
        if not words.isprintable() or not words.isascii():
            words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            words = words.translate(_CHARACTERS)
        return " ".join(words.split())

    def _respaced(self, start: int, end: int, size: float) -> str:
        """Put back spaces that Ghostscript draws as letter spacing, which PDFium overlooks."""
        pieces, right = [], math.inf
        for offset, character in enumerate(self._text[start:end], start):
            left, next_right = (-math.inf, math.inf) if character == " " else self._extent(offset)
            pieces.append(" " + character if left - right > _SPACE * size else character)
            right = next_right
        return "".join(pieces)

    def _index(self, offset: int) -> int:
        if self._is_aligned:
            return offset
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, offset))

    def _letter(self, offset: int, end: int) -> int:
        """The index of the first letter or digit near `offset`: spaces may have no font."""
        near = range(offset, min(end, offset + 8))
        return self._index(next((at for at in near if self._text[at].isalnum()), end - 1))

    def _font(self, index: int) -> tuple[bool, bool]:
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), None)
        return _font_traits(self._name.value)

    def _extent(self, offset: int) -> tuple[float, float]:
        """Where a character starts and ends, along the direction of writing."""
        box, (across, up) = self._box, self._direction
        pdfium.FPDFText_GetLooseCharBox(self._handle, self._index(offset), box)
        if across:
            return (box.left, box.right) if across > 0 else (-box.right, -box.left)
        return (box.bottom, box.top) if up > 0 else (-box.top, -box.bottom)


def _surrogates(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _absorb(line: Line, piece: Line) -> bool:
    """Add `piece` to `line` if it carries on from it: PDFium breaks a line at a superscript."""
    size, gap = max(line.size, piece.size), piece.left - line.right
    if abs(line.y - piece.y) > 0.55 * size or gap < -0.5 * size or len(line.cells[-1].text) > 1000:
        return False
    if len(piece.cells[0].text) > len(line.cells[-1].text) and len(line.cells) == 1:
        line.y, line.size, line.bold = piece.y, piece.size, piece.bold
    line.fixed_pitch &= piece.fixed_pitch
    if gap > _CELL_GAP * size:
        line.cells += piece.cells
    else:
        is_punctuation = piece.cells[0].text[0] in ".,;:)"
        joined = _joined(line.cells[-1], piece.cells[0], "" if is_punctuation else " ")
        line.cells[-1:] = [joined, *piece.cells[1:]]
    return True


def _joined(first: Cell, second: Cell, space: str) -> Cell:
    return Cell(first.text + space + second.text, first.left, second.right)
