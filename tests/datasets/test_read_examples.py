import csv
import gzip
import json
import re

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets import files, read_examples
from quoth.errors import InputError, QuothWarning
from quoth.records import Example, Gold

pytestmark = pytest.mark.filterwarnings("error")

CONTEXT = 'Renée opened the café, "Le Phare"; it closed in 1998.'
EXPECTED = [
    Example("1", "When did it close?", CONTEXT, (Gold("1998", 48),)),
    Example("2", "Who bought it?", CONTEXT, ()),
]
QAS = [
    {
        "id": 1,
        "question": "When did it close?",
        "answers": [{"text": "1998", "answer_start": "48"}],
    },
    {"id": 2, "question": "Who bought it?", "answers": [], "is_impossible": True},
]
SQUAD = json.dumps({"data": [{"paragraphs": [{"context": CONTEXT, "qas": QAS}]}]}, indent=1)
FLAT = [
    {
        "id": e.id,
        "question": e.question,
        "context": e.context,
        "answers": {
            "text": [gold.text for gold in e.answers],
            "answer_start": [gold.start for gold in e.answers],
        },
    }
    for e in EXPECTED
]
CELL = '"' + CONTEXT.replace('"', '""') + '"'


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(header="id,question,context,answer", between=",", cell=CELL, answers=("1998", "")):
    rows = [
        between.join([e.id, e.question, cell, a]) for e, a in zip(EXPECTED, answers, strict=True)
    ]
    return "\n".join([header.replace(",", between), *rows, ""])


