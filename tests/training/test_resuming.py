"""However a run is broken off or shared out, it ends with the same weights."""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from quoth.cli import main
from tests.training.toys import FAST, arguments, read, train, write_toy

SETS = "epochs=6", "classifier=true", "moving_average=0.9", "learning_rate=1e-3", "head_layers=3"


def assert_same_weights(one, other, tolerance=0.0):
    expected = load_file(one / "model.safetensors")
    for name, weight in load_file(other / "model.safetensors").items():
        np.testing.assert_allclose(weight, expected[name], rtol=0, atol=tolerance, err_msg=name)


@pytest.fixture(scope="module")
def killed(toy, encoder, tmp_path_factory):
    """A run that was killed soon after its first checkpoint."""
    out = tmp_path_factory.mktemp("killed")
    command = [sys.executable, "-m", "quoth", *arguments(toy, out, encoder, *SETS)]
    threads = {"OMP_NUM_THREADS": str(torch.get_num_threads())}  # they set the order of sums
    with subprocess.Popen(command, env=os.environ | threads) as process:
        while not any(out.glob("*/checkpoints/reader/checkpoint-*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    (folder,) = out.iterdir()
    return folder


@pytest.fixture(scope="module")
def unbroken(toy, encoder, tmp_path_factory):
    return train(toy, tmp_path_factory.mktemp("unbroken"), encoder, *SETS)


@pytest.fixture
def folder(killed, tmp_path):
    return shutil.copytree(killed, tmp_path / "moved")


def test_a_killed_run_ends_as_an_unbroken_one(folder, unbroken, capsys):
    assert main(["ask", "Where?", "--text", "Here.", "--model", str(folder)]) == 2
    assert main(["train", "--resume", str(folder)]) == 0
    assert "going on from step" in capsys.readouterr().err
    assert_same_weights(folder, unbroken)
    assert_same_weights(folder / "classifier", unbroken / "classifier")
    assert read(folder, "metrics") == read(unbroken, "metrics")
    assert not (folder / "checkpoints").exists()


def test_a_half_written_checkpoint_is_not_used(folder, unbroken, capsys):
    for path in folder.glob("checkpoints/reader/checkpoint-*/optimizer.pt"):
        os.truncate(path, 100)
    (folder / "checkpoints/reader/checkpoint-99").mkdir()
    assert main(["train", "--resume", str(folder)]) == 0
    assert "going on from step" not in capsys.readouterr().err
    assert_same_weights(folder, unbroken)


def test_a_checkpoint_cannot_run_code(folder, tmp_path, capsys):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for checkpoint in folder.glob("checkpoints/reader/checkpoint-*"):
        torch.save(Planted(), checkpoint / "optimizer.pt")
        size = {"optimizer.pt": (checkpoint / "optimizer.pt").stat().st_size}
        (checkpoint / "sizes.json").write_text(json.dumps(read(checkpoint, "sizes") | size))
    assert main(["train", "--resume", str(folder)]) == 2
    assert "not a checkpoint of Quoth's" in capsys.readouterr().err
    assert not (tmp_path / "ran").exists()


def test_changed_data_is_refused(folder, tmp_path, capsys):
    record = read(folder, "run")
    record["data"][0]["path"] = str(write_toy(tmp_path / "toy.jsonl", 96, seed=1))
    (folder / "run.json").write_text(json.dumps(record))
    assert main(["train", "--resume", str(folder)]) == 2
    assert "has changed since this run began" in capsys.readouterr().err


def test_two_processes_and_accumulation_match_one_process(toy, encoder, tmp_path):
    # Batches of 5 leave a last batch that cannot be shared evenly. Adadelta does not blow up
    # rounding errors in gradients that should be zero, as Adam does.
    sets = *FAST, "epochs=2", "batch_size=5", "optimizer=adadelta", "learning_rate=1"
    alone = train(toy, tmp_path / "one", encoder, *sets)
    launcher = ["torch.distributed.run", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    launcher += ["--local-addr=127.0.0.1", "--nproc-per-node=2", "-m", "quoth"]
    command = arguments(toy, tmp_path / "two", encoder, *sets, "accumulation=2")
    done = subprocess.run(
        [sys.executable, "-m", *launcher, *command], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    (shared,) = (tmp_path / "two").iterdir()
    assert done.stdout.count(str(shared)) == 1
    assert_same_weights(alone, shared, 2e-4)
    with pytest.raises(AssertionError):
        assert_same_weights(alone, train(toy, tmp_path, encoder, *sets, "seed=1"), 2e-4)
