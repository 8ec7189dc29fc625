"""BERT's pre-training tasks: masked words, and whether one text follows another."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from quoth.spans.tokens import Tokeniser
from quoth.spans.view import Offsets
from quoth.training.batches import padded
from quoth.training.objectives import in_batches

_MASKED, _SWAPPED = 0.8, 0.1
"""Of the tokens to predict, these shares are hidden and replaced by any other. The rest stay."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """Running text that fills one input, as two halves cut at a sentence end if it has one."""

    document: int
    first: Offsets
    second: Offsets


def stretches(document: int, sentences: Sequence[Offsets], room: int) -> Iterator[Stretch]:
    """A document's sentences packed into stretches of up to `room` tokens."""
    groups: list[list[Offsets]] = [[]]
    used = 0
    for sentence in sentences:
        for start in range(0, len(sentence), room):
            part = sentence[start : start + room]
            if used + len(part) > room:
                groups.append([])
                used = 0
            groups[-1].append(part)
            used += len(part)
    for group in groups:
        if sum(map(len, group)) > 1:
            ids = np.concatenate(group)
            cut = sum(map(len, group[: len(group) // 2])) or len(ids) // 2
            yield Stretch(document, ids[:cut], ids[cut:])


class MaskedText:
    """Masks and false continuations are drawn anew at each step, and the same at each check."""

    name, measure = "encoder", "loss"

    def __init__(
        self,
        training: list[Stretch],
        checks: list[Stretch],
        tokeniser: Tokeniser,
        mask_id: int,
        share: float,
        next_sentence: bool,
    ) -> None:
        self._training, self._checks, self._tokeniser = training, checks, tokeniser
        self._mask_id, self._share, self._next_sentence = mask_id, share, next_sentence
        self._vocabulary = tokeniser.tokenizer.get_vocab_size()
        self.lengths = [len(each.first) + len(each.second) for each in training]
        self.checked = len(checks)

    def _stranger(self, stretch: Stretch, chance: random.Random) -> Stretch:
        """Another stretch, from another document if one turns up."""
        drawn = chance.choices(self._training, k=10)
        return max(drawn, key=lambda s: (s.document != stretch.document, s is not stretch))

    def draw(
        self, stretch: Stretch, chance: random.Random
    ) -> tuple[Offsets, Offsets, Offsets, bool]:
        """Ids, segment ids, the ids to predict (-1 elsewhere), and whether the pair is false."""
        second, false = stretch.second, self._next_sentence and chance.random() < 0.5
        if false:
            other = self._stranger(stretch, chance)
            second, false = other.second[: len(second)], other is not stretch
        ids, types, offset = self._tokeniser.join(stretch.first, second)
        places = [*range(1, 1 + len(stretch.first)), *range(offset, offset + len(second))]
        targets = np.full(len(ids), -1)
        for place in chance.sample(places, max(1, round(self._share * len(places)))):
            targets[place] = ids[place]
            if (lot := chance.random()) < _MASKED:
                ids[place] = self._mask_id
            elif lot < _MASKED + _SWAPPED:
                ids[place] = chance.randrange(self._vocabulary)
        return ids, types, targets, false

    def _losses(self, network: Any, rows: Sequence[Stretch], chance: random.Random) -> torch.Tensor:
        ids, types, targets, false = zip(*(self.draw(row, chance) for row in rows), strict=True)
        inputs = padded(network, list(zip(ids, types, strict=True)))
        wanted = torch.full_like(inputs["input_ids"], -1)
        for row, own in zip(wanted, targets, strict=True):
            row[: len(own)] = torch.from_numpy(own)
        chosen = wanted >= 0
        # Scoring the whole vocabulary is much of the work, so it is done at the chosen places only.
        decoder = network.get_output_embeddings()
        with decoder.register_forward_pre_hook(lambda _, states: states[0][chosen]):
            output = network(**inputs)
        logits = output[0][chosen] if output[0].ndim == 3 else output[0]  # MobileBERT skips it
        each = cross_entropy(logits.float(), wanted[chosen], reduction="none")
        losses = each.new_zeros(chosen.shape).masked_scatter(chosen, each).sum(1) / chosen.sum(1)
        if self._next_sentence:
            classes = torch.tensor(false, device=losses.device).long()
            losses = losses + cross_entropy(output[1].float(), classes, reduction="none")
        return losses

    def losses(self, network: Any, rows: list[int]) -> torch.Tensor:
        chance = random.Random(torch.initial_seed())  # the loop seeds torch for each share
        return self._losses(network, [self._training[row] for row in rows], chance)

    def score(self, network: Any) -> float:
        chance = random.Random(0)
        losses = [self._losses(network, rows, chance) for rows in in_batches(self._checks)]
        return float(torch.cat(losses).mean())