@pytest.fixture
def read(tmp_path):
    def read(content, name="data"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_examples(path)

    return read


FORMS = {
    "squad.json": SQUAD,
    "squad.json.gz": gzip.compress(SQUAD.encode()),
    "utf-16.json": SQUAD.encode("utf-16"),
    "rows.jsonl": lines(*FLAT),
    "lines.json": lines(*FLAT).replace("\n", "\r\n\r\n"),
    "array": json.dumps(FLAT),
    "wrapped.json": json.dumps({"data": FLAT}),
    "plain.csv": table(),
    "packed.CSV.gz": gzip.compress(table().encode()),
    "excel.csv": table("ID,Question,Context,Answer", ";").replace("\n", "\r\n").encode("cp1252"),
    "titled.csv": "\ufeff[Draft] questions,,,\n\n" + table() + ",,,\n",
    "padded.csv": table(between=", "),
    "quoted.tsv": table(between="\t").encode("utf-16"),
    "joined.tsv": table(between="\t", cell=CONTEXT),
    "flattened.csv": table("id,question,context,text,answer_start", answers=("1998,48.0", ",")),
    "pandas.csv": table(
        "id,question,context,answers",
        answers=(
            "\"{'text': array(['1998'], dtype=object), 'answer_start': array([48], dtype=int32)}\"",
            "\"{'text': array([], dtype=object), 'answer_start': array([], dtype=int32)}\"",
        ),
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_examples(read, name):
    examples = read(FORMS[name], name)
    assert examples == EXPECTED
    assert examples[0].context is examples[1].context


def test_parquet(tmp_path, read):
    path = tmp_path / "data.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(FLAT), path)
    assert read_examples(path) == EXPECTED
    with pytest.raises(InputError, match="damaged Parquet"):
        read(path.read_bytes()[:-20])


def test_mrqa_is_keyed_by_qid_and_placed_by_its_spans(read):
    detected = [{"text": "Oslo", "char_spans": [[9, 12]]}]
    qa = {"id": "x", "qid": "q", "question": "Where?", "answers": ["Oslo"]}
    paragraph = {"id": "", "context": "Oslo, or Oslo", "qas": [qa | {"detected_answers": detected}]}
    assert read(lines({"header": {"dataset": "Towns"}}, paragraph)) == [
        Example("q", "Where?", "Oslo, or Oslo", (Gold("Oslo", 9),))
    ]


def test_a_quotation_mark_may_open_a_cell_of_a_joined_tsv(read):
    (example,) = read('question\tcontext\nWho?\t"Go," said Al.\n')
    assert example.context == '"Go," said Al.'


def test_a_long_context_keeps_its_line_ends(read):
    context = " one\r\ntwo\n" * 20_000
    assert read(f'question,context\r\nWho?,"{context}"\r\n')[0].context == context


@pytest.mark.parametrize(
    "content",
    [
        "question,context\nWho?,Al did.\n",
        "question,context,answer\nWho?,Al did.,\n",
        '{"question": "Who?", "context": "Al did.", "answers": null}',
        '{"question": "Who?", "context": "Al did.", "answer": NaN}',
    ],
)
def test_no_labels_does_not_mean_unanswerable(read, content):
    assert read(content)[0].answers is None


@pytest.mark.parametrize("answer", [{"text": None}, {"text": "", "answer_start": 3}])
def test_an_answer_that_lost_its_text_does_not_mean_unanswerable(read, answer):
    with pytest.warns(QuothWarning, match="no answer text"):
        assert read(lines(FLAT[0] | {"answers": [answer]}))[0].answers is None


def test_made_ids_do_not_depend_on_the_order(read):
    one = read("question,context\nWho?,Al did.\nWho?,Bo did.\n")
    other = read("question,context\nWho?,Bo did.\nWho?,Al did.\n")
    assert one == other[::-1]
    assert one[0].id != one[1].id


def test_one_warning_counts_every_flaw(read):
    def row(name, text, start, **more):
        answers = [{"text": text, "answer_start": start}] if text else []
        return {
            "id": name,
            "question": "Who?",
            "context": "Then Al did.",
            "answers": answers,
        } | more

    content = lines(
        {"id": "Index", "question": "Question", "context": "Text"},
        row("a", " Al ", 4),
        row("a", "Al", 1),
        row("a#2", "Bo", 5),
        row("b", "", 0, is_impossible=False),
        row("c", "Al", 5, question=" "),
        row("d", "Al", 5, is_impossible="TRUE"),
        row("e", "", 0, context=""),
    )
    with pytest.warns(QuothWarning) as caught:
        examples = read(content)
    al = (Gold("Al", 5),)
    assert [(example.id, example.answers) for example in examples] == [
        ("a", al),
        ("a#3", al),
        ("a#2", (Gold("Bo", None),)),
        ("b", None),
        ("d", al),
        ("e", ()),
    ]
    (warning,) = caught
    assert str(warning.message).count(": 1 (first: ") == 8
    assert "no question: 1 (first: line 6)" in str(warning.message)


REFUSED = {
    "is empty": "\n",
    "holds no questions": '{"data": []}',
    "line 2, column 15, is not valid JSON": lines(FLAT[0]) + '{"question": 1',
    r"at data\[0\].qas\[0\]: the 'context' is missing": '{"data": [{"qas": [{"question": "a"}]}]}',
    "should be text, but is": '{"question": "Who?", "context": ["a"]}',
    "half of a character": r'{"question": "Who?", "context": "a\ud83d"}',
    "nested": "[" * 200_000,
    "damaged gzip": gzip.compress(SQUAD.encode())[:-9],
    "Save it as CSV": b"PK\x03\x04\x14\x00",
    "columns 'question' and 'context'": "ask,about\nWho?,Al did.\n",
    "two 'question' columns": "question,context,Question\nWho?,Al did.,Why?\n",
    "line 3 does not fit the header: 3 cells": "question,context\na,b\nWho?,Al, I think.\n",
    "line 3 does not fit the header: 1 cells": "question,context\nWho?,Al\ndid.\n",
    "line 2: a quoted cell is not closed": 'question,context\nWho?,"Al\nWhy?,So\n',
    "true or false": "question,context,is_impossible\nWho?,Al did.,maybe\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_files_are_refused_with_the_cause(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_the_size_limit_holds_after_decompression(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    for content in (b" " * 2**21, gzip.compress(b" " * 2**21)):
        with pytest.raises(InputError, match="over the limit of 1 MB"):
            read(content)


@pytest.mark.parametrize(
    "content",
    [
        table(answers=("1998.0", "")),
        table(answers=("['1998']", "[]")),
        table('id,question,context,answer,"Notes\nof the reviewer"'),
        table('A 12" record\nid,question,context,answer'),
        table("id,question,document,text,answer", cell=f"cafe.pdf,{CELL}"),
        table("id,question,paragraph,text,answer", cell=f"4,{CELL}"),
        re.sub(r'"\w+":', lambda key: key[0].title(), SQUAD),
    ],
)
def test_what_spreadsheets_and_exports_do_to_a_file_changes_nothing(read, content):
    assert read(content) == EXPECTED


@given(
    st.lists(st.sampled_from(["Renée", '"Le Phare"', "it closed", "1998"]), min_size=1, max_size=12)
)
def test_answers_as_numpy_prints_them_stay_apart(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("printed") / "data.csv"
    starts = [CONTEXT.index(text) for text in texts]
    with path.open("w", newline="") as file:
        header = ["question", "context", "answers.text", "answers.answer_start"]
        csv.writer(file).writerows([header, ["What?", CONTEXT, np.array(texts), np.array(starts)]])
    assert read_examples(path)[0].answers == tuple(map(Gold, texts, starts, strict=True))


def test_an_answer_column_of_spaces_is_not_filled_in(read):
    assert [example.answers for example in read(table(answers=(" ", "")))] == [None, None]


def test_other_fields_do_not_displace_the_context(read):
    row = {"question": "When?", "paragraph": "It ends in May.", "text": "A longer note about it"}
    assert read(lines(row | {"Paragraphs": ["a", "b"]}))[0].context == "It ends in May."
