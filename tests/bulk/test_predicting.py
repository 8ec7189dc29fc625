import json
import signal

import pytest

from quoth import Reader
from quoth.cli import main
from quoth.datasets.predictions import read_predictions
from tests.bulk.commands import journalled, part_way, read_rows, write_data


@pytest.fixture
def predict(tmp_path, tiny_model):
    return ["predict", str(tmp_path / "data.jsonl"), "--model", str(tiny_model), "--always-answer"]


@pytest.mark.filterwarnings("ignore::quoth.QuothWarning")
def test_each_format_holds_what_ask_gives_in_input_order(tmp_path, tiny_model, predict):
    data = write_data(tmp_path / "data.jsonl", 40)
    reader = Reader(tiny_model, always_answer=True)
    expected = [{"id": r["id"], **reader.ask(r["question"], r["context"]).to_dict()} for r in data]
    for name in ("out.jsonl", "out.json", "out.csv"):
        assert main([*predict, "--out", str(tmp_path / "new" / name), "--threads", "3"]) == 0
        texts = {key: p.text for key, p in read_predictions(tmp_path / "new" / name).items()}
        assert texts == {row["id"]: row["answers"][0]["text"] for row in expected}
    assert read_rows(tmp_path / "new/out.jsonl") == expected
    assert len(list((tmp_path / "new").iterdir())) == 3


def test_a_bad_question_gets_an_error_and_the_run_goes_on(tmp_path, predict, capsys):
    questions = ["???", "why " * 900, "Where is the gate?"]
    rows = [{"id": n, "question": q, "context": "By the quay."} for n, q in enumerate(questions)]
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert main([*predict, "--out", str(tmp_path / "out.jsonl")]) == 0
    empty, overlong, good = read_rows(tmp_path / "out.jsonl")
    assert "empty" in empty["error"] and "too long" in overlong["error"] and "error" not in good
    assert [len(row["answers"]) for row in (empty, overlong, good)] == [0, 0, 1]
    assert "2 of 3 questions could not be asked" in capsys.readouterr().err


def test_it_goes_on_after_ctrl_c_and_a_kill(tmp_path, predict, capsys):
    write_data(tmp_path / "data.jsonl", 600)
    out, whole = tmp_path / "out.jsonl", tmp_path / "whole.jsonl"
    out.write_text("earlier")
    with part_way(predict, out) as process:
        process.send_signal(signal.SIGINT)
        assert "Run the same command again" in process.communicate()[1]
        assert process.returncode == 130
    with part_way(predict, out) as process:
        process.send_signal(signal.SIGSTOP)
        assert main([*predict, "--out", str(out)]) == 2
        assert "Another run" in capsys.readouterr().err
    kept = journalled(out)
    assert 0 < kept < 600 and out.read_text() == "earlier"
    assert main([*predict, "--out", str(out)]) == main([*predict, "--out", str(whole)]) == 0
    assert f"Resuming: {kept} of 600" in capsys.readouterr().err
    assert out.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "out.txt"], "which format"),
        (["--out", "data.jsonl"], "is an input"),
        (["--out", "link.json"], "is an input"),
        (["--out", "folder.json"], "is a folder"),
        (["--out", "data.jsonl/out.json"], "Cannot write"),
        (["--out", "out.json", "--workers", "2"], "Add --ray"),
        (["--out", "out.json", "--ray", "lease.pdf"], "HOST:PORT"),
        (["--out", "out.json", "--ray", "--workers", "0"], "1 or more"),
        (["--out", "out.json"], "Unknown model"),
    ],
)
def test_bad_arguments_are_refused_before_the_work(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    data = write_data(tmp_path / "data.jsonl", 2)
    (tmp_path / "link.json").symlink_to("data.jsonl")
    (tmp_path / "folder.json").mkdir()
    assert main(["predict", "data.jsonl", "--model", "./missing", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert read_rows(tmp_path / "data.jsonl") == data
    assert len(list(tmp_path.iterdir())) == 3


def test_the_model_is_an_input_too(tmp_path, tiny_model, predict, capsys):
    write_data(tmp_path / "data.jsonl", 2)
    assert main([*predict, "--out", str(tiny_model / "config.json")]) == 2
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"question": "Who?", "text": "Al."}'),
        ("a.json", '{"data": [{"paragraphs": [{"context": "Al.", "qas": [{"question": "Wh'),
        ("a.csv", "question,context\nWho?,Al, not Bo."),
    ],
)
def test_another_data_set_is_never_overwritten(tmp_path, predict, capsys, name, content):
    write_data(tmp_path / "data.jsonl", 1)
    (tmp_path / name).write_text(content)
    assert main([*predict, "--out", str(tmp_path / name)]) == 2
    assert "is a data set" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == content


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_earlier_predictions_are_replaced(tmp_path, predict, name):
    for count in (1, 2):
        write_data(tmp_path / "data.jsonl", count)
        assert main([*predict, "--out", str(tmp_path / name)]) == 0
    assert len(read_predictions(tmp_path / name)) == 2
