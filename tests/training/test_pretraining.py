import random

import numpy as np
import pytest

from quoth.spans.tokens import Tokeniser
from quoth.training.masking import MaskedText, stretches
from tests.tiny import make_model, make_tokenizer
from tests.training.toys import FAST, read, toy_rows, train


@pytest.mark.parametrize(
    ("family", "task"), [("bert", "PreTraining"), ("roberta", "MaskedLM"), ("distilbert", "")]
)
def test_held_out_loss_falls_and_the_result_can_be_fine_tuned(toy, tmp_path, capsys, family, task):
    (documents := tmp_path / "documents").mkdir()
    for seed in range(10):
        text = "\n\n".join(row["context"] for row in toy_rows(8, seed=seed))
        (documents / f"{seed}.txt").write_text(text)
    start = make_model(tmp_path / "start", family, task)
    folder = train(documents, tmp_path / "runs", start, *FAST, "window=32", command="pretrain")
    metrics, err = read(folder, "metrics"), capsys.readouterr().err
    assert metrics["after"]["loss"] < metrics["before"]["loss"] - 0.5
    assert ("next sentences" in err) == (family == "bert")
    assert ("no pre-training head" in err) == (not task)
    assert read(train(toy, tmp_path / "runs", folder, "max_steps=1"), "recipe")["window"] == 384


def test_masks_and_false_continuations_come_in_berts_shares():
    sentences = [np.full(20, 10 + n) for n in range(80)]
    found = [s for document in (0, 1) for s in stretches(document, sentences[document::2], 40)]
    objective = MaskedText(found, [], Tokeniser(make_tokenizer("wordpiece")), 4, 0.15, True)
    chance, hidden, false_pairs = random.Random(0), [], []
    for stretch in found * 20:
        ids, _, targets, false = objective.draw(stretch, chance)
        whole = np.where(targets >= 0, targets, ids)
        assert (targets >= 0).sum() == 6 and targets[[0, 21, 42]].max() == -1
        assert false == (whole[22] != whole[1] + 2)
        hidden += list(ids[targets >= 0] == 4)
        false_pairs.append(false)
    assert np.mean(hidden) == pytest.approx(0.8, abs=0.03)
    assert np.mean(false_pairs) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("family", "sizes"),
    [
        ("mobilebert", {"embedding_size": 16, "intra_bottleneck_size": 16}),
        ("longformer", {"attention_window": 8}),
    ],
)
def test_a_new_head_of_a_rarer_family_starts_at_chance(tmp_path, family, sizes):
    (text := tmp_path / "a.txt").write_text("\n\n".join(row["context"] for row in toy_rows(40)))
    start = make_model(tmp_path / "start", family, "", **sizes)
    folder = train(text, tmp_path / "runs", start, "max_steps=1", "window=32", command="pretrain")
    chance = np.log(read(folder, "config")["vocab_size"])
    assert read(folder, "metrics")["before"]["loss"] == pytest.approx(chance, abs=1)
