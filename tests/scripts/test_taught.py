import json

import pytest

from quoth.errors import InputError
from quoth.search.loading import as_library
from scripts import taught
from scripts.calibrate_catalogue import TUNE


def packages(path):
    return {json.loads(line)["package"] for line in path.read_bytes().splitlines()}


def test_no_manual_that_teaches_the_model_also_measures_it():
    measured = packages(TUNE) | packages(TUNE.with_name("report.jsonl"))
    assert not packages(taught.MANUALS) & measured


def test_every_invented_answer_is_still_at_its_place():
    answers = [(e.context, gold) for e in taught.invented() for gold in e.answers]
    assert len(answers) == 780
    assert all(text[gold.start :].startswith(gold.text) for text, gold in answers)


def test_only_a_manuals_stretch_is_read_and_a_changed_manual_is_refused(tmp_path, monkeypatch):
    text = "The port is 80.\n\nThe pump runs at dusk.\n\nIt stops at dawn."
    questions = [["when does it run", "dusk", 34], ["which port"]]
    row = {"package": "pump", "path": "a.txt", "start": 17, "end": 39, "questions": questions}
    monkeypatch.setattr(taught, "MANUALS", tmp_path / "rows.jsonl")
    taught.MANUALS.write_text(json.dumps(row))
    (tmp_path / "pump").mkdir()
    (tmp_path / "pump" / "a.txt").write_text(text)

    _, unanswerable = taught.on_manuals(tmp_path)
    assert unanswerable.answers == ()
    assert as_library(unanswerable.source).view(0).text == "The pump runs at dusk."

    (tmp_path / "pump" / "a.txt").write_text(f"New. {text}")
    with pytest.raises(InputError, match=r"a\.txt does not read as it did"):
        list(taught.on_manuals(tmp_path))
