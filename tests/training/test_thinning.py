import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from quoth.graph.checkpoint import read_network
from quoth.graph.pruning import STOPPED, apply_pruning, write_pruning
from quoth.models.encoders import open_encoder, open_tokeniser
from quoth.records import Example, Options
from quoth.spans.view import Piece, make_view
from quoth.spans.windows import Limits, cut_windows
from quoth.training.pruning.gates import add_gates, read_gated, set_floors
from quoth.training.pruning.job import teach_labels
from quoth.training.pruning.lessons import reworded
from quoth.training.pruning.network import Net, Sample
from tests.tiny import CORPUS, make_model
from tests.training.toys import check_pruned_toy

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")

WORDS = " ".join(CORPUS[:4]).split()
ALL_UNITS = {
    f"{n}.{kind}": np.arange(size)
    for n in range(3)
    for kind, size in [("heads", 4), ("neurons", 64)]
}


@pytest.fixture(scope="module", params=["bert", "roberta"])
def gated(request, tmp_path_factory):
    """A network with two untrained gates; its graph for each haste; and a maker of windows."""
    folder = tmp_path_factory.mktemp("gated")
    make_model(folder, request.param, initializer_range=0.1, num_hidden_layers=3)
    network, tokeniser = read_network(folder, "span"), open_tokeniser(folder)
    net = Net(network)
    layers = add_gates(net)
    assert layers == [0, 1]
    for layer in layers:
        net.weights[f"{layer}.gate.out.weight"] *= 8
    set_floors(net, layers, -4.5)
    write_pruning(network, ALL_UNITS, net.arrays(), folder / "pruning.npz")
    graphs = {
        haste: open_encoder(folder, "span", Options(dtype="fp32"), folder / "pruning.npz", haste)
        for haste in (-50, 0, 50)
    }

    def window(words):
        text = " ".join(words)
        tokens = tokeniser.tokens(make_view(text, [Piece(0, len(text))]))
        return cut_windows(tokeniser, tokeniser.ids("Who was it?"), tokens, Limits())[0]

    return net, graphs, window, open_encoder(folder, "span", Options(dtype="fp32"))


@given(words=st.lists(st.sampled_from(WORDS), min_size=1, max_size=60))
def test_the_graph_stops_the_same_tokens_as_training_does(gated, words):
    net, graphs, window_of, _ = gated
    window = window_of(words)
    with torch.no_grad():
        last = read_gated(net, [window_of(WORDS[:9]), window])[-1]
    rows = last.rows.numpy() - len(window_of(WORDS[:9]).ids)
    wanted = np.full((len(window.ids), 2), STOPPED)
    wanted[rows[rows >= 0]] = net.linear(last.out, "span").numpy()[rows >= 0]
    np.testing.assert_allclose(graphs[0].logits(window.ids, window.types), wanted, atol=1e-3)


def test_haste_stops_more_tokens_but_never_the_question_nor_the_whole_text(gated):
    _, graphs, window_of, ungated = gated
    window = window_of(WORDS[:50])
    logits = {haste: graph.logits(window.ids, window.types) for haste, graph in graphs.items()}
    np.testing.assert_allclose(logits[-50], ungated.logits(window.ids, window.types), atol=1e-4)
    everything, some, fewest = (each[:, 0] != STOPPED for each in logits.values())
    assert everything.sum() > some.sum() > fewest.sum()
    assert fewest[: window.offset - 1].all()
    assert fewest[window.offset :].any()


def test_teaching_moves_the_answer_towards_its_label_and_leaves_the_gates(gated, tmp_path):
    net, _, window_of, _ = gated
    window, before, after = window_of(WORDS[:20]), tmp_path / "before.npz", tmp_path / "after.npz"
    write_pruning(net.network, ALL_UNITS, net.arrays(), before)

    def starts(path):
        taught = Net(apply_pruning(net.network, path))
        last = read_gated(taught, [window])[-1]
        chances = taught.linear(last.out, "span")[:, 0].softmax(0)
        return dict(zip(last.rows.tolist(), chances.tolist(), strict=True))

    was = starts(before)
    unlikely = min((row for row in was if window.offset <= row < len(window.ids) - 1), key=was.get)
    teach_labels(net.network, before, [Sample(window, (unlikely, unlikely), 1.0)] * 200, after)
    gains = {row: chance / was[row] for row, chance in starts(after).items() if row in was}
    assert max(gains, key=gains.get) == unlikely
    with np.load(before) as old, np.load(after) as new:
        gates = [name for name in old if ".gate." in name]
        assert gates
        assert all(np.array_equal(old[name], new[name]) for name in gates)


def test_a_change_smaller_than_an_int8_step_survives_the_file(tmp_path):
    network = read_network(make_model(tmp_path, num_hidden_layers=3), "span")
    old = network.weights["1.query.weight"]
    change = np.random.default_rng(0).normal(0, np.abs(old).max() / 2000, old.shape)
    weights = network.weights | {"1.query.weight": (old + change).astype(np.float32)}
    write_pruning(network, ALL_UNITS, weights, tmp_path / "pruning.npz")
    kept = apply_pruning(network, tmp_path / "pruning.npz").weights["1.query.weight"] - old
    assert np.corrcoef(kept.ravel(), change.ravel())[0, 1] > 0.9


def test_a_reworded_question_has_one_word_of_the_same_sort_from_its_text():
    example = Example("a", "Did Mira pay 30?", "Then Olu rode 12 miles.", ())
    made = reworded([example], 200, random.Random(0))
    assert {each.answers for each in made} == {None}
    assert {each.question for each in made} == {
        *(f"Did {name} pay 30?" for name in ("Then", "Olu")),
        *(f"Did Mira {verb} 30?" for verb in ("rode", "miles")),
        "Did Mira pay 12?",
    }


def test_a_users_reader_gets_gates_that_find_its_answers(tmp_path):
    out, pairs = check_pruned_toy(tmp_path, 200, "--speed", "1.9")
    tokeniser = open_tokeniser(out)
    graph = open_encoder(out, "span", Options(), out / "pruning.npz")
    inputs = (tokeniser.join(tokeniser.ids(q), tokeniser.ids(text))[:2] for q, text in pairs)
    assert np.concatenate([graph.logits(*each) == STOPPED for each in inputs]).mean() > 0.2
