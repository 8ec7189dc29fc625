"""What runs on a CUDA GPU gives what the CPU gives. Without one, these are skipped."""

import pytest
import torch

import quoth
from quoth import Reader
from quoth.cli import main
from tests.tiny import FAMILIES, make_model
from tests.training.test_learning import f1_of
from tests.training.toys import FAST, toy_rows, train, write_toy

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA GPU."),
    pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning"),
]
PAIRS = [(row["question"], row["context"]) for row in toy_rows(12)]


def assert_reads_alike(model):
    on_cpu = Reader(model, dtype="fp32", always_answer=True)
    on_gpu = Reader(model, device="cuda", always_answer=True)
    for one, other in zip(on_cpu.ask_many(PAIRS), on_gpu.ask_many(PAIRS), strict=True):
        assert (other.best.start, other.best.end) == (one.best.start, one.best.end)
        assert other.best.confidence == pytest.approx(one.best.confidence, abs=1e-3)
    assert torch.cuda.memory_allocated()


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_reads_as_on_the_cpu(family, tmp_path):
    assert_reads_alike(make_model(tmp_path, family, initializer_range=0.5))


@pytest.mark.parametrize("method", ["precision=bf16", "precision=fp16", "architecture=bidaf"])
def test_a_reader_trained_on_the_gpu_reads_on_both(method, tmp_path, capsys):
    toy, encoder = write_toy(tmp_path / "toy.jsonl", 96), make_model(tmp_path / "model", task="")
    more = ["vectors=learn", "batch_size=16", "optimizer=adamw"] if "bidaf" in method else []
    folder = train(toy, tmp_path / "runs", encoder, *FAST, "epochs=12", method, *more)
    assert "on cuda" in capsys.readouterr().err
    assert f1_of(folder, toy) > 95
    assert_reads_alike(folder)


def test_the_default_model_answers_through_the_command_and_the_pipeline(capsys):
    question, text = "Where is the ferry moored?", "The ferry is moored at Pelham Quay all winter."
    assert main(["ask", question, "--text", text, "--device", "cuda"]) == 0
    assert "Pelham Quay" in capsys.readouterr().out
    ask = quoth.pipeline("question-answering", device=0)
    assert ask(question=question, context=text)["answer"] == "Pelham Quay"
