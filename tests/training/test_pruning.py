import random

import numpy as np
import pytest
import torch

from quoth import ModelError
from quoth.cli import main
from quoth.graph.checkpoint import read_network
from quoth.graph.pruning import apply_pruning, write_pruning
from quoth.models.catalogue import SHIPPED
from quoth.models.encoders import open_encoder, open_tokeniser
from quoth.records import Example, Gold, Options
from quoth.spans.view import Piece, make_view
from quoth.spans.windows import Limits, cut_windows
from quoth.training.pruning import copying
from quoth.training.pruning.healing import heal
from quoth.training.pruning.job import units_of
from quoth.training.pruning.network import Net, Sample
from quoth.training.pruning.removal import HEAD_COST, choose, cut, probe, removal_order
from tests.tiny import CORPUS, make_model
from tests.training.toys import check_pruned_toy, write_toy

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")


def logits(net, window):
    with torch.no_grad():
        *_, last = net.steps(net.embed([window]), [len(window.ids)])
        return net.linear(last.out, "span").numpy()


def test_a_pruned_network_is_smaller_stays_close_and_runs_on_the_graph(tmp_path):
    folder = make_model(tmp_path / "model", "roberta", initializer_range=0.1)
    network, tokeniser = read_network(folder, "span"), open_tokeniser(folder)
    chance, words = random.Random(0), " ".join(CORPUS[:4]).split()
    windows = []
    for _ in range(200):
        text = " ".join(chance.sample(words, 20))
        tokens = tokeniser.tokens(make_view(text, [Piece(0, len(text))]))
        windows += cut_windows(tokeniser, tokeniser.ids("Who?"), tokens, Limits())
    *windows, unseen = windows

    teacher, student = Net(network), Net(network)
    probes = probe(teacher, windows)
    kept = choose(student, {n: removal_order(teacher, n, seen) for n, seen in probes.items()}, 1.5)
    cost = sum(
        len(rows) * (HEAD_COST if name.endswith("mix") else 1) for name, rows in kept.items()
    )
    assert cost <= 2 * (32 * HEAD_COST + 64) / 1.5

    def error(net):
        return float(np.square(logits(net, unseen) - logits(teacher, unseen)).mean())

    plain = Net(network)
    for name, rows in kept.items():
        weight = plain.weights[f"{name}.weight"]
        weight[:, torch.isin(torch.arange(weight.shape[1]), rows, invert=True)] = 0
    cut(student, kept, windows, probes)
    assert error(student) < error(plain) / 2

    student.weights["span.weight"] *= 0.5
    harmed = error(student)
    heal(student, teacher, [Sample(window) for window in windows * 3], rate=2e-3)
    assert error(student) < harmed / 2

    write_pruning(
        network, units_of(kept, network.head_size), student.arrays(), tmp_path / "pruning"
    )
    graph = open_encoder(folder, "span", Options(dtype="fp32"), tmp_path / "pruning")
    np.testing.assert_allclose(
        graph.logits(unseen.ids, unseen.types), logits(student, unseen), atol=0.02
    )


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


def test_questions_that_share_an_id_are_scored_apart():
    examples = [
        Example("1", "How many sheep are there?", f"There are {n} sheep.", (Gold(str(n), 10),))
        for n in (4, 7)
    ]
    assert copying._compare("default", "fast", examples).f1s == (100, 100)
