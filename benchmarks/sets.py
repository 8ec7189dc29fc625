"""The parts of the public data that are fitted on, and the parts that are only reported on."""

from collections.abc import Container
from pathlib import Path

from quoth.datasets import read_examples
from quoth.errors import collected_warnings
from quoth.records import Example, Gold
from quoth.search.sentences import sentences
from quoth.search.terms import key_terms
from quoth.training.negatives import without_answer

FILES = {
    "squad-dev": "squad2/dev.json",
    "squad-test": "squad2/test.json",
    "squad-train": "squad2/train-part.json",
    "new-wiki": "domains/shifts-new-wiki.json",
    "reddit": "domains/shifts-reddit.json",
    "policy": "domains/policyqa-dev.json",
    "covid": "long/covidqa-half.json",
}
# Contexts are numbered from 0, and dealt out by their remainder on division by 4.
PRUNE, CALIBRATE, REPORT, ALL = (0,), (2,), (1, 3), (0, 1, 2, 3)


def examples(data: Path, name: str, part: Container[int] = ALL) -> list[Example]:
    """The questions of one data set whose context is in `part`."""
    with collected_warnings():
        found = read_examples(data / FILES[name])
    numbers: dict[str, int] = {}
    return [e for e in found if numbers.setdefault(e.context, len(numbers)) % 4 in part]


def spread(found: list[Example], count: int | None) -> list[Example]:
    """Up to `count` examples, evenly spaced."""
    if not count or count >= len(found):
        return found
    return [found[number * len(found) // count] for number in range(count)]


def misplaced(questions: list[Example], documents: list[Example]) -> list[Example]:
    """Each question put to one of the unrelated documents, where it has no answer."""
    contexts = list(dict.fromkeys(example.context for example in documents))
    return [
        Example(
            example.id, example.question, contexts[number * len(contexts) // len(questions)], ()
        )
        for number, example in enumerate(questions)
    ]


def without_answers(found: list[Example]) -> list[Example]:
    """Each question with its paragraph less the answer's sentence, unless the answer is in more."""
    return [
        Example(example.id, example.question, context, ())
        for example in found
        if (context := without_answer(example))
        and not any(gold.text.casefold() in context.casefold() for gold in example.answers)
    ]


def single_sentences(found: list[Example], answering: bool) -> list[Example]:
    """Each question with one sentence: the closest to it that has its answer, or that has not."""
    made = []
    for example in found:
        text, asked = example.context, set(key_terms(example.question))
        golds = tuple(Gold(gold.text, None) for gold in example.answers)
        parts = (text[start:end] for start, end in sentences(text, 0, len(text)))
        if parts := [p for p in parts if any(gold.text in p for gold in golds) == answering]:
            closest = max(parts, key=lambda part: len(asked.intersection(key_terms(part))))
            made.append(Example(example.id, example.question, closest, golds if answering else ()))
    return made
