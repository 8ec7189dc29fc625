import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import pytest

from quoth.bulk.answering import Batch
from quoth.bulk.cluster import BLOCK_QUESTIONS, blocks
from quoth.cli import main
from tests.bulk.commands import journalled, part_way, write_data
from tests.tiny import CORPUS

pytest.importorskip("ray")
import psutil  # Ray brings its own copy

_HEAD = """
import os, sys
from quoth.bulk.cluster import connected
with connected("local", 2):
    import ray
    print(ray.get_runtime_context().gcs_address, os.environ["RAY_AUTH_TOKEN"], flush=True)
    sys.stdin.read()
"""


def test_blocks_are_bounded_and_hold_each_question_once():
    sizes = [1, 100, 20, 20, 3]
    batches = [Batch(f"{n}", {f"{n} {q}": "Why?" for q in range(s)}) for n, s in enumerate(sizes)]
    keys = [[key for *_, part in json.loads(block) for key in part] for block in blocks(batches)]
    assert all(0 < len(block) <= BLOCK_QUESTIONS for block in keys)
    assert [key for block in keys for key in block] == [k for b in batches for k in b.questions]


def test_an_address_where_nothing_listens_is_refused(tmp_path, tiny_model, capsys):
    write_data(tmp_path / "data.jsonl", 1)
    predict = ["predict", f"{tmp_path}/data.jsonl", "--model", str(tiny_model)]
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        assert main([*predict, "--out", f"{tmp_path}/out.json", "--ray", address]) == 2
    assert f"No Ray cluster answers at {address}" in capsys.readouterr().err


def is_loopback(address):
    parsed = ip_address(address.ip)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_loopback


def test_a_local_cluster_is_private_and_survives_a_killed_worker(tmp_path, tiny_model):
    write_data(tmp_path / "data.jsonl", 480, repeats=4)
    out, alone = tmp_path / "ray.jsonl", tmp_path / "alone.jsonl"
    predict = ["predict", f"{tmp_path}/data.jsonl", "--model", str(tiny_model), "--always-answer"]
    with part_way([*predict, "--ray", "--workers", "2"], out) as process:
        driver = psutil.Process(process.pid)
        driver.suspend()  # so that the run cannot end while it is inspected
        titles, sockets = {}, []
        for member in [driver, *driver.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                titles[member] = " ".join(member.cmdline())
                sockets += member.net_connections("inet")
        assert sum(s.status == "LISTEN" for s in sockets) >= 4
        assert all(is_loopback(end) for s in sockets for end in (s.laddr, s.raddr) if end)
        assert not any("dashboard.py" in title for title in titles.values())
        workers = [member for member, title in titles.items() if title.startswith("ray::MapWorker")]
        assert workers and journalled(out) < 400
        workers[0].kill()
        driver.resume()
        messages = process.communicate(timeout=300)[1]
        assert process.returncode == 0, messages
    assert "A worker died" in messages
    assert messages.count("no calibration") == 1
    assert main([*predict, "--out", str(alone)]) == 0
    assert out.read_bytes() == alone.read_bytes()


def test_a_joined_cluster_makes_the_same_table(tmp_path, tiny_model, monkeypatch):
    head = subprocess.Popen(
        [sys.executable, "-c", _HEAD], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    with head:
        monkeypatch.chdir(tmp_path)  # the cluster's own working folder is another
        Path("docs").mkdir()
        Path("q.txt").write_text("\n".join(f"Where is gate {n}?" for n in range(20)))
        Path("docs/broken.pdf").write_text("not a PDF")
        for number, text in enumerate(CORPUS):
            Path(f"docs/{number}.txt").write_text(text, encoding="utf-8")
        table = ["table", "q.txt", "docs", "--model", str(tiny_model), "--always-answer"]
        assert main([*table, "--out", "alone.csv"]) == 0
        address, token = head.stdout.readline().split()
        member = {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": token,
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        command = [sys.executable, "-m", "quoth", *table, "--out", "ray.csv", "--ray", address]
        subprocess.run(command, env=os.environ | member, check=True, timeout=300)
    assert Path("ray.csv").read_bytes() == Path("alone.csv").read_bytes()
