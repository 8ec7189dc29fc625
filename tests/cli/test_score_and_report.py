import json
from pathlib import Path

import pytest

from quoth.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(
        "id,question,context,answer\na,Who?,Al left.,Al\nb,Why?,Al left.,\n"
    )
    Path("half.json").write_text('{"a": "Al", "other": "Bo"}')
    Path("unrelated.json").write_text('{"other": "Bo"}')


def test_score_reports_missing_predictions(capsys):
    assert main(["score", "data.csv", "half.json", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out).items() >= {"f1": 50, "AvNA": 50, "total": 2, "missing": 1}.items()
    assert "no prediction for 1 of 2 questions (first: id b)" in err
    assert main(["score", "data.csv", "half.json"]) == 0
    assert capsys.readouterr().out.split()[:2] == ["exact", "50.000"]


def test_report_tells_files_of_one_name_apart():
    Path("new").mkdir()
    Path("new/half.json").write_text('{"a": "Al", "b": ""}')
    assert main(["report", "data.csv", "half.json", "new/half.json", "--out", "r.html"]) == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert "Compared with half.json" in page
    assert "+50.00" in page


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score data.csv unrelated.json", "made from this data set"),
        ("score data.csv absent.json", "Cannot read absent.json"),
        ("score half.json data.csv", "the 'question' is missing"),
        ("report data.csv --out r.html", "at least one file"),
        ("report data.csv half.json --out half.json", "ends in .html"),
    ],
)
def test_bad_input(capsys, command, message):
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
