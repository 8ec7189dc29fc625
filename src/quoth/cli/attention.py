"""`quoth attention`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from quoth.reports.attention import write_attention


def run(
    question: str,
    /,
    *,
    text: Annotated[str, Parameter(allow_leading_hyphen=True)],
    out: Path,
    model: str = "default",
) -> None:
    """Show where a model attends, as one HTML file that needs no network.

    Example: `quoth attention "Who signed?" --text "Ada signed the lease." --out attention.html`

    Args:
        question: The question, which the model reads before the text.
        text: A sentence or a paragraph. Of a longer text, the start is shown.
        out: The .html file to write.
        model: default (before pruning), accurate, a Hugging Face name, or a model or run folder.
            It needs no answer head.
    """
    write_attention(question, text, out, model)
    print(out)
