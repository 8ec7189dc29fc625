"""Downloads, from a small hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "c" * 40


class Hub(BaseHTTPRequestHandler):
    """Serves the server's `files` as any reader, and breaks off the weights while `cut` is set."""

    def do_GET(self):
        if self.path.startswith("/api/models/cross-encoder"):  # a mirror need not have it
            self.send_error(404)
            return
        files, name = self.server.files, self.path.rpartition("/")[2]
        if "/tree/" in self.path:
            listing = [
                {"type": "file", "path": path, "size": len(data), "oid": digest(data)}
                for path, data in files.items()
            ]
            content = json.dumps(listing).encode()
        elif self.path.startswith("/api/"):
            siblings = [{"rfilename": path} for path in files]
            content = json.dumps({"id": "a/b", "sha": COMMIT, "siblings": siblings}).encode()
        else:
            content = files[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", digest(content))
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            is_cut = self.server.cut and name == "model.safetensors"
            self.wfile.write(content[:1000] if is_cut else content)

    do_HEAD = do_GET


def digest(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(tiny_model):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in tiny_model.iterdir()}
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture
def environment(hub, tmp_path):
    return {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "0",
    }


def test_a_cut_download_is_named_and_the_next_run_finishes_it(hub, environment):
    command = [sys.executable, "-m", "quoth", "ask", "Who?", "--text=Mira.", "--model=some/reader"]
    command.append("--always-answer")

    hub.cut = True
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 2
    assert "could not be downloaded" in done.stderr
    assert "Traceback" not in done.stderr

    hub.cut = False
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    assert "confidence" in done.stdout


@pytest.mark.parametrize(
    "call", ["fetch('some/reader') / 'config.json'", "fetch_file('some/reader', 'config.json')"]
)
def test_timeouts_of_years_do_not_break_a_download(hub, environment, call):
    hub.cut = False
    years = dict.fromkeys(("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"), str(10**12))
    program = f"from quoth.models import hub; print((hub.{call}).read_text(), end='')"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, env=environment | years
    )
    assert done.stdout == hub.files["config.json"], done.stderr
