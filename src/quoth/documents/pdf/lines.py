"""A line of a PDF page. Lengths are in points; x grows to the right and y upwards."""

from dataclasses import dataclass

from quoth.documents.grid import Cell
from quoth.records import Kind


@dataclass(slots=True)
class Line:
    """Cells on one baseline. `kind` is set once the line is known not to be body text."""

    cells: list[Cell]
    page: int
    y: float
    size: float
    bold: bool
    fixed_pitch: bool
    kind: Kind | None = None
    is_field: bool = False
    """It has labels with their values, as in a form."""
    opens_table: bool = False

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    @property
    def text(self) -> str:
        return self.cells[0].text if len(self.cells) == 1 else self.text_as(Kind.PARAGRAPH)

    def text_as(self, kind: Kind) -> str:
        """The line as it is written in a block of this kind."""
        separator = " | " if kind in (Kind.TABLE_HEADER, Kind.TABLE_ROW) else " "
        return separator.join([cell.text for cell in self.cells]).strip()
