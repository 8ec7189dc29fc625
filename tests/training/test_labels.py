import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.records import Example, Gold
from quoth.spans.tokens import Tokeniser
from quoth.spans.windows import Limits
from quoth.training.labels import EMPTY_WINDOWS, Labeller
from tests.tiny import make_tokenizer

WORDS = ["ferry", "Quay", "gate,", "ends.", "café", "</s>", "[SEP]", "x1,250.50", "(lost)", "庭"]
GAPS = [" ", " ", " ", "  ", "\r\n", "\u00a0", "\n\n"]


def labeller(kind="wordpiece", window=384, answer=64):
    return Labeller(Tokeniser(make_tokenizer(kind)), Limits(window, answer), None)


def example(context, answer, question="Where is the ferry?"):
    golds = (Gold(answer, context.index(answer)),) if answer else ()
    return Example("q", question, context, golds)


def decoded(row):
    shift = row.window.first - row.window.offset
    first, last = row.passage.starts[row.start + shift], row.passage.ends[row.end + shift]
    return row.example.context[first:last]


@pytest.mark.parametrize("kind", ["wordpiece", "bpe", "unigram"])
@given(data=st.data())
def test_each_label_is_the_gold_answer_and_other_windows_point_at_position_0(kind, data):
    parts = st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join)
    before, after = (
        "".join(data.draw(st.lists(parts, max_size=30))) * data.draw(st.integers(1, 12))
        for _ in "ab"
    )
    middle = data.draw(st.sampled_from(GAPS)) + "".join(data.draw(st.lists(parts, max_size=1)))
    answer = f"Nadia{middle}Fenwick"
    rows = labeller(kind, 96, 40).label(example(f"{before}{answer} {after}", answer))

    assert any(row.start for row in rows)
    for row in rows:
        held = slice(row.window.first, row.window.last)
        real = row.passage.pieces[held] >= 0
        starts, ends = row.passage.starts[held][real], row.passage.ends[held][real]
        if row.start:
            assert decoded(row) == answer
        else:
            assert row.end == 0
            assert not (len(before) in starts and len(before) + len(answer) in ends)


def test_a_long_context_keeps_only_its_most_misleading_empty_windows():
    paragraphs = [f"The rent ends in May, for the {n}th term. " * 16 for n in range(30)]
    paragraphs[7] += "The ferry is at Pelham Quay."
    paragraphs[20] += "The ferry was lost."
    context = "\n\n".join(paragraphs)
    assert len(labeller().label(example(context, ""))) == EMPTY_WINDOWS
    rows = labeller().label(example(context, "Pelham Quay"))
    assert [bool(row.start) for row in rows] == [True, False]
    assert (
        "ferry was lost"
        in rows[1].example.context[rows[1].passage.starts[0] : rows[1].passage.ends[-1]]
    )


def test_a_passage_that_repeats_the_answer_is_not_called_empty():
    paragraph = "The rent ends in May. " * 80 + "The ferry is at Pelham Quay"
    context = f"{paragraph}.\n\n{paragraph}!"
    rows = labeller().label(example(context, "Pelham Quay"))
    assert [decoded(row) for row in rows if row.start] == ["Pelham Quay"]
    empty = [context[row.passage.starts[0] : row.passage.ends[-1]] for row in rows if not row.start]
    assert empty
    assert not any("Pelham Quay" in text for text in empty)


def test_an_answer_that_runs_across_passages_is_labelled_whole():
    context = (
        "The rent ends in May. " * 42
        + "Pelham Quay.\n\nNadia Fenwick. "
        + "The gate is lost. " * 50
    )
    answer = "Pelham Quay.\n\nNadia Fenwick"
    assert {decoded(row) for row in labeller().label(example(context, answer)) if row.start} == {
        answer
    }


def test_an_answer_that_fits_no_window_is_left_out_and_not_taught_as_unanswerable():
    context = "the gate " * 90
    rows, left_out = labeller(window=48, answer=8).label_all([example(context, context.strip())])
    assert not rows
    assert "fits no window" in left_out["q"]
