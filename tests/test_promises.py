"""What Quoth promises of every answer."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth import InputError, ModelError, Reader, load
from quoth.storage import staged
from tests.texts import FILLER, awkward, check_answers
from tests.tiny import make_model

pytestmark = pytest.mark.filterwarnings("ignore:.*no calibration of its own")
LEASE = Path(__file__).parents[1] / "examples" / "lease.pdf"
HARD = [
    json.loads(line)
    for line in (Path(__file__).parent / "hard-inputs.jsonl").read_text().splitlines()
]


@pytest.fixture(scope="module", params=["bert", "roberta", "xlm-roberta"])
def random_reader(request, tmp_path_factory):
    """Random weights pick spans anywhere, which is what tests the edges."""
    folder = make_model(tmp_path_factory.mktemp("random"), request.param, initializer_range=0.3)
    return Reader(folder, always_answer=True, read_all=True, threads=1)


@settings(max_examples=150)
@given(awkward, st.integers(1, 6))
def test_answers_are_whole_words_at_their_place(random_reader, text, repeats):
    text *= repeats
    result = random_reader.ask("Where is </s> it?", text, top_k=8)
    check_answers(text, result.answers)
    assert result.answers[:1] == random_reader.ask("Where is </s> it?", text).answers
    assert result.passages_read == result.passages_total


@pytest.mark.parametrize("case", HARD, ids=[case["id"] for case in HARD])
@pytest.mark.filterwarnings("ignore:.*is empty")
def test_hard_inputs(reader, case, tmp_path):
    parts = [case["text"]] if isinstance(case["text"], str) else case["text"]
    text = "".join(part if isinstance(part, str) else part[0] * part[1] for part in parts)
    path = tmp_path / "case.txt"
    path.write_bytes(text.encode())
    try:
        result = reader.ask(case["question"], path, case.get("top_k", 1))
    except InputError:
        assert case["expect"] in ("error", "any")
        return
    check_answers(text.removeprefix("\ufeff"), result.answers)
    if case["expect"] is None:
        assert result.best is None
    elif case["expect"] != "any":
        assert result.best.text in case["expect"]


@pytest.mark.parametrize("joint", [". ", " and "], ids=["sentences", "run-on"])
@pytest.mark.parametrize("padding", [*range(90, 130, 8), *range(150, 420, 22)])
def test_an_answer_is_found_wherever_the_cuts_fall(reader, padding, joint):
    words = (FILLER.replace(". ", joint) * 20).split()
    name = "Upper Wendle Valley Amateur Boat Builders Association"
    text = " ".join(
        [*words[:padding], f"the rowing trophy was donated by the {name}{joint}", *words[:300]]
    )
    assert name in reader.ask("Who donated the rowing trophy?", text).best.text


def test_the_best_answer_ignores_top_k_the_batch_and_other_requests(reader):
    documents = load(LEASE)
    pairs = [(q, documents) for q in ("Who is the tenant?", "rent", "Who built the pyramids?")]
    pairs += [("What keeps the sheep off the lane?", FILLER * n) for n in (1, 3, 12)]
    alone = [reader.ask(*pair) for pair in pairs]
    assert list(reader.ask_many(pairs * 2)) == alone * 2
    with ThreadPoolExecutor(4) as pool:
        several = list(pool.map(lambda pair: reader.ask(*pair, top_k=5), pairs))
    assert [(r.best, r.passages_read) for r in several] == [
        (r.best, r.passages_read) for r in alone
    ]


@pytest.mark.parametrize("joint", [" ", "\n\n"])
@pytest.mark.parametrize("question", ["Who planted the orchard?", "Who owns the orchard?"])
@pytest.mark.parametrize("opening", [FILLER, "You should know this. "], ids=["plain", "personal"])
def test_repeating_a_passage_does_not_raise_the_confidence(reader, opening, question, joint):
    passage = opening + "The orchard belongs to Greta Holm, who bought it from a farmer."
    once = reader.attempt(question, passage).answer.confidence
    for repeats in (2, 5, 40):
        assert (
            reader.attempt(question, joint.join([passage] * repeats)).answer.confidence
            <= once + 0.01
        )


def test_a_cached_model_opens_no_socket_and_needs_no_torch():
    filling = [sys.executable, "-m", "quoth", "ask", "Who is the tenant?", LEASE]
    subprocess.run(filling, check=True, capture_output=True)
    program = f"""
import sys
def watch(event, _):
    if event in ("socket.__new__", "socket.getaddrinfo"):
        print(event)
sys.addaudithook(watch)
from quoth.cli import main
main(["ask", "Who is the tenant?", {str(LEASE)!r}, "--json"])
assert not {{"torch", "transformers", "onnx"}} & set(sys.modules)
import os
assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
"""
    environment = {key: value for key, value in os.environ.items() if "TELEMETRY" not in key}
    output = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment)
    assert "Finch" in json.loads(output)["answers"][0]["text"]


class _Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_model_cannot_run_code(tiny_model, tmp_path):
    folder, sprung = shutil.copytree(tiny_model, tmp_path / "model"), tmp_path / "sprung"
    weights = (folder / "model.safetensors").rename(tmp_path / "weights")
    (folder / "pytorch_model.bin").write_bytes(pickle.dumps(_Trap(sprung), protocol=2))
    with pytest.raises(ModelError):
        Reader(folder)

    weights.rename(folder / "model.safetensors")
    (folder / "custom.py").write_text(f"open({str(sprung)!r}, 'w')")
    loaders = {"AutoConfig": "custom.Config", "AutoModelForQuestionAnswering": "custom.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": loaders}))
    with pytest.raises(ModelError):
        Reader(folder)
    assert not sprung.exists()


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), staged(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
