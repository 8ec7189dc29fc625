import json
from pathlib import Path

import pytest

from quoth import Reader
from quoth.bulk.answering import Batch
from quoth.bulk.cluster import Worker, blocks
from quoth.cli import main
from quoth.datasets import read_examples
from quoth.datasets.labels import LabelFile, make_label
from quoth.documents import read_file
from quoth.errors import QuothWarning

EXAMPLES = Path(__file__).parents[2] / "examples"
QUESTIONS = ["Who is the tenant?", "When does the lease end?"]


def labelled(path, document):
    for question in QUESTIONS:
        LabelFile(path).add(make_label(question, document, None))
    return path


@pytest.mark.filterwarnings("ignore:.*no calibration")
@pytest.mark.parametrize("name", ["lease.pdf", "shop-lease.docx", "studio-lease.md"])
def test_predictions_on_labels_are_those_of_the_page(tiny_model, tmp_path, name):
    document, out = read_file(EXAMPLES / name), tmp_path / "out.jsonl"
    path = labelled(tmp_path / "labels.jsonl", document)
    assert [example.source for example in read_examples(path)] == [document, document]
    options = ["--out", str(out), "--model", str(tiny_model), "--always-answer"]
    assert main(["predict", str(path), *options]) == 0
    reader = Reader(tiny_model, always_answer=True)
    expected = [reader.ask(question, document).to_dict()["answers"] for question in QUESTIONS]
    assert [json.loads(line)["answers"] for line in out.read_text().splitlines()] == expected
    [block] = blocks([Batch(document, {"key": QUESTIONS[0]})])
    reply = json.loads(Worker(reader.options, None)({"block": block})["reply"])
    assert reply["rows"][0][1]["answers"] == expected[0]


@pytest.mark.parametrize(("old", "new"), [("Finch", "Wren"), ('"blocks": [[0', '"blocks": [[999')])
def test_an_edited_document_is_read_as_plain_text(tmp_path, old, new):
    path = labelled(tmp_path / "labels.jsonl", read_file(EXAMPLES / "lease.pdf"))
    path.write_text(path.read_text().replace(old, new))
    with pytest.warns(QuothWarning, match="edited"):
        assert all(example.source == example.context for example in read_examples(path))
