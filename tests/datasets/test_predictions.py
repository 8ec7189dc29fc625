import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets.predictions import (
    Prediction,
    check_output,
    read_predictions,
    read_predictions_for,
    write_predictions,
)
from quoth.errors import InputError, collected_warnings
from quoth.records import Answer, Example, Result


def row(name, text):
    place = {"source": "text", "start": 3, "end": 3 + len(text), "excerpt_start": 0}
    answers = (Answer(text=text, confidence=0.75, excerpt=text, **place),) if text else ()
    return {"id": name, **Result("Who?", answers).to_dict()}


ROWS = [row("b", 'Zoë, "Z"'), row("a", "")]


def test_the_leaderboard_file_is_the_papers(tmp_path):
    write_predictions(tmp_path / "p.CSV", ROWS)
    assert (tmp_path / "p.CSV").read_bytes() == 'Id,Predicted\r\na,\r\nb,"Zoë, ""Z"""\r\n'.encode()


def test_the_official_file_maps_ids_to_texts(tmp_path):
    write_predictions(tmp_path / "p.json", ROWS)
    assert json.loads((tmp_path / "p.json").read_bytes()) == {"a": "", "b": 'Zoë, "Z"'}


def test_json_lines_keep_everything_in_order(tmp_path):
    path = tmp_path / "p.jsonl"
    write_predictions(path, iter(ROWS))
    assert [json.loads(line) for line in path.read_bytes().splitlines()] == ROWS
    assert read_predictions(path) == {"b": Prediction('Zoë, "Z"', 0.75, 3, 11), "a": Prediction("")}


@pytest.mark.parametrize("suffix", [".json", ".csv", ".jsonl"])
@given(
    texts=st.dictionaries(
        st.sampled_from(["id", "answers", "question", "context", "data", "7", "é#2"]),
        st.text('a ,;"\t\r\n\u2028é語😀'),
        min_size=1,
    )
)
def test_what_is_written_is_read_back(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    write_predictions(path, (row(name, text) for name, text in texts.items()))
    assert {name: each.text for name, each in read_predictions(path).items()} == texts


def test_a_failure_leaves_the_earlier_file(tmp_path):
    def rows():
        yield ROWS[0]
        raise KeyboardInterrupt

    path = tmp_path / "p.jsonl"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_predictions(path, rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.jsonl"):
        check_output(tmp_path / "p.txt")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": "x", "a": "y"}', "'a' occurs twice"),
        ("id;predicted\na;x\na;y\n", "'a' occurs twice"),
        ('{"id": "a", "answers": [{"text": "x", "confidence": 7}]}', "from 0 to 1"),
        ('{"id": "a", "answer": "x"}\n{"id": "b", "answer": "y"}', "line 1: expected 'answers'"),
        ('{"version": "2", "data": []}', "is a data set"),
        ('{"id": "a", "question": "Who?", "context": "x", "answers": []}', "is a data set"),
    ],
)
def test_bad_predictions_are_refused(tmp_path, content, message):
    (tmp_path / "p").write_text(content)
    with pytest.raises(InputError, match=message):
        read_predictions(tmp_path / "p")


def test_a_prediction_for_another_question_under_the_same_id_is_left_out(tmp_path):
    write_predictions(tmp_path / "p.jsonl", ROWS)
    examples = [Example("a", "Where?", "text", ()), Example("b", "who", "text", ())]
    with collected_warnings() as warnings:
        assert list(read_predictions_for(examples, tmp_path / "p.jsonl")) == ["b"]
    assert "answers another question" in warnings[0]
