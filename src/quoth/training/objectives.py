"""What the loop trains: a loss for each row, and a score on the validation data."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, Protocol

import torch
from torch.nn.functional import cross_entropy

from quoth.evaluation.metrics import grade
from quoth.records import Example
from quoth.spans.decoding import decode
from quoth.training.batches import padded
from quoth.training.labels import Labelled

_CHECK_BATCH = 16


class Objective(Protocol):
    """One thing to learn."""

    name: str
    measure: str
    """What `score` gives, in words. A "loss" is better when lower, and any other when higher."""
    lengths: list[int]
    """The tokens in each training row."""
    checked: int
    """How many questions or passages `score` rests on."""

    def losses(self, network: Any, rows: list[int]) -> torch.Tensor:
        """One loss for each of these training rows."""

    def score(self, network: Any) -> float:
        """How the network does on the validation data."""


def in_batches[T](items: Sequence[T]) -> Iterator[Sequence[T]]:
    """The items, a few at a time."""
    return (items[n : n + _CHECK_BATCH] for n in range(0, len(items), _CHECK_BATCH))


def _inputs(network: Any, rows: Sequence[Labelled]) -> dict[str, torch.Tensor]:
    return padded(network, [(row.window.ids, row.window.types) for row in rows])


def _by_length(rows: list[Labelled]) -> list[Labelled]:
    return sorted(rows, key=lambda row: len(row.window.ids))


class Spans:
    """Pointing at the answer's first and last token, or at position 0."""

    name, measure = "reader", "F1"

    def __init__(self, training: list[Labelled], checks: list[Labelled], longest: int) -> None:
        self._training, self._checks, self._longest = training, _by_length(checks), longest
        self.lengths = [len(row.window.ids) for row in training]
        self.checked = len({row.example.id for row in checks})

    @staticmethod
    def _logits(network: Any, rows: Sequence[Labelled]) -> torch.Tensor:
        """(rows, tokens, 2). Padding takes no probability, so a row's batch does not matter."""
        inputs = _inputs(network, rows)
        output = network(**inputs)
        logits = torch.stack([output.start_logits, output.end_logits], dim=2).float()
        return logits.masked_fill(inputs["attention_mask"][..., None] == 0, -torch.inf)

    def losses(self, network: Any, rows: list[int]) -> torch.Tensor:
        chosen = [self._training[row] for row in rows]
        logits = self._logits(network, chosen)
        targets = torch.tensor([(row.start, row.end) for row in chosen], device=logits.device)
        return cross_entropy(logits, targets, reduction="none").mean(1)

    def score(self, network: Any) -> float:
        best: dict[Example, tuple[float, str]] = {row.example: (0.0, "") for row in self._checks}
        for rows in in_batches(self._checks):
            for row, logits in zip(rows, self._logits(network, rows).cpu().numpy(), strict=True):
                if span := next(decode(logits, row.window, row.passage, self._longest), None):
                    text = row.example.context[span.start : span.end]
                    best[row.example] = max(best[row.example], (span.margin, text))
        return 100 * fmean(grade(example, text).f1 for example, (_, text) in best.items())


class Answerability:
    """Telling whether a window holds the answer (class 0) or not (class 1)."""

    name, measure = "classifier", "accuracy"

    def __init__(self, training: list[Labelled], checks: list[Labelled]) -> None:
        self._training, self._checks = training, _by_length(checks)
        self.lengths = [len(row.window.ids) for row in training]
        self.checked = len({row.example.id for row in checks})
        self.weights = len(training) / (2 * self._classes(training).bincount(minlength=2))
        """Each class counts for half of the loss."""

    @staticmethod
    def _classes(rows: Sequence[Labelled]) -> torch.Tensor:
        return torch.tensor([int(not row.start) for row in rows])

    def losses(self, network: Any, rows: list[int]) -> torch.Tensor:
        chosen = [self._training[row] for row in rows]
        logits = network(**_inputs(network, chosen)).logits.float()
        classes, weights = self._classes(chosen).to(logits.device), self.weights.to(logits.device)
        return cross_entropy(logits, classes, weights, reduction="none")

    def score(self, network: Any) -> float:
        said = [
            network(**_inputs(network, rows)).logits.argmax(1) for rows in in_batches(self._checks)
        ]
        return 100 * float((torch.cat(said).cpu() == self._classes(self._checks)).float().mean())
