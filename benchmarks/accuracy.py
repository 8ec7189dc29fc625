"""A model's F1, calibration and abstention, on questions that nothing was fitted to."""

from pathlib import Path

import cyclopts
import numpy as np

from benchmarks.sets import ALL, REPORT, examples, misplaced, spread
from quoth import Reader
from quoth.evaluation.calibration import observe
from quoth.evaluation.metrics import calibration_error, f1
from quoth.evaluation.precision import promise_precision

PARAGRAPHS = {"squad-dev": ALL, "squad-test": ALL, "new-wiki": REPORT, "reddit": REPORT}


def describe(seen, calibration):
    given = [o for o in seen if o.evidence and calibration.accepts(o.evidence)]
    unanswerable = sum(not o.answerable for o in seen)
    answerable = len(seen) - unanswerable
    score = sum(o.f1 if o.answerable else -1 for o in given) + unanswerable
    right = [o.right for o in given]
    error = calibration_error([calibration.confidence(o.evidence) for o in given], right)
    return (
        f"{len(seen):>5} questions   F1 {100 * score / len(seen):.2f}   "
        f"must answer {100 * sum(o.f1 for o in seen) / answerable:.2f}   "
        f"answerable answered {sum(o.answerable for o in given) / answerable:.1%}   "
        f"precision {np.mean(right):.1%}   calibration error {error:.3f}"
    )


def describe_papers(reader, found):
    results = list(reader.ask_many((example.question, example.context) for example in found))
    scores = [
        f1(result.best.text if result.best else "", [gold.text for gold in example.answers])
        for result, example in zip(results, found, strict=True)
    ]
    read = sum(r.passages_read for r in results) / sum(r.passages_total for r in results)
    answered = np.mean([bool(result.best) for result in results])
    return (
        f"{len(found):>5} questions   F1 {100 * np.mean(scores):.2f}   "
        f"answered {answered:.1%}   passages read {read:.1%}"
    )


def main(
    data: Path,
    *,
    model: str = "default",
    sets: str = "squad-dev,squad-test,new-wiki,reddit,covid,covid-read-all,wrong-paper",
    questions: int = 0,
):
    """Print one line for each data set.

    Args:
        data: The folder of public data sets.
        model: The model that reads.
        sets: Which to measure. squad-dev and half of covid's papers were tuned on;
            covid-report is the other half.
        questions: How many questions of each set; 0 for all.
    """
    reader, observed = Reader(model), {}
    for name in sets.split(","):
        if name in PARAGRAPHS:
            observed[name] = observe(
                reader, spread(examples(data, name, PARAGRAPHS[name]), questions)
            )
            line = describe(observed[name], reader.calibration)
        elif name == "wrong-paper":
            asked = spread(examples(data, "squad-test"), questions or 300)
            line = describe_papers(reader, misplaced(asked, examples(data, "covid", REPORT)))
        else:
            found = spread(examples(data, "covid", REPORT if "report" in name else ALL), questions)
            line = describe_papers(Reader(model, read_all="read-all" in name), found)
        print(f"{name:<15}{line}", flush=True)
    if {"squad-dev", "squad-test"} <= observed.keys():
        promised = promise_precision(observed["squad-dev"], reader.calibration, 0.9).calibration
        print("squad-test, calibrated to 0.9 on squad-dev")
        print(" " * 15 + describe(observed["squad-test"], promised))


if __name__ == "__main__":
    cyclopts.run(main)
