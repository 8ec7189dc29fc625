from pathlib import Path

import pytest

from quoth.datasets import read_examples
from quoth.errors import InputError, QuothWarning
from quoth.records import Example, Gold

pytestmark = pytest.mark.filterwarnings("error")

SAMPLE = Path(__file__).with_name("labels-v1.jsonl")
CONTEXT = "Zoë Marsh rents the café from Ivo Lund until 2029."
EXPECTED = [
    Example("a", "Who rents the café?", CONTEXT, (Gold("Zoë Marsh", 0),), "lease.txt"),
    Example("b", "What is the rent?", CONTEXT, (), "lease.txt"),
]


def test_format_1_opens_with_its_correction_applied():
    assert read_examples(SAMPLE) == EXPECTED


def test_a_last_line_cut_at_any_byte_is_left_out(tmp_path):
    path = tmp_path / "labels.jsonl"
    line = SAMPLE.read_bytes().splitlines()[0]
    for cut in range(1, len(line)):
        path.write_bytes(SAMPLE.read_bytes() + line[:cut])
        with pytest.warns(QuothWarning, match="cut short"):
            assert read_examples(path) == EXPECTED


def test_a_whole_last_line_needs_no_line_end(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_bytes(SAMPLE.read_bytes().rstrip())
    assert read_examples(path) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"quoth_labels": 1', b'"quoth_labels": 2', "line 1 is in label format 2.*Upgrade"),
        (b'"context_of": "a"', b'"context_of": "z"', "line 2 takes its context from 'z'"),
        (b"[30]}}", b"[30", "not valid JSON"),
    ],
)
def test_refusals(tmp_path, old, new, message):
    path = tmp_path / "labels.jsonl"
    path.write_bytes(SAMPLE.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_examples(path)
