"""`quoth predict`."""

from pathlib import Path

from quoth.cli.options import DEFAULTS, Reading
from quoth.cli.spreading import Ray, Workers, cluster_of


def run(
    data: Path,
    /,
    *,
    out: Path,
    ray: Ray = None,
    workers: Workers = None,
    reading: Reading = DEFAULTS,
) -> None:
    """Answer every question of a data set. If it is interrupted, run it again to go on.

    Example: `quoth predict dev.json --out predictions.jsonl`

    Args:
        data: SQuAD JSON, MRQA, JSON Lines, Parquet or CSV, with or without labels.
        out: Ends in .json (official), .csv (leaderboard) or .jsonl (full results).
    """
    from quoth.bulk.predicting import predict

    predict(data, out, reading, cluster_of(ray, workers))
