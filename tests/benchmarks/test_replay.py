import pytest

from benchmarks import replay
from quoth import Reader
from quoth.datasets import read_examples
from quoth.errors import InputError
from quoth.training.resolving import resolve
from tests.training.toys import write_toy

pytestmark = pytest.mark.filterwarnings("ignore::quoth.errors.QuothWarning")


@pytest.mark.parametrize(
    ("gains", "claimed", "expected"),
    [
        ([2.0, 2.1, 2.2], 2.4, "+2.1 ± 0.2 | held"),
        ([2.0, 2.1, 2.2], -0.5, "+2.1 ± 0.2 | reversed"),
        ([0.0, 1.0, 2.0], 2.4, "+1.0 ± 2.5 | within noise"),
    ],
)
def test_a_claim_holds_only_beyond_the_spread_of_the_seeds(gains, claimed, expected):
    assert replay.verdict(gains, claimed) == expected


def test_a_second_call_trains_nothing_and_other_settings_are_refused(tiny_model, tmp_path):
    file, out = write_toy(tmp_path / "toy.jsonl", 12), tmp_path / "plain"

    def scores(*sets):
        recipe = resolve("paper-03", str(tiny_model), sets=sets)
        return replay.scores_of(replay.trained(recipe, "paper-03", file, out), read_examples(file))

    assert scores() == scores()
    assert len(list(out.glob("*/run.json"))) == 1
    with pytest.raises(InputError, match="other settings"):
        scores("seed=5")


def test_the_ensembles_span_model_is_the_three_layer_heads_own_run(tiny_model, tmp_path):
    file = write_toy(tmp_path / "toy.jsonl", 12)
    head, ensemble = (
        replay.trained(resolve(n, str(tiny_model), sets=["keep_best=false"]), n, file, tmp_path / n)
        for n in ("paper-05", "paper-10")
    )
    alone = replay.without_classifier(ensemble, tmp_path / "alone")
    assert (alone / "model.safetensors").read_bytes() == (head / "model.safetensors").read_bytes()
    assert Reader(alone).files.classifier is None
