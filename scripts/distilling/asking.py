"""Which passages get written questions, and the unlabelled windows that those become."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from quoth.records import Example
from quoth.search.sentences import sentences
from quoth.search.terms import key_terms
from quoth.spans.questions import tidy
from quoth.spans.tokens import Tokeniser
from quoth.spans.windows import Limits, Window, passage_room
from quoth.training.pruning.batch import Sample
from quoth.training.pruning.lessons import reworded
from scripts.distilling.writer import prompt

KINDS = {
    "squad-train": (0.29, 0.08),
    "wikipedia": (0.26, 0.12),
    "new-wiki": (0.01, 0.1),
    "news": (0.06, 0.15),
    "reddit": (0.03, 0.1),
    "informal": (0.11, 0.15),
    "covid": (0.05, 0.15),
    "policy": (0.02, 0.5),
    "manuals": (0.15, 0.8),
    "invented": (0.02, 0.8),
}
"""Each kind of text's share of the questions, and the share of those that are typed."""
_ANSWERABLE = 0.68
_NEIGHBOUR, _SHORT, _REWORDED = 0.08, 0.07, 0.1
"""The shares of windows that have the next passage, the sentence alone, or one word changed."""


@dataclass(frozen=True, slots=True)
class Request:
    """A question to write about one sentence."""

    text: str
    sentence: tuple[int, int]
    neighbour: str
    typed: bool
    answerable: bool

    def prompt(self) -> str:
        return prompt(self.typed, self.answerable, self.text, self.sentence)


def requests(texts: Mapping[str, Sequence[str]], count: int) -> list[Request]:
    """About `count` requests, in random order. A sentence is drawn in proportion to its length."""
    chance, made = random.Random(0), []
    for kind, (share, typed) in KINDS.items():
        own = texts[kind]
        places = [
            (text, span, own[(number + 1) % len(own)])
            for number, text in enumerate(own)
            for span in sentences(text, 0, len(text))
        ]
        lengths = [min(end - start, 300) for _, (start, end), _ in places]
        made += [
            Request(*place, chance.random() < typed, chance.random() < _ANSWERABLE)
            for place in chance.choices(places, lengths, k=round(share * count))
        ]
    return chance.sample(made, len(made))


def windows(
    asked: Sequence[tuple[Request, str]], tokeniser: Tokeniser, count: int, seed: int
) -> list[Sample]:
    """`count` windows, from the questions in turn. A few of each round are varied."""
    chance, ids, made = random.Random(seed), cache(tokeniser.ids), []
    tidied = cache(lambda question: ids(tidy(question)))
    asked = [(request, question) for request, question in asked if key_terms(question)]
    for number in range(count):
        request, question = asked[number % len(asked)]
        text, draw = request.text, chance.random()
        if draw < _NEIGHBOUR:
            text = request.neighbour
        elif draw < _NEIGHBOUR + _SHORT:
            text = text[slice(*request.sentence)]
        elif draw < _NEIGHBOUR + _SHORT + _REWORDED:
            for changed in reworded([Example("", question, text, None)], 1, chance):
                question = changed.question
        room, _ = passage_room(tokeniser, len(tidied(question)), Limits())
        passage = ids(text)[:room]
        made.append(Sample(Window(*tokeniser.join(tidied(question), passage), 0, len(passage))))
    return made
