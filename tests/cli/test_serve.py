import json
import os
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection

import httpx

from quoth.cli import main
from quoth.datasets.labels import LabelFile, make_label
from quoth.documents import parse_text


def test_another_address_needs_a_token(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("QUOTH_TOKEN", "")
    # A folder is no file of labels, so nothing is bound even if the refusal is missing.
    assert main(["serve", "--host", "192.0.2.1", "--labels", str(tmp_path)]) == 2
    assert "needs a token" in capsys.readouterr().err


def test_serving_a_folder_from_start_to_stop(tiny_model, tmp_path):
    (tmp_path / "ferry.txt").write_text("The ferry is moored at Pelham Quay.")
    label = make_label("Who?", parse_text("Nadia did."), (0, 5))
    LabelFile(tmp_path / "quoth-labels.jsonl").add(label)
    command = [sys.executable, "-m", "quoth", "serve", ".", "--port", "0", "--model", tiny_model]
    environment = os.environ | {"QUOTH_TOKEN": "sesame"}
    headers = {"Authorization": "Bearer sesame", "Content-Type": "application/json"}
    body = json.dumps({"question": "Where is the ferry?"}).encode()
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            line = next(line for line in server.stderr if line.startswith("Serving"))
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)", line)[1])
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                assert client.get("/documents", timeout=60).status_code == 401
                client.headers.update(headers)
                assert [d["source"] for d in client.get("/documents").json()] == ["ferry.txt"]
                assert len(client.get("/labels").json()["labels"]) == 1
                client.post("/documents?name=private.txt", content=b"Private words.")
                flying = HTTPConnection("127.0.0.1", port, timeout=60)
                flying.request("POST", "/ask", body[:-1], headers | {"Content-Length": len(body)})
                client.get("/health")
                idle = HTTPConnection("127.0.0.1", port, timeout=60)
                idle.request("GET", "/health")
                idle.getresponse().read()
            server.send_signal(signal.SIGINT)
            assert idle.sock.recv(1) == b""  # the shutdown has begun
            flying.send(body[-1:])
            assert json.load(flying.getresponse())["passages_total"] == 1
            assert server.stderr.read() == ""
            assert server.wait() == 130
        finally:
            server.kill()
