"""Holding out part of the data. No seed enters, so that runs on the same data can be compared."""

import hashlib
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Sequence

from quoth.errors import warn
from quoth.records import Example
from quoth.training.learnt import mark

MOST_HELD = 0.35
"""The share that may be held out to keep a large document whole."""


def sample[T](items: Sequence[T], size: int | None) -> list[T]:
    """At most `size` of the items, in their order, and the same ones each time."""
    if size is None or size >= len(items):
        return list(items)
    return [items[n] for n in sorted(random.Random(0).sample(range(len(items)), size))]


def hold_out(keys: Sequence[str], share: float, barred: Container[str] = ()) -> set[str]:
    """Keys that make up about `share` of all; none if they are too few or too uneven for that."""
    sizes: defaultdict[str, int] = defaultdict(int)
    for key in keys:
        if key not in barred:
            sizes[key] += 1
    target, total = share * len(keys), 0
    held = set()
    for key in sorted(sizes, key=lambda key: hashlib.sha256(ascii(key).encode()).digest()):
        if total < target and total + sizes[key] <= 1.25 * target:
            held.add(key)
            total += sizes[key]
    if total < target / 2 and (rest := [key for key in sizes if key not in held]):
        smallest = min(rest, key=sizes.__getitem__)
        if total + sizes[smallest] > max(MOST_HELD, share) * len(keys):
            return set()
        held.add(smallest)
    return held


def _paragraphs(examples: Sequence[Example]) -> Callable[[Example], str]:
    """Names each example's context. Those that differ only in spacing are one."""
    firsts: dict[str, str] = {}
    contexts = dict.fromkeys(example.context for example in examples)
    names = {text: firsts.setdefault(" ".join(text.split()), text) for text in contexts}
    return lambda example: names[example.context]


def _documents(
    examples: Sequence[Example], paragraph: Callable[[Example], str]
) -> Callable[[Example], str]:
    """Names each example's document. Titles that share a context are one document."""
    merged: dict[str, str] = {}

    def root(key: str) -> str:
        path = []
        while (parent := merged.get(key, key)) != key:
            path.append(key)
            key = parent
        merged.update(dict.fromkeys(path, key))
        return key

    for example in examples:
        if example.title:
            merged[root(paragraph(example))] = root(example.title)
    return lambda example: root(paragraph(example))


def split(
    examples: Sequence[Example], share: float, learnt: Collection[str] = ()
) -> tuple[list[Example], list[Example]]:
    """Training and validation questions, from different documents where there are enough.

    None is held out whose `mark` is among those `learnt` already.
    """
    paragraph = _paragraphs(examples)
    known = [example for example in examples if mark(example) in learnt] if learnt else []
    units: dict[str, Callable[[Example], str]] = {
        "document": _documents(examples, paragraph),
        "paragraph": paragraph,
        "question": lambda example: example.question,
    }
    for unit, key in units.items():
        if held := hold_out(list(map(key, examples)), share, set(map(key, known))):
            if unit != "document":
                warn(
                    f"There are too few documents to hold one out, so the split is by {unit}. "
                    "F1 on new documents may be lower than the validation F1."
                )
            return (
                [example for example in examples if key(example) not in held],
                [example for example in examples if key(example) in held],
            )
    if known and share:
        warn("The starting model was trained on these questions, so none can be held out.")
    return list(examples), []
