"""`quoth train` and `quoth runs`, as a user meets them."""

import json
import socket
from dataclasses import replace
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from quoth import Reader
from quoth.cli import main
from quoth.training.runs import open_run
from tests.tiny import make_model
from tests.training.toys import FAST, arguments, read, train, write_toy


@pytest.fixture(scope="module")
def plenty(tmp_path_factory):
    return write_toy(tmp_path_factory.mktemp("plenty") / "toy.jsonl", 320)


@pytest.fixture(scope="module")
def trained(plenty, encoder, tmp_path_factory):
    return train(plenty, tmp_path_factory.mktemp("runs"), encoder, *FAST, "epochs=2")


def test_a_run_folder_holds_its_whole_record(trained):
    record = read(trained, "run")
    assert (record["seed"], record["data"][0]["items"]) == (0, 320)
    assert {"quoth", "torch", "transformers"} < record["versions"].keys()
    assert read(trained, "recipe")["learning_rate"] == 3e-3
    assert read(trained, "metrics")["after"]["f1"] > 90
    assert 0 < read(trained, "quoth")["calibration"]["threshold"] < 1
    assert read(trained, "quoth")["calibration"]["precision"] is None
    assert len(read(trained, "predictions")) == 32
    assert "left" in (trained / "train.log").read_text()
    assert "Where is the" in (trained / "report.html").read_text()
    events = EventAccumulator(str(trained / "tensorboard/reader")).Reload()
    assert len(events.Scalars("train/loss")) == 36
    assert events.Scalars("validation/F1")


def test_a_run_that_goes_downhill_stops_early_keeps_its_best_and_says_so(
    trained, plenty, tmp_path, capsys
):
    # The rate climbs all the way to one that ruins the model.
    sets = "learning_rate=0.3", "warmup=1", "epochs=8", "patience=1", "precision=fp32"
    metrics = read(train(plenty, tmp_path, trained, *sets), "metrics")
    history = metrics["reader"]
    assert history["kept_step"] < history["steps"] < 8 * 18
    best = history["checks"][str(history["kept_step"])]
    assert best == max(history["checks"].values()) > history["checks"][str(history["steps"])]
    assert metrics["after"]["f1"] >= best - 4
    assert "Stopped early" in capsys.readouterr().err

    train(plenty, tmp_path, trained, "learning_rate=1", "max_steps=3")
    assert "worse than the model that it started from" in capsys.readouterr().err


def test_a_few_questions_still_finish_and_open_no_socket(tiny_model, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(socket.socket, "__init__", lambda *_, **__: pytest.fail("a socket"))
    folder = train(write_toy(tmp_path / "few.jsonl", 10), tmp_path / "runs", tiny_model)
    out, err = capsys.readouterr()
    assert "too few validation questions" in err
    assert "before" in out and out.splitlines()[-1] == str(folder)


@pytest.mark.parametrize("share", [0, 0.1])
def test_too_few_to_calibrate_on_keep_the_starting_models_calibration(share, tmp_path, capsys):
    start = Path(__file__).parents[1] / "stored" / "model-v1"
    data, sets = write_toy(tmp_path / "few.jsonl", 20), ["classifier=false", "max_steps=1"]
    folder = train(data, tmp_path / "runs", start, *sets, f"validation_share={share}")
    assert Reader(folder).calibration == replace(Reader(start).calibration, precision=None)
    assert "are kept" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({}, "no labelled questions"),
        ({"answers": []}, "nothing to learn from"),
        ({"answers": ["elsewhere"]}, "exact words"),
    ],
)
def test_bad_data_is_refused_before_a_folder_is_made(encoder, tmp_path, capsys, row, message):
    (tmp_path / "bad.jsonl").write_text(
        json.dumps({"question": "Where?", "context": "Here."} | row)
    )
    assert main(arguments(tmp_path / "bad.jsonl", tmp_path / "runs", encoder)) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "runs").exists()


def test_runs_compares_finished_and_unfinished_runs(toy, encoder, tmp_path, capsys):
    done = train(toy, tmp_path, encoder, "--recipe=paper-05", "max_steps=1")
    assert main(arguments(toy, tmp_path, encoder, "learning_rate=100", "weight_decay=1e30")) == 2
    assert "diverged" in capsys.readouterr().err
    assert main(["runs", str(tmp_path), "--json"]) == 0
    first, second = json.loads(capsys.readouterr().out)
    assert (first["run"], first["head_layers"]) == (done.name, 3)
    assert first["f1"] == read(done, "metrics")["after"]["f1"]
    assert (second["status"], second["f1"]) == ("unfinished", None)
    assert main(["runs", str(tmp_path)]) == 0
    assert "learning_rate=100" in capsys.readouterr().out.splitlines()[2]

    with open_run(tmp_path / second["run"]).claimed():
        assert main(["train", "--resume", str(tmp_path / second["run"])]) == 2
    assert "another process" in capsys.readouterr().err


def test_resuming_a_finished_run_changes_nothing(trained, capsys):
    written = (trained / "model.safetensors").stat().st_mtime_ns
    assert main(["train", "--resume", str(trained)]) == 0
    assert (trained / "model.safetensors").stat().st_mtime_ns == written
    assert main(["train", "--resume", str(trained), "--set", "epochs=9"]) == 2
    assert main(["train", "--resume", str(trained.parent)]) == 2
    assert str(trained) in capsys.readouterr().err.splitlines()[-1]


def test_a_newer_run_is_refused(tmp_path, capsys):
    (tmp_path / "run.json").write_text('{"format": 99}')
    assert main(["train", "--resume", str(tmp_path)]) == 2
    assert "Upgrade Quoth" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")
def test_an_encoder_that_was_a_one_label_classifier_trains_as_a_reader(tmp_path):
    ranker = make_model(tmp_path / "ranker", task="SequenceClassification", num_labels=1)
    run = train(write_toy(tmp_path / "toy.jsonl", 12), tmp_path / "runs", ranker, "max_steps=1")
    assert Reader(run, always_answer=True).ask("Where?", "At the gate.").best


def test_a_run_from_a_run_is_not_judged_on_what_that_one_learnt(trained, plenty, tmp_path):
    second = train(plenty, tmp_path, trained, "max_steps=1", "validation_share=0.3")
    assert read(second, "predictions").keys() == read(trained, "predictions").keys()
