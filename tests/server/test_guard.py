import pytest
from opentelemetry import trace

from quoth.errors import InputError
from quoth.server.listening import bind, check_address

ASK = {"question": "Where is the ferry?"}


def test_only_loopback_names_are_answered(serve, ferry):
    client = serve(ferry)
    for host in ("localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]:8000"):
        assert client.get("/documents", headers={"Host": host}).status_code == 200
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:80", "localhost:x"):
        response = client.get("/documents", headers={"Host": host})
        assert (response.status_code, "Host" in response.json()["error"]) == (403, True)


def test_other_pages_cannot_write(serve, ferry):
    client = serve(ferry)
    own = str(client.base_url)
    for headers in (
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": own, "Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/ask", json=ASK, headers=headers).status_code == 403
        assert client.post("/documents?name=a", content=b"a", headers=headers).status_code == 403
        assert client.delete("/labels/a", headers=headers).status_code == 403
    response = client.post("/ask", json=ASK, headers={"Origin": own})
    assert response.status_code == 200
    assert "access-control-allow-origin" not in response.headers


def test_a_token_guards_all_that_holds_data(serve, ferry):
    client = serve(ferry, token="sesame")
    paths = client.get("/openapi.json").json()["paths"]
    for path, methods in paths.items():
        for method in set(methods) - ({"get"} if path in ("/", "/health") else set()):
            for given in (b"", b"Bearer wrong", b"Basic sesame", b"Bearer s\xe9same"):
                response = client.request(method, path, headers={"Authorization": given})
                assert response.status_code == 401, (method, path)
    for path in ("/", "/health", "/docs", "/static/main.js"):
        assert client.get(path).status_code == 200
    headers = {"Authorization": "Bearer sesame", "Host": "quoth.test"}
    assert client.post("/ask", json=ASK, headers=headers).status_code == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "quoth.test"])
def test_other_addresses_need_a_token(host):
    with pytest.raises(InputError, match="QUOTH_TOKEN"):
        check_address(host, 8000, None)
    check_address(host, 8000, "sesame")


def test_a_port_in_use_is_named(serve):
    port = serve().base_url.port
    with pytest.raises(InputError, match=f"port {port}.*--port"):
        bind("127.0.0.1", port)


def test_static_files_are_only_our_own(serve):
    client = serve()
    assert client.get("/static/..%2Fapp.py").status_code == 404
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_requests_are_not_traced(serve, monkeypatch):
    asked = []

    class Provider(trace.TracerProvider):
        def get_tracer(self, name, *_, **__):
            asked.append(name)
            return trace.NoOpTracer()

    monkeypatch.setattr(trace, "_TRACER_PROVIDER", Provider())
    assert serve().post("/ask", json=ASK | {"text": "At the quay."}).status_code == 200
    assert asked == []
