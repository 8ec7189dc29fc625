"""Small data sets, and the command run in a process of its own."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

from quoth.bulk.journal import journal_path
from tests.tiny import CORPUS


def write_data(path, count, repeats=1):
    """A data set whose questions all differ, and whose equal contexts are not neighbours."""
    rows = [
        {
            "id": f"q{n}",
            "question": f"Where is gate {n}?",
            "context": f"{CORPUS[n % 3]} " * repeats,
        }
        for n in range(count)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def read_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def journalled(out):
    path = journal_path(out)
    return path.read_bytes().count(b"\n") if path.exists() else 0


@contextmanager
def part_way(arguments, out):
    """The command's process, once it has answered a question."""
    before = journalled(out)
    command = [sys.executable, "-m", "quoth", *map(str, arguments), "--out", str(out)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while journalled(out) == before:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.002)
            yield process
        finally:
            process.kill()
