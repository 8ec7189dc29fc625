"""What users have stored must open in every later release. Add samples; never remake these."""

import json
from pathlib import Path

import pytest

from quoth import Reader
from quoth.cli import main
from quoth.graph.pruning import STOPPED
from quoth.models.encoders import open_encoder, open_tokeniser
from quoth.records import Options
from tests.training.toys import train, write_toy

STORED = Path(__file__).with_name("stored")
QUESTION = "Where is the key?"


@pytest.mark.parametrize(
    ("name", "confidence"), [("run-v1", 0.9245), ("model-v1", 0.9988), ("gated-v1", 0.9245)]
)
def test_a_stored_model_gives_the_answer_and_confidence_that_it_gave(name, confidence):
    reader = Reader(STORED / name, dtype="fp32")
    best = reader.ask(QUESTION, "The gate rent ends. The key is at Pelham Quay.").best
    assert (best.text, best.confidence) == ("Pelham Quay", pytest.approx(confidence, abs=2e-4))


def test_a_stored_classifier_still_abstains_and_a_stored_promise_stands():
    assert not Reader(STORED / "run-v1").ask(QUESTION, "The gate rent ends. The key was lost.").best
    pruned = Reader(STORED / "model-v1")
    assert (pruned.calibration.precision, pruned.files.pruning.name) == (0.5, "pruning.npz")


def test_stored_gates_stop_the_tokens_that_they_stopped():
    folder = STORED / "gated-v1"
    tokeniser = open_tokeniser(folder)
    graph = open_encoder(folder, "span", Options(dtype="fp32"), folder / "pruning.npz")
    text = tokeniser.ids("The gate rent ends. The key is at Pelham Quay.")
    starts = graph.logits(*tokeniser.join(tokeniser.ids(QUESTION), text)[:2])[7:, 0]
    assert starts == pytest.approx([STOPPED] * 9 + [7.22, -4.99] + [STOPPED] * 2, abs=0.01)


def test_stored_gates_run_in_int8_on_a_model_with_few_positions():
    assert Reader(STORED / "gated-v1").ask(QUESTION, "The key is at March.").best.text == "March"


def test_a_stored_run_is_listed(capsys):
    assert main(["runs", str(STORED), "--json"]) == 0
    [row] = json.loads(capsys.readouterr().out)
    assert (row["run"], row["head_layers"], row["f1"], row["status"]) == (
        "run-v1",
        3,
        100,
        "finished",
    )


@pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")
def test_a_stored_run_and_its_recipe_train_again(tmp_path):
    run, data = STORED / "run-v1", write_toy(tmp_path / "toy.jsonl", 12)
    recipe = f"--recipe={run / 'recipe.json'}"
    assert Reader(train(data, tmp_path / "runs", run, recipe, "max_steps=1")).files.classifier
