"""The records that pass between Quoth's parts. Offsets count code points; ends are exclusive."""

from dataclasses import asdict, dataclass
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from quoth.errors import InputError

RIGHT_F1 = 0.5
"""An answer is right from this token F1 against a gold answer. Confidence is the chance of that."""


class Kind(IntEnum):
    """What a block of a document is."""

    PARAGRAPH = 0
    HEADING = 1
    LIST_ITEM = 2
    TABLE_HEADER = 3
    TABLE_ROW = 4
    CODE = 5
    CONTENTS = 6
    """A line of a table of contents or of an index. Never read or quoted."""
    RUNNING = 7
    """A running header, footer or page number. Never read or quoted."""
    MARKUP = 8
    """HTML within Markdown. Only the words between its tags are read and quoted."""


class Block(NamedTuple):
    """A stretch of a document's text with no space at its edges. Line ends inside it are wraps."""

    start: int
    end: int
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    """The depth of a heading, from 1."""


@dataclass(frozen=True, slots=True)
class Document:
    """One file's text. Its blocks are in order and apart, and cover all but space and rules."""

    source: str
    text: str
    blocks: tuple[Block, ...]
    title: str | None = None
    page_starts: tuple[int, ...] = ()
    """The offset at which each page starts; empty where the format has no pages."""
    page_labels: tuple[str, ...] = ()
    """The number printed on each page, where the file says so."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """Exact words of a document, with their place: `document.text[start:end] == text`."""

    text: str
    source: str
    start: int
    end: int
    page: int | None = None
    """Counted from 1, as a PDF viewer does."""
    page_label: str | None = None
    """The number printed on that page, where it differs from `page`."""
    line: int = 1
    """The line of `document.text`, counted from 1."""
    section: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Quote):
    """A quote that answers a question."""

    confidence: float
    """The estimated probability that the answer is right."""
    excerpt: str
    """The sentence around the answer, or the paragraph, list or code that was asked for."""
    excerpt_start: int


@dataclass(frozen=True, slots=True)
class Result:
    """What one question found. `answers` is best first, and empty for "no answer"."""

    question: str
    answers: tuple[Answer, ...] = ()
    closest: tuple[Quote, ...] = ()
    passages_read: int = 0
    passages_total: int = 0

    @property
    def best(self) -> Answer | None:
        """The best answer, or None for "no answer"."""
        return self.answers[0] if self.answers else None

    def to_dict(self) -> dict[str, Any]:
        """The object that `quoth ask --json` prints."""
        fields = asdict(self)
        return fields | {"answers": list(fields["answers"]), "closest": list(fields["closest"])}


@dataclass(frozen=True, slots=True)
class Gold:
    """A labelled answer. `start` is None where its text has no certain place in the context."""

    text: str
    start: int | None


@dataclass(frozen=True, slots=True)
class Example:
    """One question of a data set."""

    id: str
    question: str
    context: str
    answers: tuple[Gold, ...] | None = None
    """Empty for an unanswerable question; None for one that is not labelled."""
    title: str | None = None
    """Names the document that the context comes from, so that splits keep a document whole."""
    document: Document | None = None
    """The context with its headings, tables and pages, where the data set keeps them."""

    @property
    def source(self) -> Document | str:
        """What to put the question to."""
        document = self.document
        return document if document and document.text == self.context else self.context


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How a reader reads."""

    model: str = "default"
    """The reader: default, fast, accurate, a Hugging Face name, or a model folder."""
    min_confidence: float | None = None
    """Give no answer whose confidence is below this, from 0 to 1."""
    always_answer: bool = False
    """Never abstain."""
    read_all: bool = False
    """Read every passage, in place of the most promising ones."""
    dtype: Literal["int8", "fp32"] = "int8"
    """fp32 runs the model unquantised."""
    device: str = "cpu"
    """cpu, or a torch device such as cuda or mps."""
    threads: int | None = None
    """CPU threads; by default the cores that this process may use."""

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(
                f"The minimum confidence must be from 0 to 1, not {self.min_confidence}."
            )
        if self.min_confidence is not None and self.always_answer:
            raise InputError("Choose a minimum confidence or to always answer, not both.")
        if self.dtype not in ("int8", "fp32"):
            raise InputError(f"The dtype must be int8 or fp32, not {self.dtype}.")
        if self.threads is not None and not 1 <= self.threads <= 1024:
            raise InputError(f"The number of threads must be from 1 to 1024, not {self.threads}.")
