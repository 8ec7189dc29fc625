"""Each method learns, and its run folder is a model."""

import shutil
import warnings

import numpy as np
import pytest
import transformers
from safetensors.numpy import load_file, save_file

from quoth import Reader
from quoth.datasets import read_examples
from quoth.evaluation.metrics import score
from quoth.models.encoders import open_encoder
from quoth.networks.backend import TorchEncoder
from quoth.records import Options
from tests.tiny import FAMILIES, make_model
from tests.training.toys import FAST, read, train, write_toy

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")


def f1_of(folder, data):
    examples = read_examples(data)
    results = Reader(folder, threads=1).ask_many((e.question, e.context) for e in examples)
    answers = {e.id: r.best.text if r.best else "" for e, r in zip(examples, results, strict=True)}
    return score(examples, answers)["f1"]


@pytest.mark.parametrize(
    "method",
    [
        "head_layers=1",
        "head_layers=3",
        "head_layers=6",
        "last_layers=4",
        "precision=bf16",
        "architecture=bidaf vectors=learn batch_size=16 optimizer=adamw epochs=4",
    ],
)
def test_each_method_learns(toy, encoder, tmp_path, method):
    folder = train(toy, tmp_path, encoder, *FAST, "epochs=7", *method.split())
    assert f1_of(folder, toy) > 95


@pytest.fixture(scope="module")
def ensemble(toy, encoder, tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        out = tmp_path_factory.mktemp("ensemble")
        return train(
            toy, out, encoder, *FAST, "epochs=10", "classifier=true", "validation_share=0.3"
        )


def test_the_classifier_learns_and_keeps_the_last_word(ensemble, toy):
    assert f1_of(ensemble, toy) > 95
    assert read(ensemble, "quoth")["calibration"]["threshold"] is None


@pytest.mark.parametrize("possible", [True, False])
@pytest.mark.parametrize("fact", ["is at Pelham Quay", "was lost"])
def test_each_branch_of_the_ensemble_rule(ensemble, tmp_path, possible, fact):
    def ask():
        context = f"The rent term ends. The ferry {fact}. The key gate ends."
        return Reader(folder).ask("Where is the ferry?", context).best

    folder = shutil.copytree(ensemble, tmp_path / "copy")
    (folder / "quoth.json").rename(folder / "aside")
    alone = ask()
    assert bool(alone) == (fact != "was lost")

    (folder / "aside").rename(folder / "quoth.json")
    weights = load_file(folder / "classifier/model.safetensors")
    weights["classifier.bias"] = np.float32([50, 0] if possible else [0, 50])
    save_file(weights, folder / "classifier/model.safetensors")
    together = ask()
    assert bool(together) == possible
    if alone and together:
        assert together.text == alone.text == "Pelham Quay"


def test_answerable_questions_alone_do_not_teach_it_always_to_answer(toy, encoder, tmp_path):
    data = write_toy(tmp_path / "answerable.jsonl", 96, unanswerable=False)
    kept = train(data, tmp_path / "runs", encoder, *FAST, "epochs=7")
    lost = train(data, tmp_path / "runs", encoder, *FAST, "epochs=7", "unanswerable_share=0")
    assert f1_of(kept, toy) > 85 > f1_of(lost, toy)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_gives_the_same_logits_in_the_graph_and_in_torch(toy, tmp_path, family):
    start = make_model(tmp_path / "start", family, task="")
    sets = "max_steps=2", "head_layers=3", "last_layers=2", "classifier=true", "validation_share=0"
    folder = train(toy, tmp_path / "runs", start, *FAST, *sets)
    ids, types = np.arange(5, 25), np.zeros(20, np.int64)
    for path, head in ((folder, "span"), (folder / "classifier", "classify")):
        expected = TorchEncoder(path, head, "cpu", None).logits(ids, types)
        np.testing.assert_allclose(
            open_encoder(path, head, Options(dtype="fp32")).logits(ids, types), expected, atol=1e-4
        )


def test_a_deep_head_loads_in_transformers_with_nothing_missing(toy, encoder, tmp_path):
    folder = train(toy, tmp_path, encoder, "max_steps=1", "head_layers=6")
    loader = transformers.AutoModelForQuestionAnswering
    assert not any(loader.from_pretrained(folder, output_loading_info=True)[1].values())
    assert transformers.AutoTokenizer.from_pretrained(folder).tokenize("ferry") == ["ferry"]


def test_continuing_keeps_what_was_learnt_and_the_models_shape(toy, encoder, tmp_path):
    first = train(toy, tmp_path, encoder, *FAST, "epochs=7", "last_layers=2")
    second = train(toy, tmp_path, first, "max_steps=1", "head_layers=3")
    assert read(second, "recipe")["last_layers"] == 2
    metrics = read(second, "metrics")
    assert (
        metrics["before"]["f1"]
        == metrics["after"]["f1"]
        == read(first, "metrics")["after"]["f1"]
        > 85
    )


@pytest.mark.parametrize("number", range(1, 17))
def test_each_of_the_papers_recipes_makes_one_folder_that_answers(tiny_model, tmp_path, number):
    data = write_toy(tmp_path / "few.jsonl", 12)
    folder = train(data, tmp_path / "runs", tiny_model, f"--recipe=paper-{number:02}", "--tiny")
    assert Reader(folder, always_answer=True).ask("Where?", "The gate.").best
    assert (folder / "classifier").is_dir() == (number in (10, 11))
