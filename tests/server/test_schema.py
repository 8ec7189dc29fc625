"""Where the server and its OpenAPI schema must agree."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from quoth import Result
from quoth.server.routes.documents import Content
from quoth.server.routes.inference import Parameters, Prediction
from quoth.server.routes.labelling import Label
from quoth.server.schemas import Error
from tests.texts import awkward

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


def test_every_refusal_is_described_as_json(serve):
    for methods in serve().get("/openapi.json").json()["paths"].values():
        for method in methods.values():
            assert list(method["responses"]["4XX"]["content"]) == ["application/json"]


def test_any_body_gets_the_schemas_reply_or_a_refusal(serve, ferry):
    client = serve(ferry)
    [listed] = client.get("/documents").json()
    stray = st.sampled_from([None, True, -1, 2**70, 0.5, "", "\ud800", [], {}])

    def mostly(usual):
        return st.integers(0, 9).flatmap(lambda lot: usual if lot else stray)

    def body(optional=None, **fields):
        required = {name: mostly(field) for name, field in fields.items()}
        return st.fixed_dictionaries(required, optional=optional)

    question, number = awkward.map("Where {}".format), st.integers(0, 80)
    parameters = {name: st.booleans() | number for name in Parameters.model_fields}
    routes = {
        "/ask": (Result, body({"text": awkward, "top_k": number}, question=question)),
        "/": (
            Prediction | list[Prediction],
            body({"parameters": body(parameters)}, inputs=body(question=question, context=awkward)),
        ),
        "/labels": (
            Label,
            body(
                question=question,
                document=st.just(listed["id"]),
                answer=body(start=number, end=number),
            ),
        ),
    }
    accepted = set()

    @settings(max_examples=200)
    @given(st.sampled_from(list(routes)), st.data())
    def check(path, data):
        shape, bodies = routes[path]
        content, headers = json.dumps(data.draw(bodies)), {"Content-Type": "application/json"}
        reply = client.post(path, content=content, headers=headers)
        assert reply.status_code < 500
        TypeAdapter(shape if reply.is_success else Error).validate_python(reply.json())
        accepted.update([path] * reply.is_success)

    check()
    assert accepted == set(routes)
