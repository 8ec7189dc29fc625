"""Whatever a file holds, reading it gives sound records or an InputError."""

import csv
import gzip
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets import read_examples
from quoth.datasets.predictions import read_predictions
from quoth.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")

OPTIONAL = ["id", "title", "answers", "answer_start", "is_impossible", "text"]
KEYS = [
    *OPTIONAL,
    *["data", "paragraphs", "qas", "question", "context", "header", "confidence", "start"],
    *["detected_answers", "char_spans", "quoth_labels", "context_of"],
]
texts = st.text("ab \r\n\t,;\"'[]{}1é😀", max_size=12) | st.text(max_size=5)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | texts | st.just("\ud800")
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)
answers = st.fixed_dictionaries({"text": texts}, optional={"answer_start": scalars})
rows = st.fixed_dictionaries(
    {"question": texts, "context": texts},
    optional={"id": st.sampled_from(["a", "a#2", 1]), "answers": st.lists(answers, max_size=2)},
)
odd_rows = st.builds(dict.__or__, rows, st.dictionaries(st.sampled_from(KEYS), values, max_size=2))
json_lines = st.lists(rows | odd_rows | values, max_size=3).map(
    lambda items: "\n".join(map(json.dumps, items)).encode()
)


@st.composite
def tables(draw):
    header = draw(st.sampled_from([["question", "context"], ["Id", "Predicted"]]))
    header = header + draw(st.lists(st.sampled_from(OPTIONAL), max_size=3))
    cells = st.lists(texts | values.map(repr), min_size=len(header), max_size=len(header))
    file = io.StringIO()
    writer = csv.writer(file, delimiter=draw(st.sampled_from(",;\t")))
    writer.writerows([header, *draw(st.lists(cells, max_size=3))])
    return file.getvalue().encode()


@st.composite
def damaged(draw):
    data = draw(json_lines | tables() | json_lines.map(lambda data: gzip.compress(data, mtime=0)))
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.integers(0, 9)) :]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@pytest.mark.parametrize(
    "contents", [json_lines, tables(), damaged(), st.binary()], ids=["json", "csv", "cut", "bytes"]
)
@given(data=st.data())
def test_any_file(path, contents, data):
    path.write_bytes(data.draw(contents))
    with suppress(InputError):
        examples = read_examples(path)
        assert len({example.id for example in examples}) == len(examples) > 0
        for example in examples:
            assert example.question.strip()
            for gold in example.answers or ():
                assert gold.text == gold.text.strip() != ""
                assert gold.start is None or example.context.startswith(gold.text, gold.start)
    with suppress(InputError):
        for prediction in read_predictions(path).values():
            assert isinstance(prediction.text, str)
            assert prediction.confidence is None or 0 <= prediction.confidence <= 1
