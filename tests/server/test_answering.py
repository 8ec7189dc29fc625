from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import InferenceClient

from quoth import pipeline

QUESTION = "Where is the ferry moored?"
TEXT = "Nadia Fenwick organised the spring fair. The ferry is moored at Pelham Quay. " * 4


def test_ask_gives_what_the_reader_does(serve, tiny_reader, ferry):
    client = serve(ferry)
    served = client.post("/ask", json={"question": QUESTION, "top_k": 2}).json()
    assert served == tiny_reader.ask(QUESTION, ferry, 2).to_dict()
    given = client.post("/ask", json={"question": QUESTION, "text": TEXT}).json()
    assert given == tiny_reader.ask(QUESTION, TEXT).to_dict()
    assert client.post("/ask", json={"question": QUESTION, "text": ""}).json()["answers"] == []


def test_text_is_never_a_path(serve, ferry):
    result = serve().post("/ask", json={"question": QUESTION, "text": str(ferry)}).json()
    assert result["answers"][0]["excerpt"] in str(ferry)


def test_32_clients_get_the_answers_that_one_gets(serve):
    client = serve()

    def ask(n):
        text = TEXT[n:]
        own = client.post("/ask", json={"question": QUESTION, "text": text})
        theirs = client.post("/", json={"inputs": {"question": QUESTION, "context": text}})
        return own.raise_for_status().json(), theirs.raise_for_status().json()

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(ask, range(32))) == list(map(ask, range(32)))


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"top_k": 3, "max_answer_len": 2, "align_to_words": False},
        {"top_k": 50, "handle_impossible_answer": True},
        {"max_seq_len": 32, "doc_stride": 8, "max_question_len": 20},
    ],
)
def test_the_inference_client_works_unchanged(serve, tiny_model, parameters):
    url = str(serve(token="sesame").base_url)
    found = InferenceClient(url, token="sesame").question_answering(QUESTION, TEXT, **parameters)
    assert found == pipeline(model=tiny_model)(question=QUESTION, context=TEXT, **parameters)


INPUTS = {"question": QUESTION, "context": TEXT}


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/ask", {"question": QUESTION}, 400, "nothing to read"),
        ("/ask", {"question": " ?", "text": TEXT}, 400, "empty"),
        ("/ask", {"question": "why " * 900, "text": TEXT}, 400, "too long"),
        ("/ask", {"question": QUESTION, "text": TEXT, "documents": ["a"]}, 400, "not both"),
        ("/ask", {"question": QUESTION, "documents": ["ferry.txt"]}, 404, "no such document"),
        ("/ask", {"question": QUESTION, "text": TEXT, "top_k": 0}, 422, "top_k"),
        ("/ask", {"question": QUESTION, "text": TEXT, "model": "other"}, 422, "model"),
        ("/ask", {"question": QUESTION, "path": "ferry.txt"}, 422, "path"),
        ("/", {"inputs": INPUTS, "parameters": {"model": "other"}}, 422, "parameters.model"),
        ("/", {"inputs": {"question": QUESTION}}, 422, "inputs.context"),
        ("/", {"inputs": INPUTS, "parameters": {"max_seq_len": 2}}, 400, "max_seq_len"),
        (
            "/",
            {"inputs": INPUTS | {"context": TEXT * 100}, "parameters": {"doc_stride": 375}},
            422,
            "windows",
        ),
    ],
)
def test_refusals_name_their_cause(serve, path, body, status, words):
    response = serve().post(path, json=body)
    assert (response.status_code, words in response.json()["error"]) == (status, True)


def test_malformed_bodies_get_json_errors(serve):
    client = serve()
    bodies = [
        b"",
        b"{",
        b"null",
        b"\xff\xfe\xfd",
        b"[" * 200_000,
        b'{"question": ' + b"[" * 400 + b"]" * 400 + b"}",
        b'{"question": "Who?", "text": "a", "top_k": ' + b"9" * 5000 + b"}",
        b'{"question": "Who?", "text": "a", "top_k": NaN}',
        rb'{"question": "Who \ud800?", "text": "a"}',
        rb'{"question": "Who?", "text": "a \udc00"}',
        rb'{"question": "Who?", "text": "a", "\ud800": 1}',
        rb'{"inputs": {"question": "Who?", "context": "\ud83d"}}',
    ]
    for path in ("/", "/ask", "/labels"):
        for body in bodies:
            response = client.post(path, content=body, headers={"Content-Type": "application/json"})
            assert response.status_code in (400, 422), (path, body[:60])
            assert response.json()["error"]
    for headers in ({}, {"Content-Type": "text/plain"}):
        response = client.post("/ask", content=b'{"question": "Who?"}', headers=headers)
        assert (response.status_code, "Content-Type" in response.json()["error"]) == (415, True)
    assert client.get("/nowhere").json() == {"error": "Not Found"}
