"""Where the server and its OpenAPI schema must agree."""

from quoth.server.routes.documents import Content

ASK = {"question": "Where is the ferry?"}


def test_a_whole_number_may_have_a_decimal_point(serve, ferry):
    client = serve(ferry)
    statuses = [
        client.post("/ask", json=ASK | {"top_k": k}).status_code for k in (2.0, 2.5, "2", True)
    ]
    assert statuses == [200, 422, 422, 422]


def test_allow_lists_the_methods_of_the_schema(serve):
    client = serve()
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        allowed = client.put(path).headers["allow"].lower().split(", ")
        assert set(allowed) - {"head"} == set(methods)


def test_content_is_as_its_schema_says(serve, ferry):
    client = serve(ferry)
    [listed] = client.get("/documents").json()
    content = client.get(f"/documents/{listed['id']}/content").json()
    assert Content.model_validate(content).model_dump() == content
    assert content["blocks"] == [{"start": 0, "end": len(content["text"]), "kind": "paragraph"}]
