"""`quoth table`."""

from pathlib import Path

from quoth.cli.options import DEFAULTS, Reading
from quoth.cli.spreading import Ray, Workers, cluster_of


def run(
    questions: Path,
    /,
    *paths: str,
    out: Path,
    ray: Ray = None,
    workers: Workers = None,
    reading: Reading = DEFAULTS,
) -> None:
    """Ask every question of every file. If it is interrupted, run it again to go on.

    Example: `quoth table examples/questions.txt examples --out leases.csv`

    Args:
        questions: A text file with one question on each line, or a CSV with a question column.
        paths: Files and folders to read.
        out: Ends in .csv (for a spreadsheet) or .jsonl (full results).
    """
    from quoth.bulk.table import make_table

    make_table(questions, paths, out, reading, cluster_of(ray, workers))
