"""`quoth report`."""

from pathlib import Path

from quoth.datasets import read_examples
from quoth.datasets.predictions import read_predictions_for
from quoth.errors import InputError
from quoth.evaluation.metrics import labelled
from quoth.reports.errors import write_report
from quoth.reports.page import check_page_path


def run(data: Path, /, *predictions: Path, out: Path) -> None:
    """Write an error analysis as one HTML file that needs no network.

    Example: `quoth report dev.json before.jsonl after.jsonl --out report.html`

    Parameters
    ----------
    data
        A labelled data set: SQuAD JSON, MRQA, JSON Lines, Parquet or CSV.
    predictions
        Files from `quoth predict`. Later ones are compared with the first. Only .jsonl files
        hold the confidences that the reliability diagram and the risk-coverage curve need.
    out
        The .html file to write.
    """
    if not predictions:
        raise InputError("Name at least one file of predictions after the data set.")
    check_page_path(out)
    examples = labelled(read_examples(data))
    short = len({path.name for path in predictions}) == len(predictions)
    systems = {
        path.name if short else str(path): read_predictions_for(examples, path)
        for path in predictions
    }
    write_report(examples, systems, out, title=data.name)
    print(out)
