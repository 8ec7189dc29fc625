import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from quoth import ModelError, QuothWarning, Reader
from quoth.models import hub
from quoth.models.catalogue import CATALOGUE, SHIPPED, locate
from quoth.models.encoders import open_span_encoder
from quoth.models.folder import read_settings, save_copy
from quoth.records import Options
from quoth.search.evidence import DOUBTS
from tests.tiny import CORPUS, make_model

pytestmark = pytest.mark.filterwarnings("ignore:.*no calibration of its own")


def test_a_format_1_folder_opens(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    shutil.copy(Path(__file__).with_name("quoth-v1.json"), folder / "quoth.json")
    reader = Reader(folder)
    assert (reader.calibration.threshold, reader.calibration.precision) == (0.25, 0.9)
    assert reader.ask("Who?", CORPUS[1]).best.confidence == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 2}', "Upgrade Quoth"),
        ('{"format": 1, "window": "wide"}', "damaged"),
        ('{"form', "damaged"),
        ('{"format": 1, "classifier": true}', "lacks classifier"),
    ],
)
def test_a_newer_or_broken_folder_is_refused(tmp_path, content, message):
    (tmp_path / "quoth.json").write_text(content)
    with pytest.raises(ModelError, match=message):
        locate(str(tmp_path))


def test_a_model_with_no_calibration_says_so(tiny_model):
    with pytest.warns(QuothWarning, match="no calibration of its own"):
        Reader(tiny_model)


@pytest.mark.parametrize("name", CATALOGUE)
def test_shipped_confidence_cannot_be_raised_by_searching(name):
    calibration = read_settings(SHIPPED / f"{CATALOGUE[name].stem}.json").calibration
    assert calibration.right["margin"] > 0
    assert all(calibration.right.get(doubt, 0) <= 0 for doubt in DOUBTS)


def test_a_copied_pair_of_models_gives_their_average(tiny_model, tmp_path):
    alone, other = locate(str(tiny_model)), locate(str(make_model(tmp_path / "other", seed=1)))
    pair = replace(alone, partner=other.folder, settings=replace(alone.settings, partner=True))
    save_copy(pair, tmp_path / "pair")
    ids = np.arange(5, 15)
    first, second, both = (
        open_span_encoder(files, Options()).logits(ids, ids * 0)
        for files in (alone, other, locate(str(tmp_path / "pair")))
    )
    np.testing.assert_allclose(both, (2 * first + second) / 3, rtol=1e-6)
    with pytest.raises(ModelError, match="already exists"):
        save_copy(pair, tmp_path / "pair")


def test_another_architecture_reads_through_transformers(tmp_path):
    reader = Reader(make_model(tmp_path, "albert"), always_answer=True)
    best = reader.ask("Who organised it?", CORPUS[1]).best
    assert CORPUS[1][best.start : best.end] == best.text


def test_without_torch_the_message_says_what_to_install(tiny_model):
    program = (
        "import sys; sys.modules['torch'] = None; from quoth.cli import main; sys.exit(main())"
    )
    arguments = ["ask", "Who?", "--text", "Mira.", "--model", tiny_model, "--device", "cuda"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "pip install '.[torch]'" in done.stderr


def test_a_device_that_is_not_there_is_named(tiny_model):
    with pytest.raises(ModelError, match="'abacus' cannot be used"):
        Reader(tiny_model, device="abacus")


def test_a_cut_download_is_not_taken_for_a_model(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    folder = shutil.copytree(tiny_model, tmp_path / "models--some--model" / "snapshots" / "abc")
    assert hub.cached("some/model", "abc") == folder
    (folder / "model.safetensors").rename(folder / "model-00001-of-00002.safetensors")
    assert hub.cached("some/model", "abc") is None


def test_with_no_network_and_no_cache_the_message_says_what_to_do(tmp_path):
    environment = os.environ | {
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_HUB_OFFLINE": "1",
    }
    command = [sys.executable, "-m", "quoth", "ask", "Who?", "--text", "Mira."]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "network connection" in done.stderr


def test_a_folder_of_runs_is_not_a_model_but_names_one(tiny_model, tmp_path):
    run = shutil.copytree(tiny_model, tmp_path / "20270104-110213")
    with pytest.raises(ModelError, match=f"such as {run}"):
        Reader(tmp_path)
