"""Load on `quoth serve`: equal answers, rate against one process, overload, and memory.

    python -m benchmarks.serving DATA/squad2/dev.json

It starts its own server on loopback, and exits with 1 if a target is missed. It reads the
server's memory from /proc, so it needs Linux.
"""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cyclopts

from quoth import Reader
from quoth.datasets import read_examples
from quoth.server.limits import Limits

LEAST_RATIO = 0.9
MOST_GROWTH = 0.05
Reply = tuple[int, bytes, bytes]
"""Status, headers and body."""


@contextmanager
def server(model: str) -> Iterator[tuple[int, int]]:
    """The port and process id of a new server."""
    command = [sys.executable, "-m", "quoth", "serve", "--port", "0", "--model", model]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, "--labels", str(Path(folder, "labels.jsonl"))],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"QUOTH_TOKEN": ""},
        ) as process,
    ):
        try:
            for line in process.stderr:
                if found := re.match(r"Serving .*:(\d+)", line):
                    yield int(found[1]), process.pid
                    return
                print(line, end="", file=sys.stderr)
            sys.exit("The server did not start.")
        finally:
            process.terminate()


def request(body: dict | None) -> bytes:
    """`POST /ask`, or for None `GET /health`."""
    data = json.dumps(body).encode() if body else b""
    head = f"{'POST /ask' if body else 'GET /health'} HTTP/1.1\r\nHost: localhost\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
    return head.encode() + data


async def send(port: int, requests: list[bytes], clients: int) -> list[Reply]:
    """The replies, in order. Bare sockets, since an HTTP library would take the server's cores."""
    waiting, replies = enumerate(requests), {}

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, data in waiting:
            writer.write(data)
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = int(re.search(rb"content-length: (\d+)", head)[1])
            replies[number] = int(head.split()[1]), head, await reader.readexactly(length)
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return [replies[number] for number in range(len(requests))]


def rates(reader: Reader, port: int, pairs: list, clients: int, rounds: int) -> dict:
    """Rounds alternate between this process and the server, so that drift falls on both."""
    requests = [request({"question": question, "text": text}) for question, text in pairs]
    alone = [json.loads(body) for *_, body in asyncio.run(send(port, requests, 1))]
    asyncio.run(send(port, requests[:16], clients))  # each side loads its one-core sessions
    list(reader.ask_many(pairs[:16]))
    own, served, equal = [], [], []
    for _ in range(rounds):
        began = time.perf_counter()
        results = [result.to_dict() for result in reader.ask_many(pairs)]
        between = time.perf_counter()
        replies = asyncio.run(send(port, requests, clients))
        served.append(len(pairs) / (time.perf_counter() - between))
        own.append(len(pairs) / (between - began))
        triples = zip(replies, alone, results, strict=True)
        equal += [json.loads(reply[2]) == single == result for reply, single, result in triples]
    ratio = median(served) / median(own)
    return {
        "equal_answers": f"{sum(equal)} of {len(equal)}",
        "in_process_per_second": [round(rate, 1) for rate in own],
        "served_per_second": [round(rate, 1) for rate in served],
        "ratio": round(ratio, 3),
        "met": all(equal) and ratio >= LEAST_RATIO,
    }


async def overload(port: int, pairs: list) -> dict:
    """Three times the queue's length at once, while another client watches /health."""
    count = 3 * Limits().requests
    chosen = random.Random(0).choices(pairs, k=count)
    requests = [request({"question": question, "text": text}) for question, text in chosen]
    load, waits, healthy = asyncio.create_task(send(port, requests, count)), [], True
    while not load.done():
        began = time.perf_counter()
        healthy &= (await send(port, [request(None)], 1))[0][0] == 200
        waits.append(time.perf_counter() - began)
        await asyncio.sleep(0.05)
    statuses = Counter(status for status, *_ in load.result())
    told = all(b"retry-after:" in head for status, head, _ in load.result() if status == 503)
    return {
        "statuses": statuses,
        "slowest_health_ms": round(1000 * max(waits)),
        "met": set(statuses) == {200, 503} and told and healthy,
    }


def memory(port: int, pid: int, count: int, clients: int) -> dict:
    """Resident memory after each tenth of many short requests, no two of them alike."""
    sizes, statuses = [], Counter()
    for tenth in range(10):
        numbers = range(tenth * count // 10, (tenth + 1) * count // 10)
        requests = [request({"question": "Which gate?", "text": f"Gate {n}."}) for n in numbers]
        statuses.update(status for status, *_ in asyncio.run(send(port, requests, clients)))
        status = Path(f"/proc/{pid}/status").read_text()
        sizes.append(round(int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024, 1))
    flat = sizes[-1] <= sizes[0] * (1 + MOST_GROWTH)
    return {"statuses": statuses, "resident_mib": sizes, "met": flat and set(statuses) == {200}}


def main(
    data: Path,
    /,
    *,
    model: str = "default",
    questions: int = 200,
    rounds: int = 3,
    clients: int = 32,
    requests: int = 10_000,
) -> int:
    """Print one line of JSON for each check.

    Args:
        data: A data set, from which the questions are drawn.
        model: The reader.
        questions: Questions in each round of the rate.
        rounds: Rounds of the rate, whose medians are compared.
        clients: Clients at once.
        requests: Requests over which memory is watched.
    """
    examples = read_examples(data)
    chosen = random.Random(0).sample(examples, min(questions, len(examples)))
    pairs = [(example.question, example.context) for example in chosen]
    reader = Reader(model)
    with server(model) as (port, pid):
        checks = {
            "rate": rates(reader, port, pairs, clients, rounds),
            "overload": asyncio.run(overload(port, pairs)),
            "memory": memory(port, pid, requests, clients),
        }
    for name, found in checks.items():
        print(json.dumps({"check": name} | found))
    return 0 if all(found["met"] for found in checks.values()) else 1


if __name__ == "__main__":
    cyclopts.run(main)
