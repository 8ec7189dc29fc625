import json

from quoth import Reader
from quoth.cli import main


def labels(path, count):
    rows = [
        {
            "question": "How many sheep are there?",
            "context": f"There are {n} sheep.",
            "answers": [str(n)],
        }
        for n in range(2, count + 2)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def test_the_calibrated_folder_is_a_model_with_the_same_answers(reader, tmp_path, capsys):
    out = tmp_path / "model"
    assert (
        main(
            ["calibrate", labels(tmp_path / "a.jsonl", 40), "--precision", "0.8", "--out", str(out)]
        )
        == 0
    )
    assert "Answered: 100.0% of 40 questions" in capsys.readouterr().out
    calibrated, pair = Reader(out), ("How many goats are there?", "There are 12 goats.")
    assert calibrated.calibration.precision == 0.8
    assert calibrated.attempt(*pair).evidence == reader.attempt(*pair).evidence


def test_too_few_questions_are_refused_and_nothing_is_written(tmp_path, capsys):
    out = tmp_path / "model"
    assert (
        main(
            ["calibrate", labels(tmp_path / "a.jsonl", 5), "--precision", "0.9", "--out", str(out)]
        )
        == 2
    )
    assert "only 5 labelled questions" in capsys.readouterr().err
    assert not out.exists()


def test_copies_of_a_question_are_no_further_evidence(tmp_path, capsys):
    data = tmp_path / "a.jsonl"
    labels(data, 5)
    data.write_text(data.read_text() * 12)
    assert main(["calibrate", str(data), "--precision", "0.9", "--out", f"{tmp_path}/model"]) == 2
    assert "only 5 labelled questions" in capsys.readouterr().err


def test_a_folder_that_cannot_be_made_is_refused_first(tmp_path, capsys):
    data = labels(tmp_path / "a.jsonl", 5)
    assert main(["calibrate", data, "--precision", "0.9", "--out", f"{data}/model"]) == 2
    assert "a.jsonl is a file" in capsys.readouterr().err
