import json
from contextlib import closing
from http.client import HTTPConnection

BODY = json.dumps({"question": "Where is the ferry?", "text": "At Pelham Quay."}).encode()
JSON = {"Content-Type": "application/json"}


def begin(client, length=None):
    """A request that has sent all but its last byte, and so holds a place in the queue."""
    connection = HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
    connection.request("POST", "/ask", BODY[:-1], JSON | {"Content-Length": length or len(BODY)})
    for _ in range(2):  # by now the server has seen it
        client.get("/health").raise_for_status()
    return closing(connection)


def test_large_bodies_are_refused_however_they_are_sent(serve):
    client = serve(json_body=1000, upload=5000)
    for content in (b" " * 1001, iter([b" " * 600] * 50)):
        response = client.post("/ask", content=content, headers=JSON)
        assert (response.status_code, "limit" in response.json()["error"]) == (413, True)
    with begin(client, 10**12) as connection:
        assert connection.getresponse().status == 413
    assert client.post("/documents?name=a.txt", content=b"word " * 1000).status_code == 201
    assert client.post("/documents?name=a.txt", content=b"word " * 1001).status_code == 413


def test_a_full_queue_gives_503_and_health_still_answers(serve):
    client = serve(requests=2)
    with begin(client) as first, begin(client):
        response = client.post("/ask", content=BODY, headers=JSON)
        assert (response.status_code, response.headers["retry-after"]) == (503, "1")
        assert "busy" in response.json()["error"]
        first.send(BODY[-1:])
        assert first.getresponse().status == 200
        assert client.post("/ask", content=BODY, headers=JSON).status_code == 200


def test_waiting_bodies_share_a_bound_and_a_lost_client_frees_its_part(serve):
    client = serve(bodies=len(BODY) + 5)
    with begin(client):
        assert client.post("/ask", content=BODY, headers=JSON).status_code == 503
    client.get("/health")
    for _ in range(3):
        assert client.post("/ask", content=BODY, headers=JSON).status_code == 200


def test_a_stalled_client_loses_its_place(serve):
    with begin(serve(body_seconds=0.05)) as connection:
        assert connection.getresponse().status == 408
