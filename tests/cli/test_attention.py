import json
import shutil

import pytest

from quoth.cli import main
from quoth.models.folder import SETTINGS, Settings, write_settings
from tests.tiny import make_model


@pytest.fixture
def attend(tiny_model, tmp_path):
    model = shutil.copytree(tiny_model, tmp_path / "model")

    def attend(question="Who?", text="- Nadia did \udcff.", out="a.html"):
        options = ["--text", text, "--out", str(tmp_path / out), "--model", str(model)]
        return main(["attention", question, *options])

    return attend


def test_it_writes_the_page_and_prints_its_name(attend, tmp_path, capsys):
    assert attend() == 0
    assert capsys.readouterr().out == f"{tmp_path / 'a.html'}\n"
    assert "2 layers of 4 heads" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"question": " "}, "question is empty"),
        ({"question": "who " * 600}, "question is too long"),
        ({"text": " \n"}, "text is empty"),
        ({"out": "a.txt"}, "ends in .html"),
    ],
)
def test_bad_input(attend, tmp_path, capsys, given, message):
    assert attend(**given) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("a.*"))


def test_a_model_with_missing_layers_is_refused(attend, tmp_path, capsys):
    config = tmp_path / "model/config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 3}))
    assert attend() == 2
    assert "would be random" in capsys.readouterr().err


def test_bidaf_is_refused(attend, tmp_path, capsys):
    write_settings(Settings(architecture="bidaf"), tmp_path / "model" / SETTINGS)
    assert attend() == 2
    assert "is BiDAF" in capsys.readouterr().err


def test_a_tokenizer_of_another_model_is_refused(attend, tmp_path, capsys):
    make_model(tmp_path / "model", vocab_size=5)
    assert attend() == 2
    assert "with its own tokenizer" in capsys.readouterr().err
