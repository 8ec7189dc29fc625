import pytest

from tests.tiny import make_model
from tests.training.toys import write_toy


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A tiny BERT with no head, and enough layers to concatenate four."""
    folder = tmp_path_factory.mktemp("encoder")
    return make_model(folder, task="", num_hidden_layers=3, initializer_range=0.1)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return write_toy(tmp_path_factory.mktemp("toy") / "toy.jsonl", 96)
