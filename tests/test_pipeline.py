import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from quoth import InputError, pipeline
from tests.tiny import CORPUS, make_model

QUESTION, CONTEXT = "Who organised the fair?", " ".join(CORPUS[:3])
ITEM = {"question": QUESTION, "context": CONTEXT}
OTHER = {"question": "Where is the ferry?", "context": CORPUS[0]}


@pytest.fixture(scope="module")
def qa(tiny_model):
    return pipeline("question-answering", model=tiny_model, dtype="fp32", threads=2)


def test_the_default_model_answers_and_abstains():
    qa = pipeline("question-answering")
    context = "The ferry is moored at Pelham Quay."
    answer = qa(question="Where is the ferry moored?", context=context)
    assert answer == {
        "score": pytest.approx(0.9, abs=0.1),
        "start": 23,
        "end": 34,
        "answer": "Pelham Quay",
    }
    unrelated = {"question": "Who painted the ceiling?", "context": context}
    assert qa(unrelated)["answer"]
    none = qa(unrelated, handle_impossible_answer=True)
    assert (none["answer"], none["start"], none["end"]) == ("", 0, 0)


def test_every_way_to_pass_one_input_gives_one_dict(qa):
    expected = qa(**ITEM)
    assert [type(value) for value in expected.values()] == [float, int, int, str]
    assert qa(QUESTION, CONTEXT) == qa(ITEM) == qa([ITEM]) == qa(X=ITEM) == expected
    assert qa(question=[QUESTION], context=CONTEXT) == qa(data=[ITEM]) == expected
    assert qa(SimpleNamespace(question_text=QUESTION, context_text=CONTEXT)) == expected


def test_several_inputs_give_a_list_and_lazy_ones_an_iterator(qa):
    class Dataset:
        def __len__(self):
            return 2

        def __getitem__(self, index):
            return (ITEM, OTHER)[index]

    expected = [qa(ITEM), qa(OTHER)]
    assert qa([ITEM, OTHER], batch_size=8) == qa(ITEM, OTHER) == expected
    assert qa(**{key: [ITEM[key], OTHER[key]] for key in ITEM}) == expected
    assert list(qa(Dataset())) == expected
    assert next(qa(item for item in (ITEM, None))) == expected[0]
    assert qa([]) == []
    assert [len(answers) for answers in qa([ITEM, OTHER], top_k=3)] == [3, 3]


def test_a_call_overrides_the_pipelines_defaults(tiny_model):
    qa = pipeline(model=str(tiny_model), tokenizer=str(tiny_model), device=-1, top_k=4)
    assert [len(qa(ITEM, **given)) for given in ({}, {"top_k": None}, {"topk": 2})] == [4, 4, 2]


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta"])
def test_scores_are_those_of_the_torch_model(family, tmp_path):
    import torch
    import transformers

    folder = make_model(tmp_path, family, initializer_range=0.3)
    encoding = transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer.encode(
        QUESTION, CORPUS[0]
    )
    output = transformers.AutoModelForQuestionAnswering.from_pretrained(folder)(
        input_ids=torch.tensor([encoding.ids]), token_type_ids=torch.tensor([encoding.type_ids])
    )
    held = [0] + [i for i, part in enumerate(encoding.sequence_ids) if part == 1]
    start, end = (logits[0, held].softmax(0) for logits in output.to_tuple())
    score, first, last = max(
        ((start[a] * end[b]).item(), held[a], held[b])
        for a in range(1, len(held))
        for b in range(a, min(a + 15, len(held)))
    )
    qa = pipeline(model=folder, torch_dtype=torch.float32)
    answer = qa(QUESTION, CORPUS[0], align_to_words=False)
    assert answer["score"] == pytest.approx(score, rel=1e-3)
    assert (answer["start"], answer["end"]) == (
        encoding.offsets[first][0],
        encoding.offsets[last][1],
    )


def test_threads_get_the_answers_that_one_gets(qa):
    calls = [{"top_k": k, "max_seq_len": size} for k in (1, 3) for size in (32, 48, 384)] * 4
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda call: qa(ITEM, **call), calls))
    assert together == [qa(ITEM, **call) for call in calls]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"question": ""}, "`question` cannot be empty"),
        ({"context": None}, "two strings"),
        ({"question": ["a", "b"], "context": ["a"]}, "same length"),
        ({"question": [3]}, "must be a str"),
        ({"top_k": 0}, "`top_k` must be"),
        ({"max_answer_len": 1.5}, "`max_answer_len` must be"),
        ({"doc_stride": 500}, "larger than `max_seq_len`"),
        ({"question": "why " * 400}, "question is too long"),
        ({"context": "gate " * 600, "max_seq_len": 1000}, "takes 512 tokens"),
        ({"temperature": 0.5}, "cannot honour the argument `temperature`"),
    ],
)
def test_a_bad_call_is_a_value_error(qa, call, message):
    with pytest.raises(ValueError, match=message):
        qa(**ITEM | call)


def test_a_missing_key_is_a_key_error(qa):
    with pytest.raises(KeyError, match="context"):
        qa({"question": QUESTION})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"task": "summarization"}, "summarization"),
        ({"model": object()}, "save_pretrained"),
        ({"tokenizer": "another"}, "model's own"),
        ({"dtype": "bfloat16"}, "int8 or fp32"),
        ({"trust_remote_code": True}, "trust_remote_code"),
        ({"framework": "tf"}, "framework"),
        ({"device_map": "auto"}, "device_map"),
    ],
)
def test_what_cannot_be_honoured_is_refused(tiny_model, arguments, message):
    with pytest.raises(InputError, match=message):
        pipeline(**{"model": tiny_model} | arguments)


def test_importing_quoth_loads_no_runtime():
    code = (
        "import sys, quoth.pipeline; from quoth import pipeline; "
        "assert callable(pipeline) and not {'numpy', 'onnxruntime'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_question_by_position_and_a_context_by_keyword_are_refused(qa):
    with pytest.raises(InputError, match="both by keyword"):
        qa(QUESTION, context="Here.")


def test_the_models_own_folder_is_its_tokenizer_however_it_is_spelt(tiny_model):
    spelt = pipeline(model=f"{tiny_model}/", tokenizer=str(tiny_model))
    assert spelt(ITEM) == pipeline(model=tiny_model)(ITEM)
