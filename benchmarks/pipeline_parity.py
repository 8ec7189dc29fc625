"""How often `quoth.pipeline` gives the answer that Transformers 4.57's pipeline gives.

    python -m benchmarks.pipeline_parity DATA/squad2/dev.json --peer-python PEERS/bin/python

Transformers 4.57 lives in an environment of its own, whose Python runs this file with `--as-peer`.
"""

import argparse
import hashlib
import json
import random
import subprocess
import sys
from pathlib import Path


def as_peer():
    """Answer the job on standard input with Transformers, as JSON on standard output."""
    import transformers

    if not transformers.__version__.startswith("4.57."):
        sys.exit(f"The peer has Transformers {transformers.__version__}, not 4.57.")
    job = json.load(sys.stdin)
    qa = transformers.pipeline("question-answering", model=job["model"], device="cpu")
    json.dump([qa(**call) for call in job["calls"]], sys.stdout)


def peer_answers(python, job, cache):
    """The peer's answers, kept in the folder `cache` if there is one."""
    from quoth.storage import write_whole

    request = json.dumps(job)
    kept = cache and cache / f"{hashlib.sha256(request.encode()).hexdigest()[:16]}.json"
    if kept and kept.exists():
        return json.loads(kept.read_bytes())
    command = [python, __file__, "--as-peer"]
    reply = subprocess.run(command, input=request, stdout=subprocess.PIPE, text=True, check=True)
    if kept:
        write_whole(kept, reply.stdout)
    return json.loads(reply.stdout)


def compare(ours, theirs):
    """The calls that gave the same texts at the same places, and the score gaps among those."""
    same, gaps = 0, []
    for pair in zip(ours, theirs, strict=True):
        mine, peer = ([side] if isinstance(side, dict) else side for side in pair)
        if [a | {"score": 0} for a in mine] == [a | {"score": 0} for a in peer]:
            same += 1
            gaps += [abs(a["score"] - b["score"]) for a, b in zip(mine, peer, strict=True)]
    return same, sorted(gaps) or [float("nan")]


def main():
    from quoth import pipeline
    from quoth.datasets import read_examples
    from quoth.models.catalogue import TINY, checkpoint_folder

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer-python", required=True, help="a Python with Transformers 4.57")
    parser.add_argument("--model", default=TINY)
    parser.add_argument("--questions", type=int, default=300)
    parser.add_argument("--arguments", type=json.loads, default={}, help="for each call, as JSON")
    parser.add_argument("--cache", type=Path, help="a folder to keep the peer's answers in")
    given = parser.parse_args()

    examples = random.Random(0).sample(read_examples(given.data), given.questions)
    asked = [{"question": e.question, "context": e.context, **given.arguments} for e in examples]
    calls = [call | {"handle_impossible_answer": on} for on in (False, True) for call in asked]
    job = {"model": str(checkpoint_folder(given.model)), "calls": calls}
    theirs = peer_answers(given.peer_python, job, given.cache)

    print("| dtype | handle_impossible_answer | Same answer | Score gap, median | largest |")
    print("| --- | --- | --- | --- | --- |")
    for dtype in ("int8", "fp32"):
        qa = pipeline(model=given.model, dtype=dtype)
        for on, part in ((False, slice(len(asked))), (True, slice(len(asked), None))):
            same, gaps = compare([qa(**call) for call in calls[part]], theirs[part])
            print(
                f"| {dtype} | {on} | {same} of {len(asked)} ({same / len(asked):.1%}) "
                f"| {gaps[len(gaps) // 2]:.1g} | {gaps[-1]:.1g} |",
                flush=True,
            )


if __name__ == "__main__":
    as_peer() if sys.argv[1:] == ["--as-peer"] else main()
