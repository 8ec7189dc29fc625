"""Commands that are killed as they write, run out of disk, lose their cache, or run twice."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from quoth.cli import main
from quoth.storage import staged, write_whole
from tests.training.toys import write_toy

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")
EXAMPLES = Path(__file__).parents[1] / "examples"

# A write past the size limit fails as on a full disk or, with the signal's own action, kills.
LIMITED = """
import resource, signal, sys
from quoth.cli import main
_, size, kills, *arguments = sys.argv
signal.signal(signal.SIGXFSZ, signal.SIG_DFL if kills == "True" else signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(size), int(size)))
sys.exit(main(arguments))
"""


def limited(arguments, size, kills=False):
    command = [sys.executable, "-B", "-c", LIMITED, str(size), str(kills), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def content(path):
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file.read_bytes() for file in files]


@pytest.fixture(params=["predict", "table", "report", "calibrate"])
def writer(request, tiny_model, tmp_path):
    """A command's arguments up to `--out`, a name to write, and what an unbroken run writes."""
    data, model = write_toy(tmp_path / "toy.jsonl", 40), ["--model", tiny_model]
    if request.param == "report":
        answers = {f"q{number}": "March" for number in range(40)}
        (tmp_path / "given.json").write_text(json.dumps(answers))
    arguments, name = {
        "predict": (["predict", data, *model], "out.jsonl"),
        "table": (["table", EXAMPLES / "questions.txt", EXAMPLES / "lease.pdf", *model], "out.csv"),
        "report": (["report", data, tmp_path / "given.json"], "out.html"),
        "calibrate": (["calibrate", data, "--precision", "0.001", *model], "out"),
    }[request.param]
    arguments = [*map(str, arguments), "--out"]
    assert main([*arguments, str(tmp_path / "whole" / name)]) == 0
    return arguments, tmp_path / name, content(tmp_path / "whole" / name)


@pytest.mark.parametrize("kills", [True, False], ids=["killed", "full-disk"])
def test_a_broken_write_leaves_no_part_and_the_next_run_is_whole(writer, kills):
    arguments, out, whole = writer
    for size in random.Random(0).sample(range(1, max(map(len, whole))), 2):
        done = limited([*arguments, out], size, kills)
        assert not out.exists()
        if kills:
            assert done.returncode == -signal.SIGXFSZ
        else:
            assert done.returncode == 2
            assert "Traceback" not in done.stderr
            assert f"{out}: File too large" in done.stderr
    assert main([*arguments, str(out)]) == 0
    assert content(out) == whole


def test_two_commands_that_write_one_place_leave_it_whole(writer):
    arguments, out, whole = writer
    command = [sys.executable, "-m", "quoth", *arguments, out]
    both = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    assert not any("Traceback" in process.communicate()[1] for process in both)
    assert sorted(process.returncode for process in both) in ([0, 0], [0, 2])
    assert content(out) == whole


@pytest.mark.parametrize("fault", ["unwritable", "full", "garbled"])
def test_a_fault_in_the_cache_changes_no_answer(fault, tiny_model, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setenv("QUOTH_CACHE", str(cache))
    arguments = ["ask", "Who is the tenant?", str(EXAMPLES), "--model", str(tiny_model), "--json"]
    arguments.append("--always-answer")
    size = 2**40
    sound = limited(arguments, size).stdout
    if fault == "unwritable":
        shutil.rmtree(cache)
        cache.touch()
    elif fault == "full":
        shutil.rmtree(cache / "quoth-parsed")
        size = 100
    else:
        for path in filter(Path.is_file, cache.rglob("*")):
            with path.open("r+b") as file:
                file.seek(path.stat().st_size // 2)
                file.write(b"\xff" * 200)
    done = limited(arguments, size)
    assert (done.returncode, done.stdout) == (0, sound)


@pytest.mark.parametrize("share", [0.5, 1.5], ids=["in-the-weights", "in-the-optimiser"])
def test_training_that_runs_out_of_disk_says_so_and_resumes(share, tiny_model, tmp_path):
    data, size = write_toy(tmp_path / "toy.jsonl", 12), tiny_model / "model.safetensors"
    arguments = ["train", data, "--model", tiny_model, "--out", tmp_path / "runs"]
    done = limited([*arguments, "--set=epochs=12"], int(share * size.stat().st_size))
    [run] = (tmp_path / "runs").iterdir()
    assert done.returncode == 2
    assert done.stderr.endswith(f"quoth train --resume {run}\n")
    assert not (run / "config.json").exists()
    assert main(["train", "--resume", str(run)]) == 0


def test_a_draft_left_by_a_killed_command_goes_and_one_in_use_stays(tmp_path):
    target, old = tmp_path / "out[1].txt", tmp_path / ".out[1].txt.0123abcd.partial"
    old.mkdir()
    os.utime(old, (time.time() - 7200,) * 2)
    with staged(target) as draft:
        draft.write_text("last")
        write_whole(target, "first")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["last"]
