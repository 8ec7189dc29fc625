import pytest

from quoth.errors import InputError
from quoth.spans.questions import tidy, wants_block


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("governing law", "What is the governing law?"),
        ("  when does it\nend ", "When does it end?"),
        ("define force majeure", "Define force majeure?"),
        ("CA certificate path", "What is the CA certificate path?"),
        ("can i sublet", "Can I sublet?"),
        ("WHO SIGNED IT?", "Who signed it?"),
        ("In what year was NATO formed?", "In what year was NATO formed?"),
        ("Wer hat unterschrieben?", "Wer hat unterschrieben?"),
        ("谁签的名？", "谁签的名？"),
    ],
)
def test_tidy(typed, tidied):
    assert tidy(typed) == tidied


@pytest.mark.parametrize("typed", ["", " \t\n", "\u200b", "?", "word " * 5000])
def test_an_empty_or_endless_question_is_refused(typed):
    with pytest.raises(InputError):
        tidy(typed)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Can I sublet?", True),
        ("How do I give notice?", True),
        ("What are the priority levels?", True),
        ("Which directories are reserved?", True),
        ("Which log files can I delete?", True),
        ("Which RFC defines CSV?", False),
        ("How long is the term?", False),
        ("Who is the tenant?", False),
    ],
)
def test_which_questions_want_a_whole_block(question, expected):
    assert wants_block(question) is expected
