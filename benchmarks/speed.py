"""Quoth beside its peers: each in its own process, warmed up, on the same questions and threads."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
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


def pairs(found):
    return [(example.question, example.context) for example in found]


def run_contender(python, job):
    began = time.time()
    done = subprocess.run(
        [python, "-I", contender.__file__],
        input=json.dumps(job),
        capture_output=True,
        text=True,
        env=os.environ | QUIET,
    )
    if done.returncode:
        sys.exit(f"{job['reader']} failed:\n{done.stderr[-3000:]}")
    results = json.loads(done.stdout)
    return results | {"cold": results["first_answer_at"] - began}


def predict_rate(found, model, threads):
    """Questions a second through the whole `quoth predict` process, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data.jsonl")
        rows = ({"id": e.id, "question": e.question, "context": e.context} for e in found)
        data.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = ["predict", data, "--out", Path(folder, "out.json"), "--threads", str(threads)]
        command += ["--model", model]
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "quoth", *command], check=True, capture_output=True)
        return len(found) / (time.perf_counter() - began)


def set_line(name, found, rows):
    seconds = np.array([row[0] for row in rows])
    golds = [[gold.text for gold in example.answers] for example in found]
    free = np.mean([f1(row[1], gold) for row, gold in zip(rows, golds, strict=True)])
    forced = np.mean([f1(row[2], gold) for row, gold in zip(rows, golds, strict=True) if gold])
    median, worst = np.percentile(seconds, [50, 99]) * 1000
    return (
        f"  {name:<11}{len(rows):>5} questions {1 / seconds.mean():>8.2f} /s   "
        f"median {median:>7.1f} ms   "
        f"p99 {worst:>7.1f} ms   F1 {100 * free:.2f}   must answer {100 * forced:.2f}"
    )


def main(
    data: Path,
    *,
    peer_python: str,
    readers: str = "quoth,openvino-f32,openvino-bf16,transformers-fp32,transformers-bf16,haystack",
    sets: str = ",".join(SETS),
    questions: int = 300,
    long_questions: int = 20,
    bulk: int = 1000,
    batch_sizes: str = "1,4,16",
    threads: int | None = None,
):
    """Time each reader, and score its answers.

    Args:
        data: The folder of public data sets.
        peer_python: A Python with benchmarks/peers.txt installed.
        readers: Which readers to run, by their names in contender.py.
        sets: Which data sets to ask.
        questions: How many questions of each set of paragraphs; 0 for all.
        long_questions: How many questions on whole papers; 0 for all.
        bulk: How many questions to answer in bulk, for Quoth and OpenVINO; 0 skips it.
        batch_sizes: The batch sizes that the peer tries in bulk.
        threads: By default, every core.
    """
    threads = threads or usable_cores()
    asked = {
        name: spread(
            examples(data, name, SETS[name]), long_questions if name == "covid" else questions
        )
        for name in filter(None, sets.split(","))
    }
    training = random.Random(0).sample(examples(data, "squad-train"), 428)
    in_bulk = spread(examples(data, "squad-dev"), bulk)
    job = {
        "threads": threads,
        "work": str(cache_folder() / "peers"),
        "calibration": pairs(training[:128]),
    }
    cpu = re.search(
        r"cpu family.*?model name\s*: ([^\n]*)", Path("/proc/cpuinfo").read_text(), re.S
    )
    print(f"{' '.join(cpu[0].split()) if cpu else 'CPU'}, {threads} threads")
    for name in readers.split(","):
        python = sys.executable if name.startswith("quoth") else peer_python
        idle = job | {"reader": name, "warm_up": pairs(training[:1]), "sets": {}, "batch_sizes": []}
        run_contender(python, idle)  # fills the caches, which is no part of a cold start
        slow = not name.startswith(("quoth", "openvino"))
        work = {
            # OpenVINO warms up for each length of input, so it needs many.
            "warm_up": pairs(training[128:][: 20 if slow else 300]),
            "sets": {title: pairs(found) for title, found in asked.items()},
            "bulk": pairs(in_bulk),
            "batch_sizes": [int(size) for size in batch_sizes.split(",")]
            if bulk and not slow
            else [],
        }
        results = run_contender(python, idle | work)
        print(f"\n{name} ({', '.join(' '.join(pair) for pair in results['versions'].items())})")
        print(
            f"  cold start {results['cold']:.2f} s, peak memory at the first answer "
            f"{results['megabytes']:.0f} MB, install {results['install']:.0f} MB"
        )
        for title, found in asked.items():
            print(set_line(title, found, results["sets"][title]))
        for size, rate in results["bulk"].items():
            print(f"  bulk, batches of {size}: {rate:.1f} /s")
        if name.startswith("quoth") and bulk:
            rate = predict_rate(in_bulk, name.partition("-")[2] or "default", threads)
            print(f"  bulk, quoth predict: {rate:.1f} /s")
        sys.stdout.flush()


if __name__ == "__main__":
    cyclopts.run(main)
