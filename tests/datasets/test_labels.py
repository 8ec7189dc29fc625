import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets import read_examples
from quoth.datasets.labels import LabelFile, make_label
from quoth.documents import parse_text
from quoth.errors import InputError, QuothWarning
from quoth.records import Gold

pytestmark = pytest.mark.filterwarnings("error")

LEASE = parse_text("Zoë Marsh rents the café 🏠\r\nfor $1,250.50\u2028a month.", "lease.txt")
FERRY = parse_text("The ferry sails at 7.30 each morning.", "ferry.txt")
WHO, RENT = make_label("Who rents it?", LEASE, (0, 9)), make_label("rent", LEASE, None)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "labels.jsonl"


def test_a_selection_becomes_whole_words():
    assert make_label("Who?", LEASE, (1, 6)).answers == (Gold("Zoë Marsh", 0),)
    assert make_label("Who?", LEASE, (3, 10)).answers == (Gold("Marsh", 4),)
    assert make_label("When?", FERRY, (21, 22)).answers == (Gold("7.30", 19),)
    for span in [(3, 4), (5, 5), (9, 2), (0, 500)]:
        with pytest.raises(InputError, match="not words"):
            make_label("Who?", LEASE, span)


def test_the_same_question_of_the_same_text_has_one_id():
    assert make_label(" who rents it", LEASE, None).id == WHO.id
    assert make_label("Who rents it?", FERRY, None).id != WHO.id


def test_the_file_is_private_and_holds_a_text_once(path):
    labels = LabelFile(path)
    assert not path.parent.exists()
    labels.add(WHO)
    first = path.read_bytes()
    labels.add(RENT)
    assert path.read_bytes().startswith(first)
    assert path.stat().st_mode & 0o077 == 0
    assert json.loads(path.read_bytes().splitlines()[1])["context_of"] == WHO.id
    assert read_examples(path) == [WHO, RENT]


STEPS = st.tuples(
    st.sampled_from(["Who?", "When?", "Où?"]),
    st.sampled_from([LEASE, FERRY]),
    st.sampled_from([None, (0, 3), (4, 30), "remove"]),
    st.booleans(),
)


@given(st.lists(STEPS, max_size=8))
def test_two_writers_and_the_reader_agree_after_any_steps(steps):
    with TemporaryDirectory() as folder:
        path = Path(folder, "labels.jsonl")
        writers, expected = [LabelFile(path), LabelFile(path)], {}
        for question, document, span, turn in steps:
            label = make_label(question, document, None if span == "remove" else span)
            if span == "remove":
                expected.pop(label.id, None)
                with suppress(KeyError):
                    writers[turn].remove(label.id)
            else:
                expected[label.id] = label
                writers[turn].add(label)
        assert writers[0].examples() == writers[1].examples() == list(expected.values())
        assert not expected or read_examples(path) == list(expected.values())


def test_writers_at_once_lose_nothing(path):
    labels = [make_label(f"Question {n}?", FERRY, None) for n in range(20)]
    writers = [LabelFile(path) for _ in labels]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(LabelFile.add, writers, labels))
    assert set(read_examples(path)) == set(labels)


def test_a_torn_line_does_not_spoil_later_labels(path):
    LabelFile(path).add(WHO)
    path.write_bytes(path.read_bytes() + path.read_bytes()[:40])
    with pytest.warns(QuothWarning, match="cut short"):
        labels = LabelFile(path)
    labels.add(RENT)
    assert read_examples(path) == [WHO, RENT]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["", "\r\n"])
def test_a_file_saved_by_an_editor_can_be_added_to(path, encoding, end):
    labels = LabelFile(path)
    labels.add(WHO)
    path.write_bytes((path.read_text().rstrip() + end).encode(encoding))
    labels.add(RENT)
    assert read_examples(path) == [WHO, RENT]


def test_a_file_that_is_moved_away_starts_again(path):
    labels = LabelFile(path)
    labels.add(WHO)
    path.unlink()
    labels.add(RENT)
    assert read_examples(path) == [RENT]


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"data": []}', "--labels"), ('{"quoth_labels": 2, "id": "a"}', "Upgrade"), ("Hi", "JSON")],
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "other.jsonl").write_text(content)
    with pytest.raises(InputError, match=message):
        LabelFile(tmp_path / "other.jsonl")
