"""BiDAF (Seo et al. 2017) without character embeddings, as the paper's baseline has it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from quoth.errors import ModelError
from quoth.networks.backend import place
from quoth.spans.decoding import Logits
from quoth.spans.view import Offsets

_NEVER = -1e4


@dataclass(frozen=True)
class BidafConfig:
    """The content of its `config.json`."""

    vocab_size: int
    vector_size: int = 300
    hidden_size: int = 100
    frozen_vectors: bool = True
    type_vocab_size: int = 2
    model_type: str = "bidaf"


class Pointers(NamedTuple):
    """Each is (batch, tokens), under Transformers' names."""

    start_logits: Tensor
    end_logits: Tensor


def _take(x: Tensor, places: Tensor) -> Tensor:
    return x.gather(1, places[..., None].expand(-1, -1, x.shape[2]))


class _BiLstm(nn.Module):
    """One layer. Turning each row round keeps padding out, and is far quicker than packing."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        places = torch.arange(x.shape[1], device=x.device)
        mirror = torch.where(real, real.sum(1, keepdim=True) - 1 - places, places)
        backward = _take(self.backward(_take(x, mirror))[0], mirror)
        return torch.cat([self.onward(x)[0], backward], dim=2)


class Bidaf(nn.Module):
    """Reads `[CLS] question [SEP] passage [SEP]`. `[CLS]` leads the passage, as "no answer"."""

    def __init__(self, config: BidafConfig) -> None:
        super().__init__()
        self.config = config
        hidden = config.hidden_size
        self.words = nn.Embedding(config.vocab_size, config.vector_size)
        self.words.requires_grad_(not config.frozen_vectors)
        self.project = nn.Linear(config.vector_size, hidden, bias=False)
        self.highways = nn.ModuleList(nn.Linear(hidden, 2 * hidden) for _ in range(2))
        self.encoder = _BiLstm(hidden, hidden)
        self.similarity = nn.Parameter(nn.init.xavier_uniform_(torch.empty(3, 2 * hidden)))
        self.modelling = nn.ModuleList(_BiLstm(n * hidden, hidden) for n in (8, 2))
        self.end_modelling = _BiLstm(2 * hidden, hidden)
        self.start, self.end = nn.Linear(10 * hidden, 1), nn.Linear(10 * hidden, 1)
        self.dropout = nn.Dropout(0.2)

    def _encode(self, ids: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The chosen tokens moved to the front: their states, which are real, and their places."""
        places = (~chosen).byte().argsort(dim=1, stable=True)[:, : int(chosen.sum(1).max())]
        real = chosen.gather(1, places)
        x = self.project(self.dropout(self.words(ids.gather(1, places))))
        for highway in self.highways:
            gate, change = highway(x).chunk(2, dim=2)
            x = gate.sigmoid() * change.relu() + (1 - gate.sigmoid()) * x
        return self.dropout(self.encoder(x, real)), real, places

    def _attend(self, passage: Tensor, real: Tensor, question: Tensor, asked: Tensor) -> Tensor:
        own, other, joint = self.similarity
        p, q = self.dropout(passage), self.dropout(question)
        scores = (p @ own)[:, :, None] + (q @ other)[:, None] + (p * joint) @ q.mT  # (batch, p, q)
        over_question = scores.masked_fill(~asked[:, None], _NEVER).softmax(2)
        over_passage = scores.masked_fill(~real[:, :, None], _NEVER).softmax(1)
        seen = over_question @ question
        echoed = over_question @ (over_passage.mT @ passage)
        return torch.cat([passage, seen, passage * seen, passage * echoed], dim=2)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor
    ) -> Pointers:
        in_passage = token_type_ids == 1
        in_passage[:, 0] = True
        passage, real, places = self._encode(input_ids, in_passage)
        question, asked, _ = self._encode(input_ids, attention_mask.bool() & ~in_passage)
        modelled = attended = self._attend(passage, real, question, asked)  # (batch, p, 8 hidden)
        for layer in self.modelling:
            modelled = self.dropout(layer(modelled, real))  # (batch, p, 2 hidden)

        def point(pointer: nn.Linear, states: Tensor) -> Tensor:
            logits = pointer(torch.cat([attended, states], dim=2))[..., 0].masked_fill(
                ~real, _NEVER
            )
            spread: Tensor = logits.new_full(input_ids.shape, _NEVER).scatter(1, places, logits)
            return spread

        ending = self.dropout(self.end_modelling(modelled, real))
        return Pointers(point(self.start, modelled), point(self.end, ending))

    def save_pretrained(self, folder: Path) -> None:
        """Write `config.json` and `model.safetensors`, as a Transformers model does."""
        save_file(self.state_dict(), folder / "model.safetensors")
        (folder / "config.json").write_text(json.dumps(asdict(self.config), indent=2))


def load_bidaf(folder: Path) -> Bidaf:
    """The network in a model folder."""
    try:
        network = Bidaf(BidafConfig(**json.loads((folder / "config.json").read_bytes())))
        network.load_state_dict(load_file(folder / "model.safetensors"))
    except (OSError, ValueError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"The BiDAF model in {folder} is damaged or incomplete: {error}"
        ) from error
    return network


class BidafEncoder:
    """A trained BiDAF behind the interface of every other encoder."""

    def __init__(self, folder: Path, device: str, threads: int | None) -> None:
        self._network, self._device = load_bidaf(folder), device
        place(self._network, device, threads)

    def logits(self, ids: Offsets, types: Offsets) -> Logits:
        """Start and end logits as (tokens, 2)."""
        words, segments = (torch.tensor(row[None], device=self._device) for row in (ids, types))
        with torch.inference_mode():
            pointers = self._network(words, torch.ones_like(words), segments)
        logits: Logits = torch.cat(pointers).T.cpu().numpy()
        return logits
