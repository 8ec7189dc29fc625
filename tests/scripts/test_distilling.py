import pytest
import transformers

from quoth.records import Example, Gold
from quoth.spans.tokens import Tokeniser
from quoth.spans.windows import Limits
from quoth.training.labels import Labeller
from scripts.distilling import asking, writer
from scripts.distilling.texts import wiki_paragraphs
from tests.tiny import make_tokenizer

TEXT = "The gate is red. The ferry is moored at Pelham Quay. The lease ends in March."


@pytest.fixture(scope="module")
def tokeniser():
    return Tokeniser(make_tokenizer("bpe"))


def test_only_an_articles_prose_is_kept():
    markup = (
        "{{Infobox|a={{b}}}}\n== Life ==\n[[File:A.png|thumb|A]]\n* a list\n"
        "'''Ada''' wrote<ref name=a/> [[note|notes]] on [[engines]].<ref>Her\nletters</ref>"
    )
    assert wiki_paragraphs(markup) == ["Ada wrote notes on engines."]


@pytest.mark.parametrize(
    ("question", "golds", "wanted"),
    [
        ("Where is it?", (Gold("Pelham Quay", 40),), "quiz question: The ferry is moored"),
        ("Which gate is lost?", (), "quiz trick: The gate is red"),
    ],
)
def test_the_writer_is_shown_the_sentence_that_a_question_is_about(
    tokeniser, question, golds, wanted
):
    row, *_ = Labeller(tokeniser, Limits(), None).label(Example("", question, TEXT, golds))
    prompt, target = writer.pair_of(row, False, tokeniser.tokenizer.decode)
    assert prompt.startswith(wanted)
    assert target == question


def test_the_writer_learns_to_ask_by_its_prompt(tmp_path, monkeypatch):
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=make_tokenizer("bpe"), pad_token="<pad>", eos_token="</s>"
    )
    sizes = {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_layers": 1, "num_heads": 4}
    ids = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
    config = transformers.T5Config(vocab_size=len(tokenizer), dropout_rate=0.0, **sizes, **ids)
    transformers.set_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    monkeypatch.setattr(writer, "_RATE", 3e-2)
    monkeypatch.setattr(writer, "_TAUGHT_AT_ONCE", 8)
    pairs = {"ferry": "Where is the ferry", "lease": "When does the lease end"}
    asked = writer.write_questions(tmp_path, [*pairs.items()] * 300, ["lease", "ferry"])
    assert asked == [pairs["lease"], pairs["ferry"]]


def test_windows_hold_the_written_questions_and_some_are_varied(tokeniser):
    other = "The key was lost."
    requests = asking.requests({kind: [TEXT, other] for kind in asking.KINDS}, 200)
    assert len(requests) == 200
    asked = [(request, "where is the ferry") for request in requests if request.text == TEXT]
    samples = asking.windows([*asked, (requests[0], "?")], tokeniser, 300, seed=0)
    decode = tokeniser.tokenizer.decode
    questions = [decode(s.window.ids[: s.window.offset].tolist()) for s in samples]
    passages = [decode(s.window.ids[s.window.offset :].tolist()) for s in samples]
    assert 240 < questions.count("Where is the ferry?") < 300
    assert passages.count(TEXT) > 220
    assert {other, "The gate is red."} < {passage.strip() for passage in passages}
