"""What a pruned network learns from: real questions, and ones made up from them and their texts."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.errors import InputError
from quoth.records import Example
from quoth.search.sentences import sentences
from quoth.search.terms import key_terms
from quoth.training.labels import Labeller
from quoth.training.pruning.network import Sample

_OPENINGS = ("What", "What", "What is", "Who", "When", "Where", "Why", "How", "How many", "Which")
_SHORTEST, _NEARBY, _KEPT = 6, 9, 0.8
_WORD = re.compile(r"\w+")
_AROUND = 450
"""Characters on either side of a sentence that go with it, where the text is a long one."""


def samples_of(examples: Sequence[Example], labeller: Labeller) -> list[Sample]:
    """The windows that training would read, less those of questions that no reader would take."""
    samples = []
    for example in examples:
        try:
            rows = labeller.label(example)
        except InputError:
            continue
        labelled = example.answers is not None
        samples += [Sample(row.window, (row.start, row.end) if labelled else None) for row in rows]
    return samples


def _ask_about(sentence: str, chance: random.Random) -> str:
    """A rough question: some of the words around a gap in the sentence."""
    words = sentence.rstrip(".!?").split()
    first = chance.randrange(len(words))
    before, after = words[:first][-_NEARBY:], words[first + chance.randint(1, 5) :][:_NEARBY]
    nearby = before + after[:4] if len(before) > len(after) else after + before[-4:]
    kept = (word for word in nearby if chance.random() < _KEPT)
    return " ".join([chance.choice(_OPENINGS), *kept]) + "?"


def made_up(examples: Sequence[Example], count: int, chance: random.Random) -> list[Example]:
    """Unlabelled questions on the examples' texts.

    The unpruned network is often unsure of them, and its doubts teach more than its certainties.
    """
    places = [
        (text, start, end)
        for text in dict.fromkeys(example.context for example in examples)
        for start, end in sentences(text, 0, len(text))
        if len(text[start:end].split()) >= _SHORTEST
    ]
    drawn = chance.choices(places, k=count) if places else []
    return [
        Example(
            f"made-up-{number}",
            _ask_about(text[start:end], chance),
            text[max(start - _AROUND, 0) : end + _AROUND],
            None,
        )
        for number, (text, start, end) in enumerate(drawn)
    ]


def reworded(examples: Sequence[Example], count: int, chance: random.Random) -> list[Example]:
    """Unlabelled near misses: real questions, with one word changed for another of their text."""
    made = []
    for example in chance.choices(examples, k=count):
        words = example.question.rstrip("?").split()
        places = [at for at, word in enumerate(words) if at and key_terms(word)]
        if not places:
            continue
        at = chance.choice(places)
        wanted = _shape(words[at])
        others = [word for word in _WORD.findall(example.context) if _shape(word) == wanted]
        words[at] = chance.choice(others or ["not"])
        made.append(replace(example, question=" ".join(words) + "?", answers=None))
    return made


def _shape(word: str) -> tuple[bool, bool, bool]:
    return word[0].isupper(), word[0].isdigit(), bool(key_terms(word))
