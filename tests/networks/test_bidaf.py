import numpy as np
import pytest
import torch

from quoth.errors import ModelError
from quoth.networks.bidaf import Bidaf, BidafConfig, BidafEncoder
from quoth.training.batches import padded


def pair(question, passage):
    ids = np.array([2, *question, 3, *passage, 3])
    return ids, (np.arange(len(ids)) > len(question) + 1).astype(np.int64)


def test_a_saved_network_gives_each_window_the_logits_that_it_had_in_a_padded_batch(tmp_path):
    torch.manual_seed(0)
    network = Bidaf(BidafConfig(30, 8, 6)).eval()
    pairs = [pair([5], range(4, 25)), pair(range(9, 20), [7, 8])]
    together = torch.stack(network(**padded(network, pairs)), dim=2).detach().numpy()
    network.save_pretrained(tmp_path)
    for row, (ids, types) in enumerate(pairs):
        alone = BidafEncoder(tmp_path, "cpu", None).logits(ids, types)
        np.testing.assert_allclose(alone, together[row, : len(ids)], atol=1e-5)
        assert list(alone[:, 0] > -100) == [True, *(types[1:] == 1)]


def test_damaged_weights_are_named(tmp_path):
    Bidaf(BidafConfig(30, 8, 6)).save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(ModelError, match="damaged"):
        BidafEncoder(tmp_path, "cpu", None)
