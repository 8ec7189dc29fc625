"""`quoth runs`."""

import json
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from quoth.training.comparison import as_table, compare
from quoth.training.runs import list_runs


def run(
    folder: Path = Path("runs"), /, *, as_json: Annotated[bool, Parameter(name="--json")] = False
) -> None:
    """List training runs side by side, with their scores on their validation questions.

    Example: `quoth runs runs`

    Args:
        folder: The --out folder of `quoth train` or `quoth pretrain`.
        as_json: Print a JSON list, with one object for each run.
    """
    rows = compare(list_runs(folder), folder)
    print(json.dumps(rows, indent=2) if as_json else as_table(rows) or f"No runs in {folder}.")
