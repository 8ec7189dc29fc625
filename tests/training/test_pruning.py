import random

import numpy as np
import pytest
import torch

from quoth import ModelError
from quoth.cli import main
from quoth.graph.checkpoint import read_network
from quoth.graph.pruning import apply_pruning, read_kept, what_is_left, write_pruning
from quoth.models.catalogue import SHIPPED
from quoth.models.encoders import open_encoder, open_tokeniser
from quoth.records import Options
from quoth.spans.view import Piece, make_view
from quoth.spans.windows import Limits, cut_windows
from quoth.training.pruning.healing import heal
from quoth.training.pruning.narrowing import Directions
from quoth.training.pruning.network import Net, Sample
from quoth.training.pruning.probing import probe
from quoth.training.pruning.refitting import refit
from quoth.training.pruning.removal import ROW_COST, choose
from tests.tiny import CORPUS, make_model
from tests.training.toys import check_pruned_toy, write_toy

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")


def logits(net, window):
    with torch.no_grad():
        *_, last = net.steps(net.embed([window]), [len(window.ids)])
        return net.linear(last.out, "span").numpy()


def probed(folder):
    """A model's network, windows of shuffled words, and what a probe of all but the last saw."""
    network, tokeniser = read_network(folder, "span"), open_tokeniser(folder)
    chance, words = random.Random(0), " ".join(CORPUS[:4]).split()
    windows = []
    for _ in range(200):
        text = " ".join(chance.sample(words, 20))
        tokens = tokeniser.tokens(make_view(text, [Piece(0, len(text))]))
        windows += cut_windows(tokeniser, tokeniser.ids("Who?"), tokens, Limits())
    torch.manual_seed(0)
    return network, windows, probe(Net(network), windows[:-1])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_model(tmp_path_factory.mktemp("whole"), "roberta", initializer_range=0.1)


def cost(network, layer):
    rows = {part: len(network.weights[f"{layer}.{part}.bias"]) for part in ("query", "value", "up")}
    return ROW_COST * (rows["query"] + rows["value"]) + rows["up"]


def test_a_pruned_network_is_smaller_stays_close_and_runs_on_the_graph(folder, tmp_path):
    network, (*windows, unseen), probes = probed(folder)
    teacher = Net(network)
    kept = choose(teacher, probes, [1] * 4, 2.5)
    left = what_is_left(network, kept)
    assert cost(left, 0) + cost(left, 1) <= 2 * cost(network, 0) / 2.5
    assert any(name.endswith("basis") for name in kept)

    def error(net):
        return float(np.square(logits(net, unseen) - logits(teacher, unseen)).mean())

    student = Net(left)
    refit(student, windows, probes)
    assert error(student) < error(Net(left)) / 2

    student.weights["span.weight"] *= 0.5
    harmed = error(student)
    heal(student, teacher, [Sample(window) for window in windows * 3], rate=2e-3)
    assert error(student) < harmed / 2

    write_pruning(network, kept, student.arrays(), tmp_path / "pruning")
    assert read_kept(tmp_path / "pruning").keys() == kept.keys()
    graph = open_encoder(folder, "span", Options(dtype="fp32"), tmp_path / "pruning")
    np.testing.assert_allclose(
        graph.logits(unseen.ids, unseen.types), logits(student, unseen), atol=0.02
    )


def test_a_layer_that_will_read_few_tokens_is_left_more_whole(folder):
    network, _, probes = probed(folder)
    even, thinned = (
        what_is_left(network, choose(Net(network), probes, shares, 1.5))
        for shares in ([1, 1, 1, 1], [1, 1, 0.1, 0.1])
    )
    assert cost(thinned, 1) > cost(even, 1)
    assert cost(thinned, 0) + 0.1 * cost(thinned, 1) <= 1.1 * cost(network, 0) / 1.5


@pytest.mark.parametrize(("side", "other"), [("query", "key"), ("value", "mix")])
def test_heads_that_use_few_directions_are_narrowed_to_those_without_loss(folder, side, other):
    network, windows, _ = probed(folder)
    few = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 8, 3)))[0].astype(np.float32)
    for name in (f"0.{side}.weight", f"0.{side}.bias"):
        weight = network.weights[name]
        flat = few @ few.transpose(0, 2, 1) @ weight.reshape(4, 8, -1)
        network.weights[name] = 5 * flat.reshape(weight.shape)
    directions = Directions(probe(Net(network), windows[:-1])["0.mix"].heads[side])

    def error(width):
        kept = {f"{n}.heads": np.arange(4) for n in "01"}
        kept |= {f"{n}.neurons": np.arange(64) for n in "01"}
        kept[f"0.{side}.basis"], kept[f"0.{other}.basis"] = directions.bases(torch.arange(4), width)
        narrowed = Net(what_is_left(network, kept))
        return np.abs(logits(narrowed, windows[-1]) - logits(Net(network), windows[-1])).max()

    assert error(3) < error(2) / 20
    assert directions.errors[3:].sum() < directions.errors[2] / 20


def test_a_users_reader_is_pruned_with_no_labels_and_keeps_its_answers(tmp_path, capsys):
    out, _ = check_pruned_toy(tmp_path, 40)
    assert "The same answer to" in capsys.readouterr().out

    whole = read_network(out, "span")
    left = apply_pruning(whole, out / "pruning.npz")
    assert size(left) < size(whole) / 1.3


def size(network):
    return sum(weight.size for name, weight in network.weights.items() if name[0].isdigit())


@pytest.mark.parametrize(
    ("count", "speed", "message"), [(5, "1.5", "20 or more"), (40, "1", "above 1")]
)
def test_bad_input_is_refused_before_any_work(tiny_model, tmp_path, capsys, count, speed, message):
    data, out = write_toy(tmp_path / "toy.jsonl", count), tmp_path / "out"
    arguments = ["prune", data, "--model", tiny_model, "--out", out, "--speed", speed]
    assert main(list(map(str, arguments))) == 2
    assert message in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_a_cut_pruning_file_is_refused(tiny_model, tmp_path, kept):
    (tmp_path / "cut").write_bytes((SHIPPED / "pruning.npz").read_bytes()[:kept])
    with pytest.raises(ModelError, match="damaged"):
        apply_pruning(read_network(tiny_model, "span"), tmp_path / "cut")
