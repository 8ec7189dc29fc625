"""The error analysis of one or more systems' predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quoth.datasets.predictions import Prediction
from quoth.evaluation import bootstrap
from quoth.evaluation.metrics import Bin, Grade, grade, labelled, reliability
from quoth.evaluation.summary import Cutoff, given_answers, risk_coverage, summarise
from quoth.records import RIGHT_F1, Example
from quoth.reports import breakdown
from quoth.reports.breakdown import Group, Tally
from quoth.reports.page import write_page

CURVE_POINTS = 400


@dataclass(frozen=True, slots=True)
class _System:
    name: str
    predictions: Mapping[str, Prediction]
    grades: list[Grade]
    groups: list[list[Group]]
    figures: dict[str, float]
    f1: bootstrap.Interval
    tallies: list[Tally]
    bins: list[Bin]
    curve: list[Cutoff]


def write_report(
    examples: Sequence[Example],
    predictions: Mapping[str, Mapping[str, Prediction]],
    out: Path,
    title: str | None = None,
) -> None:
    """Write the report on each named set of predictions. The others are compared with the first."""
    examples = labelled(examples)
    groups = breakdown.question_groups(examples)
    systems = [_analyse(name, own, examples, groups) for name, own in predictions.items()]
    shown = sorted({tally.group for system in systems for tally in system.tallies})
    numbers = {group: number for number, group in enumerate(shown)}
    write_page(
        "errors.html",
        out,
        title=title,
        systems=systems,
        comparisons=[_compare(system, systems[0]) for system in systems[1:]],
        facets=breakdown.FACETS,
        numbers=numbers,
        bootstrap=bootstrap,
        right_f1=RIGHT_F1,
        listing=_listing(examples, systems, numbers),
    )


def _analyse(
    name: str,
    predictions: Mapping[str, Prediction],
    examples: Sequence[Example],
    question_groups: list[list[Group]],
) -> _System:
    texts = [predictions[e.id].text if e.id in predictions else None for e in examples]
    grades = list(map(grade, examples, texts, strict=True))
    groups = [
        [*own, breakdown.prediction_group(text)]
        for own, text in zip(question_groups, texts, strict=True)
    ]
    given = given_answers(examples, predictions)
    curve = risk_coverage(given, len(examples))
    return _System(
        name=name,
        predictions=predictions,
        grades=grades,
        groups=groups,
        figures=summarise(examples, predictions),
        f1=bootstrap.mean_interval([100 * each.f1 for each in grades]),
        tallies=breakdown.tally(groups, grades),
        bins=reliability((a.confidence for a in given), (a.right for a in given)),
        curve=curve[: -1 : len(curve) // CURVE_POINTS + 1] + curve[-1:],
    )


def _compare(system: _System, baseline: _System) -> dict[str, Any]:
    pairs = list(zip(system.grades, baseline.grades, strict=True))
    return {
        "name": system.name,
        "differences": [
            bootstrap.paired_interval(
                [100 * getattr(each, measure) for each in system.grades],
                [100 * getattr(each, measure) for each in baseline.grades],
            )
            for measure in ("f1", "exact", "avna")
        ],
        "won": sum(ours.f1 >= RIGHT_F1 > theirs.f1 for ours, theirs in pairs),
        "lost": sum(theirs.f1 >= RIGHT_F1 > ours.f1 for ours, theirs in pairs),
    }


def _listing(
    examples: Sequence[Example], systems: list[_System], numbers: dict[Group, int]
) -> dict[str, Any]:
    """What the page's script lists the examples from. Each context is stored once."""
    contexts: dict[str, int] = {}
    questions = []
    for index, example in enumerate(examples):
        questions.append(
            {
                "id": example.id,
                "title": example.title,
                "question": example.question,
                "context": contexts.setdefault(example.context, len(contexts)),
                "golds": [[gold.text, gold.start] for gold in dict.fromkeys(example.answers or ())],
                "outcomes": [
                    _answer(example, system.predictions.get(example.id))
                    | {
                        "f1": system.grades[index].f1,
                        "match": breakdown.match_of(system.grades[index]),
                        "groups": [numbers[group] for group in system.groups[index]],
                    }
                    for system in systems
                ],
            }
        )
    names = [system.name for system in systems]
    return {"names": names, "rightF1": RIGHT_F1, "contexts": list(contexts), "questions": questions}


def _answer(example: Example, prediction: Prediction | None) -> dict[str, Any]:
    if prediction is None:
        return {"text": None}
    text, start, context = prediction.text, prediction.start, example.context
    if not text.strip():
        return {"text": ""}
    answer: dict[str, Any] = {"text": text, "confidence": prediction.confidence}
    if start is not None and context.startswith(text, start):
        return answer | {"start": start}
    # With only the text to go by, take the occurrence nearest to a gold answer.
    gold = next((gold.start for gold in example.answers or () if gold.start is not None), 0)
    found = {context.rfind(text, 0, gold + len(text)), context.find(text, gold)} - {-1}
    start = min(found, key=lambda at: abs(at - gold), default=None)
    return answer | {"start": start, "guessed": context.find(text) != context.rfind(text)}
