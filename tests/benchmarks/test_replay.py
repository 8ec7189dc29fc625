import importlib
from pathlib import Path

import pytest

from quoth.datasets import read_examples
from quoth.errors import InputError
from quoth.training.resolving import resolve
from tests.training.toys import write_toy


@pytest.fixture
def replay(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("replay")


@pytest.mark.parametrize(
    ("gains", "claimed", "expected"),
    [
        ([2.0, 2.1, 2.2], 2.4, "+2.1 ± 0.2 | held"),
        ([2.0, 2.1, 2.2], -0.5, "+2.1 ± 0.2 | reversed"),
        ([0.0, 1.0, 2.0], 2.4, "+1.0 ± 2.5 | within noise"),
    ],
)
def test_a_claim_holds_only_beyond_the_spread_of_the_seeds(replay, gains, claimed, expected):
    assert replay.verdict(gains, claimed) == expected


@pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")
def test_a_second_call_trains_nothing_and_other_settings_are_refused(replay, tiny_model, tmp_path):
    file, out = write_toy(tmp_path / "toy.jsonl", 12), tmp_path / "plain"

    def scores(*sets):
        recipe = resolve("paper-03", str(tiny_model), sets=sets)
        return replay.scores_of(recipe, "paper-03", file, read_examples(file), out)

    assert scores() == scores()
    assert len(list(out.glob("*/run.json"))) == 1
    with pytest.raises(InputError, match="other settings"):
        scores("seed=5")
