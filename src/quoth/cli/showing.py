"""Results as a terminal shows them."""

import regex
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from quoth.records import Answer, Quote, Result

_LONGEST_PASSAGE = 600
# Control characters could drive the terminal, and direction overrides could disguise the text.
_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069--\n\t]", regex.V1)


def _safe(text: str, keep_lines: bool = False) -> str:
    text = regex.sub(r"\r\n?", "\n", text) if keep_lines else regex.sub(r"\s+", " ", text)
    return _UNSAFE.sub("\ufffd", text)


def _place(quote: Quote) -> str:
    printed = f" (printed {quote.page_label})" if quote.page_label else ""
    where = f"page {quote.page}{printed}" if quote.page else f"line {quote.line}"
    return _safe(", ".join(filter(None, [quote.source, where, quote.section])))


def _excerpt(answer: Answer) -> Text:
    start, end = answer.start - answer.excerpt_start, answer.end - answer.excerpt_start
    keep_lines = bool(regex.search(r"\n\s*(\n|[-*•]\s|\d+[.)]\s)", answer.excerpt))
    before, within, after = (
        _safe(part, keep_lines)
        for part in (answer.excerpt[:start], answer.excerpt[start:end], answer.excerpt[end:])
    )
    return Text.assemble(before, (within, "bold black on yellow"), after)


def show_result(result: Result) -> None:
    """Print each answer in its excerpt, or the closest passages."""
    console = Console(highlight=False)

    def show(body: Text, note: str) -> None:
        console.print(Padding(body, (0, 0, 0, 2), expand=False))
        console.print(Text(f"  {note}", "dim"), soft_wrap=True)

    for number, answer in enumerate(result.answers):
        console.print(Text("\n" * bool(number) + _safe(answer.text), "bold"), soft_wrap=True)
        show(_excerpt(answer), f"{_place(answer)} (confidence {min(answer.confidence, 0.99):.0%})")
    if not result.answers:
        console.print(
            Text("No answer.", "bold") + (" The closest passages:" if result.closest else "")
        )
    for passage in result.closest:
        text = _safe(passage.text)
        if len(text) > _LONGEST_PASSAGE:
            text = text[:_LONGEST_PASSAGE].rsplit(" ", 1)[0] + " ..."
        console.print()
        show(Text(text), _place(passage))
    if result.passages_read < result.passages_total:
        console.print(
            Text(f"\nRead {result.passages_read} of {result.passages_total:,} passages.", "dim")
        )
