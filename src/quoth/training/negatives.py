"""Setting the share of unanswerable questions, by leaving some out or by making more."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from quoth.errors import warn
from quoth.records import Example
from quoth.search.sentences import sentences
from quoth.search.terms import key_terms

SCARCE, TOPPED_UP = 0.05, 0.2
"""With no share asked for, one below SCARCE is raised, or the reader would always answer."""
_TRIES = 20


def without_answer(example: Example) -> str:
    """The context, less the sentences that its answers are in."""
    context = example.context
    golds = [(g.start, g.start + len(g.text)) for g in example.answers or () if g.start is not None]
    return " ".join(
        context[start:end]
        for start, end in sentences(context, 0, len(context))
        if not any(start < last and first < end for first, last in golds)
    )


class _Maker:
    """Pairs a question with a text that does not answer it."""

    def __init__(self, examples: Sequence[Example], chance: random.Random) -> None:
        self._examples, self._chance = examples, chance
        self._terms = cache(lambda text: frozenset(key_terms(text)))
        self._answers: defaultdict[str, set[str]] = defaultdict(set)
        for example in examples:
            self._answers[example.question] |= {g.text.casefold() for g in example.answers or ()}

    def _lacks_answer(self, example: Example, text: str) -> bool:
        """A question may be labelled in many contexts, and any of its answers rules a text out."""
        folded = text.casefold()
        return not any(answer in folded for answer in self._answers[example.question])

    def near_miss(self, example: Example) -> str | None:
        """Its own context, less the sentences that answer it."""
        text = without_answer(example)
        whole = all(gold.start is not None for gold in example.answers or ())
        return text if text and whole and self._lacks_answer(example, text) else None

    def mismatch(self, example: Example) -> str | None:
        """Another context, which lacks most of what the question is about."""
        asked = self._terms(example.question)
        for other in self._chance.choices(self._examples, k=_TRIES):
            shared = asked & self._terms(other.context)
            if 2 * len(shared) < len(asked) and self._lacks_answer(example, other.context):
                return other.context
        return None


def _made(answerable: Sequence[Example], count: int, chance: random.Random) -> list[Example]:
    maker = _Maker(answerable, chance)
    made: dict[tuple[str, str], Example] = {}
    for example in chance.choices(answerable, k=4 * count):
        if len(made) == count:
            break
        text = maker.near_miss(example) if len(made) % 2 else None
        if not text or (example.question, text) in made:
            text = maker.mismatch(example) or maker.near_miss(example)
        if text:
            name = f"{example.id}#unanswerable-{len(made)}"
            made[example.question, text] = replace(example, id=name, context=text, answers=())
    return list(made.values())


def balance(examples: Sequence[Example], share: float | None, seed: int) -> list[Example]:
    """The examples, with `share` of them unanswerable. No answerable one is left out."""
    answerable = [example for example in examples if example.answers]
    others = [example for example in examples if not example.answers]
    if share is None:
        if len(others) >= SCARCE * len(examples):
            return list(examples)
        share = TOPPED_UP
    wanted = round(len(answerable) * share / (1 - share))
    chance = random.Random(seed)
    if wanted <= len(others):
        return answerable + chance.sample(others, wanted)
    others += _made(answerable, wanted - len(others), chance)
    if len(others) < 0.9 * wanted:
        warn(
            f"Only {len(others):,} of the {wanted:,} unanswerable questions wanted could be had, "
            "so the reader may abstain too seldom. Add questions that the text does not answer."
        )
    return answerable + others
