"""Quoth beside its peers: each in its own process, warmed up, on the same questions and threads.

The readers take short turns, so that a busy minute on the machine slows them all alike.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import contender
from benchmarks.sets import ALL, REPORT, examples, spread
from quoth.evaluation.metrics import f1
from quoth.graph.threads import usable_cores
from quoth.storage import cache_folder

SETS = {"squad-test": ALL, "new-wiki": REPORT, "reddit": REPORT, "covid": REPORT}
QUIET = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HAYSTACK_TELEMETRY_ENABLED": "False",
    "CI": "true",  # what switches OpenVINO's and NNCF's usage reports off
    "NNCF_CI": "1",
}
TURN, BULK_TURN = 50, 1000
"""How many questions make a turn."""
REST = 0.25
"""Seconds before a turn, in which the last reader's threads stop spinning."""


def pairs(found):
    return [(example.question, example.context) for example in found]


def turns(found, size):
    return [found[start : start + size] for start in range(0, len(found), size)]


@contextmanager
def running(python, job):
    """Start a reader. Gives the facts of its start, and a function that has it take a turn."""

    def send(message):
        print(json.dumps(message), file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()):
            log.seek(0)
            sys.exit(f"{job['reader']} failed:\n{log.read()[-3000:]}")
        return json.loads(reply)

    def take_turn(found, batch_size=None):
        time.sleep(REST)
        return send([pairs(found), batch_size])

    began, pipes = time.time(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [python, "-I", contender.__file__]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            command, **pipes, stderr=log, text=True, env=os.environ | QUIET
        ) as process,
    ):
        start = send(job)
        yield start | {"cold": start["first_answer_at"] - began}, take_turn


def predict_seconds(found, model, threads):
    """The time of the whole `quoth predict` process, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data.jsonl")
        rows = ({"id": e.id, "question": e.question, "context": e.context} for e in found)
        data.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = ["predict", data, "--out", Path(folder, "out.json"), "--threads", str(threads)]
        command += ["--model", model]
        run = partial(subprocess.run, check=True, capture_output=True)
        return contender.timed(run, [sys.executable, "-m", "quoth", *command])[1]


def start_line(name, start):
    versions = ", ".join(" ".join(pair) for pair in start["versions"].items())
    return (
        f"{name} ({versions})\n  cold start {start['cold']:.2f} s, peak memory at the first answer "
        f"{start['megabytes']:.0f} MB, install {start['install']:.0f} MB"
    )


def set_line(name, found, rows):
    seconds = np.array([row[0] for row in rows])
    golds = [[gold.text for gold in example.answers] for example in found]
    free = np.mean([f1(row[1], gold) for row, gold in zip(rows, golds, strict=True)])
    forced = np.mean([f1(row[2], gold) for row, gold in zip(rows, golds, strict=True) if gold])
    median, worst = np.percentile(seconds, [50, 99]) * 1000
    return (
        f"  {name:<18} {1 / seconds.mean():>8.2f} /s   "
        f"median {median:>7.1f} ms   "
        f"p99 {worst:>7.1f} ms   F1 {100 * free:.2f}   must answer {100 * forced:.2f}"
    )


def race(racers, found, turn_size):
    rows = defaultdict(list)
    for turn in turns(found, turn_size):
        for name, take_turn in racers.items():
            rows[name] += take_turn(turn)
    for name in racers:
        print(set_line(name, found, rows[name]), flush=True)


def race_in_bulk(racers, found, batch_sizes, threads):
    seconds = defaultdict(float)
    for turn in turns(found, BULK_TURN):
        for name, take_turn in racers.items():
            if name.startswith("quoth"):
                model = contender.model_of(name)
                seconds[f"{name}, quoth predict"] += predict_seconds(turn, model, threads)
            for size in batch_sizes if name.startswith("openvino") else []:
                seconds[f"{name}, batches of {size}"] += take_turn(turn, size)
    for name, total in seconds.items():
        print(f"  {name}: {len(found) / total:.1f} /s")


def main(
    data: Path,
    *,
    peer_python: str = sys.executable,
    haystack_python: str = sys.executable,
    readers: str = "quoth,openvino-f32,openvino-bf16,transformers-fp32,transformers-bf16,haystack",
    sets: str = ",".join(SETS),
    questions: int = 300,
    long_questions: int = 20,
    bulk: int = 3000,
    batch_sizes: str = "1,4,16",
    threads: int | None = None,
):
    """Time each reader, and score its answers.

    Args:
        data: The folder of public data sets.
        peer_python: A Python with benchmarks/peers.txt installed.
        haystack_python: A Python with benchmarks/haystack.txt installed.
        readers: Which to run: quoth, quoth-MODEL, or peers by their names in contender.py.
        sets: Which data sets to ask.
        questions: How many questions of each set of paragraphs; 0 for all.
        long_questions: How many questions on whole papers; 0 for all.
        bulk: How many questions to answer in bulk, for Quoth and OpenVINO; 0 skips it.
        batch_sizes: The batch sizes that the peer tries in bulk.
        threads: By default, every core.
    """
    threads = threads or usable_cores()
    sizes = [int(size) for size in batch_sizes.split(",")] if bulk else []
    training = random.Random(0).sample(examples(data, "squad-train"), 428)
    job = {
        "threads": threads,
        "work": str(cache_folder() / "peers"),
        "calibration": pairs(training[:128]),
        "first": pairs(training)[0],
    }
    cpu = re.search(
        r"cpu family.*?model name\s*: ([^\n]*)", Path("/proc/cpuinfo").read_text(), re.S
    )
    print(f"{' '.join(cpu[0].split()) if cpu else 'CPU'}, {threads} threads\n")
    pythons = {"quoth": sys.executable, "haystack": haystack_python}
    with ExitStack() as stack:
        racers = {}
        for name in readers.split(","):
            python = pythons.get(name.partition("-")[0], peer_python)
            with running(python, job | {"reader": name}):
                pass  # fills the caches, which is no part of a cold start
            start, racers[name] = stack.enter_context(running(python, job | {"reader": name}))
            print(start_line(name, start), flush=True)
            # OpenVINO warms up for each length of input, so it needs many.
            warm_up = training[128:][: 300 if name.startswith(("quoth", "openvino")) else 20]
            for size in [None, *sizes] if name.startswith("openvino") else [None]:
                racers[name](warm_up, size)
        for title in filter(None, sets.split(",")):
            count, turn_size = (long_questions, 2) if title == "covid" else (questions, TURN)
            found = spread(examples(data, title, SETS[title]), count)
            print(f"\n{title}, {len(found)} questions")
            race(racers, found, turn_size)
        if bulk:
            print(f"\nbulk, {bulk} questions")
            race_in_bulk(racers, spread(examples(data, "squad-dev"), bulk), sizes, threads)


if __name__ == "__main__":
    cyclopts.run(main)
