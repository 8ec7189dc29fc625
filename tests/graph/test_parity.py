"""The graph against Transformers, for every family."""

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from quoth.errors import ModelError
from quoth.graph.families import FAMILIES
from quoth.graph.runtime import Graph
from quoth.models.encoders import open_encoder, open_tokeniser
from quoth.networks.backend import TorchEncoder
from quoth.records import Options
from tests.tiny import CORPUS, make_model

TASKS = {"span": "QuestionAnswering", "classify": "SequenceClassification"}


def lively_model(folder, family, head="span", **settings):
    """Fresh biases are 0 and gains 1, which would hide a weight taken for another."""
    make_model(folder, family, TASKS[head], initializer_range=0.15, **settings)
    rewrite(folder, lambda name, w: (name, w + 0.2 * torch.randn_like(w) if w.ndim == 1 else w))
    return folder


def rewrite(folder, change):
    path = folder / "model.safetensors"
    save_file(dict(change(*item) for item in load_file(path).items()), path, {"format": "pt"})


def window(folder):
    tokeniser = open_tokeniser(folder)
    return tokeniser.join(tokeniser.ids(CORPUS[1]), tokeniser.ids(CORPUS[0]))[:2]


def run(folder, head="span", dtype="fp32"):
    encoder = open_encoder(folder, head, Options(dtype=dtype, threads=1))
    assert isinstance(encoder, Graph)
    return encoder.logits(*window(folder))


@pytest.mark.parametrize("head", TASKS)
@pytest.mark.parametrize("family", FAMILIES)
def test_the_graph_gives_transformers_logits(family, head, tmp_path):
    lively_model(tmp_path, family, head)
    expected = TorchEncoder(tmp_path, head, "cpu", None).logits(*window(tmp_path))
    np.testing.assert_allclose(run(tmp_path, head), expected, atol=1e-4)
    error = np.abs(run(tmp_path, head, "int8") - expected).max()
    assert 0 < error < 0.15


@pytest.mark.parametrize("activation", ["gelu_new", "relu"])
def test_other_activations(activation, tmp_path):
    lively_model(tmp_path, "bert", hidden_act=activation)
    ids, types = (torch.tensor(row[None]) for row in window(tmp_path))
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(tmp_path)
    expected = model(input_ids=ids, token_type_ids=types).end_logits[0].detach()
    np.testing.assert_allclose(run(tmp_path)[:, 1], expected, atol=1e-4)


def test_old_weight_names_and_half_precision_files(tmp_path):
    expected = run(lively_model(tmp_path, "bert"))

    def aged(name, weight):
        return name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"), weight

    rewrite(tmp_path, aged)
    np.testing.assert_array_equal(run(tmp_path), expected)
    rewrite(tmp_path, lambda name, weight: (name, weight.bfloat16()))
    np.testing.assert_allclose(run(tmp_path), expected, atol=0.1)


def test_sharded_weights(tmp_path):
    expected = run(lively_model(tmp_path, "roberta"))
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(tmp_path)
    model.save_pretrained(tmp_path, max_shard_size="60KB")
    (tmp_path / "model.safetensors").unlink(missing_ok=True)
    np.testing.assert_array_equal(run(tmp_path), expected)


def test_outlier_channels_do_not_cost_int8_its_precision(tmp_path):
    def spiked(name, weight):
        if name.endswith("embeddings.LayerNorm.bias"):
            weight[5] = 100
        if "layer.0.attention.self" in name and name.endswith("weight"):
            weight[:, 5] /= 100
        return name, weight

    rewrite(lively_model(tmp_path, "bert", hidden_size=128, num_hidden_layers=1), spiked)
    exact = run(tmp_path)
    assert np.abs(run(tmp_path, dtype="int8") - exact).mean() < 0.03 * exact.std(axis=0).mean()


@pytest.mark.parametrize("family", ["bert", "albert"])
def test_a_checkpoint_with_no_answer_head_is_refused(family, tmp_path):
    with pytest.raises(ModelError, match="no trained answer head"):
        open_encoder(make_model(tmp_path, family, task=""), "span", Options())


def test_damaged_weights_are_named(tmp_path):
    path = make_model(tmp_path) / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ModelError, match=r"model\.safetensors is damaged"):
        run(tmp_path)


def test_unsigned_weights_give_the_same_logits(tmp_path, monkeypatch):
    """What a CPU without VNNI runs."""
    expected = run(lively_model(tmp_path, "bert"), dtype="int8")
    monkeypatch.setattr("quoth.graph.runtime._saturates", lambda: True)
    np.testing.assert_allclose(run(tmp_path, dtype="int8"), expected, atol=1e-5)
