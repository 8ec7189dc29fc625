import os

from quoth.datasets import read_examples
from quoth.records import Gold

QUESTION = "Who organised the fair?"
FAIR = "🎪 Nadia Fenwick organised the spring fair."


def upload(client, text=FAIR, name="fair.txt"):
    response = client.post("/documents", params={"name": name}, content=text.encode())
    return response.raise_for_status().json()


def sources(client, **body):
    result = client.post("/ask", json={"question": QUESTION, "top_k": 100, **body}).json()
    return {answer["source"] for answer in result["answers"]}


def test_an_upload_is_reached_only_by_its_id(serve, ferry):
    client = serve(ferry)
    name = upload(client)["id"]
    assert name != upload(client)["id"]
    assert [listed["source"] for listed in client.get("/documents").json()] == [str(ferry)]
    assert sources(client) == {str(ferry)}
    assert sources(client, documents=[name]) == {"fair.txt"}
    both = client.post("/ask", json={"question": QUESTION, "documents": ["served", name, name]})
    assert both.json()["passages_total"] == 2
    assert client.get(f"/documents/{name}/content").json()["text"] == FAIR
    assert client.delete(f"/documents/{name}").status_code == 204
    assert client.post("/ask", json={"question": QUESTION, "documents": [name]}).status_code == 404


def test_an_upload_touches_no_file(serve, ferry, tmp_path):
    client, before = serve(ferry), ferry.read_bytes()
    assert upload(client, name=str(ferry))["source"] == "ferry.txt"
    assert (list(tmp_path.iterdir()), ferry.read_bytes()) == ([ferry], before)
    assert client.delete(f"/documents/{client.get('/documents').json()[0]['id']}").is_client_error


def test_unreadable_uploads_say_why(serve):
    client = serve()
    for name, content, cause in [("a.pdf", b"%PDF-1.7 cut", "a.pdf"), ("a.txt", b" ", "empty")]:
        response = client.post("/documents", params={"name": name}, content=content)
        assert (response.status_code, cause in response.json()["error"]) == (400, True)
    response = client.post("/documents?name=a.txt", files={"file": b"Words."})
    assert "not as a form" in response.json()["error"]


def test_the_least_recently_used_upload_makes_room(serve):
    client = serve(kept_uploads=12_000)
    first, second = upload(client)["id"], upload(client)["id"]
    client.get(f"/documents/{first}")
    third = upload(client)["id"]
    statuses = [client.get(f"/documents/{name}").status_code for name in (first, second, third)]
    assert statuses == [200, 404, 200]
    assert "too large" in client.post("/documents?name=a", content=b"word " * 3000).json()["error"]


def test_a_file_name_that_is_not_unicode_is_served(serve, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    path.write_text(FAIR, encoding="utf-8")
    assert sources(serve(path)) == {str(path)}


def test_labels_outlive_the_server_and_its_uploads(running, labels_path):
    with running() as client:
        label = {"question": QUESTION, "document": upload(client)["id"]}
        assert client.post("/labels", json=label | {"answer": {"start": 2, "end": 99}}).is_error
        assert not labels_path.exists()
        client.post("/labels", json=label | {"answer": None})
        stored = client.post("/labels", json=label | {"answer": {"start": 1, "end": 10}}).json()
    assert stored["answer"] == {"text": "Nadia Fenwick", "start": 2}
    [example] = read_examples(labels_path)
    assert (example.context, example.answers) == (FAIR, (Gold("Nadia Fenwick", 2),))
    with running() as client:
        assert client.get("/labels").json() == {"file": "labels.jsonl", "labels": [stored]}
        path = f"/labels/{stored['id']}"
        copy = client.post(f"{path}/document", json=["gone"]).json()["id"]
        assert client.get(f"/documents/{copy}/content").json()["text"] == FAIR
        assert client.post(f"{path}/document", json=[copy]).json()["id"] == copy
        assert [client.delete(path).status_code for _ in range(2)] == [204, 404]
    assert labels_path.read_bytes() == b""


def test_a_label_that_cannot_be_written_is_not_called_saved(serve, labels_path):
    client = serve()
    labels_path.with_name(f".{labels_path.name}.lock").mkdir()
    label = {"question": QUESTION, "document": upload(client)["id"], "answer": None}
    response = client.post("/labels", json=label)
    assert (response.status_code, "Nothing was saved" in response.json()["error"]) == (507, True)
    assert client.get("/labels").json()["labels"] == []
