from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.datasets import read_examples
from quoth.errors import QuothWarning, collected_warnings
from quoth.records import Example, Gold
from quoth.training.batches import Shares, plan_steps
from quoth.training.learnt import mark
from quoth.training.negatives import balance
from quoth.training.questions import read_questions
from quoth.training.recipe import Recipe
from quoth.training.splitting import split
from tests.training.toys import write_toy


@given(st.lists(st.integers(1, 12), min_size=12, max_size=60))
def test_the_split_keeps_documents_whole_and_holds_out_about_a_tenth(sizes):
    examples = [
        Example(f"{d}-{n}", "Why?", f"text {d} {n // 2}", (), f"title {d}")
        for d, size in enumerate(sizes)
        for n in range(size)
    ]
    training, validation = split(examples, 0.1)
    assert Counter(training + validation) == Counter(examples)
    assert not {e.title for e in training} & {e.title for e in validation}
    assert 0.05 <= len(validation) / len(examples) <= 0.2


def test_a_context_under_two_titles_stays_on_one_side():
    examples = [Example(str(n), "Why?", f"text {n // 2}", (), f"title {n}") for n in range(200)]
    training, validation = split(examples, 0.1)
    assert not {e.context for e in training} & {e.context for e in validation}


def test_one_document_is_split_by_paragraph():
    examples = [Example(str(n), "Why?", f"text {n // 2}", (), "title") for n in range(100)]
    with pytest.warns(QuothWarning, match="by paragraph"):
        assert len(split(examples, 0.1)[1]) == 10


@pytest.mark.parametrize("share", [0, 0.1, 0.5])
def test_the_share_of_unanswerable_questions_can_be_set(toy, share):
    examples = balance(read_examples(toy), share, 0)
    assert sum(bool(e.answers) for e in examples) == 64
    assert sum(not e.answers for e in examples) / len(examples) == pytest.approx(share, abs=0.01)


def test_made_questions_are_never_paired_with_one_of_their_answers():
    def example(n):
        context = f"Harbour {n} is old. Boat {n % 10} sails to port{n}x. It rains."
        gold = Gold(f"port{n}x", context.index("port"))
        return Example(str(n), f"Where does boat {n % 10} sail?", context, (gold,))

    made = [e for e in balance(list(map(example, range(80))), None, 0) if not e.answers]
    assert len(made) == 20
    assert not any(f"Boat {e.question.split()[3]} sails" in e.context for e in made)


def test_files_are_mixed_and_their_ids_kept_apart(tmp_path):
    paths = [write_toy(tmp_path / f"{seed}.jsonl", 10, seed=seed) for seed in (1, 2)]
    examples, inputs = read_questions(paths, None)
    assert len({example.id for example in examples}) == 20
    assert inputs[0].sha256 != inputs[1].sha256


@given(st.lists(st.integers(5, 384), min_size=1, max_size=90), st.integers(1, 9), st.integers(1, 4))
def test_each_epoch_weighs_each_row_once_however_steps_are_shared(lengths, size, parts):
    steps = plan_steps(lengths, Recipe(epochs=2, batch_size=size))
    shares, seen = Shares(steps, parts, 0), Counter()
    for index in range(len(shares)):
        for row in shares[index].rows:
            seen[row] += shares[index].weight / parts * len(steps[index // parts])
    assert seen == pytest.approx(dict.fromkeys(range(len(lengths)), 2))


def test_contexts_that_differ_in_spacing_stay_on_one_side():
    examples = [Example(str(n), "Why?", f"text {n // 2}" + "\n" * (n % 2), ()) for n in range(200)]
    training, validation = split(examples, 0.1)
    assert not {e.context.strip() for e in training} & {e.context.strip() for e in validation}


@given(st.integers(20, 150), st.integers(1, 30))
def test_what_was_learnt_from_less_data_is_never_held_out(first, each):
    examples = [Example(str(n), f"Why {n}?", f"text {n // each}", ()) for n in range(200)]
    with collected_warnings():
        earlier, _ = split(examples[:first], 0.1)
        _, validation = split(examples, 0.1, set(map(mark, earlier)))
    assert validation and not set(validation) & set(earlier)
