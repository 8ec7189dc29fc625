"""Each feature through Python, the command and HTTP, at a usual size and at ten times that."""

import json
import os
import tempfile
import time
from pathlib import Path

import cyclopts
import httpx

from benchmarks.finetune_policy import write_examples
from benchmarks.scale import command
from benchmarks.serving import server
from benchmarks.sets import examples, spread
from benchmarks.writing import WRITERS, draw_pages
from quoth import Reader, load


def timed(work, *arguments, **options):
    began = time.perf_counter()
    result = work(*arguments, **options)
    return result, f"{time.perf_counter() - began:.2f} s"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def formats(folder, paragraphs, questions):
    row("File", "Pages", "`load`", "`Reader.ask`", "First `quoth ask`", "Second", "Upload", "/ask")
    reader = Reader()
    with server("default") as (port, _):
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
        warm_up = {"question": questions[0], "text": "\n\n".join(paragraphs[:20])}
        client.post("/ask", json=warm_up).raise_for_status()
        reader.ask(*warm_up.values())
        for suffix, write in WRITERS.items():
            for count in (100, 1000):
                own, path = folder / f"python-{count}.{suffix}", folder / f"{count}.{suffix}"
                write(path, draw_pages(paragraphs, count))
                own.write_bytes(path.read_bytes())
                time.sleep(0.1)  # a file is not cached in the moment that it changes
                documents, loading = timed(load, own)
                _, asking = timed(reader.ask, questions[1], documents)
                first, second = (command("ask", question, path) for question in questions[:2])
                sent, uploading = timed(
                    client.post, f"/documents?name={path.name}", content=path.read_bytes()
                )
                body = {"question": questions[1], "documents": [sent.json()["id"]]}
                reply, serving = timed(client.post, "/ask", json=body)
                reply.raise_for_status()
                row(suffix, count, loading, asking, first, second, uploading, serving)


def commands(folder, found, paragraphs, questions):
    def data(count):
        write_examples(spread(found, count), folder / f"{count}.jsonl")
        return folder / f"{count}.jsonl"

    def table(count):
        (files := folder / f"files-{count}").mkdir()
        for number in range(count):
            WRITERS["pdf"](files / f"{number}.pdf", draw_pages(paragraphs, 10, number))
        (folder / "questions.txt").write_text("\n".join(questions), encoding="utf-8")
        return command("table", folder / "questions.txt", files, "--out", folder / "table.csv")

    def given(count):
        answers = {e.id: e.context[:20] for e in spread(found, count)}
        (folder / "given.json").write_text(json.dumps(answers))
        return data(count), folder / "given.json"

    def calibrate(count):
        return command("calibrate", data(count), "--precision=0.5", "--out", folder / f"m{count}")

    def train(count):
        return command("train", data(count), "--set=epochs=1", "--out", folder / "runs")

    jobs = {
        "`table`: 5 questions of PDFs of 10 pages": (3, table),
        "`score`: questions": (2000, lambda count: command("score", *given(count))),
        "`report`: questions": (
            2000,
            lambda count: command("report", *given(count), "--out", folder / "report.html"),
        ),
        "`calibrate`: questions": (100, calibrate),
        "`train`, one epoch: questions": (30, train),
    }
    row("Command", "Size", "Takes", "Size", "Takes")
    for name, (count, job) in jobs.items():
        row(name, count, job(count), 10 * count, job(10 * count))


def main(data: Path, *, parts: str = "formats,commands"):
    """Print two tables. A command's figures are of its whole process.

    Args:
        data: The folder of public data sets.
        parts: Which tables to make.
    """
    found = examples(data, "squad-train")
    paragraphs = list(dict.fromkeys(example.context for example in found))
    questions = [example.question for example in spread(found, 5)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QUOTH_CACHE"] = scratch
        command("ask", questions[0], "--text", "\n\n".join(paragraphs[:20]))  # prepares the models
        if "formats" in parts:
            formats(Path(scratch), paragraphs, questions)
        if "commands" in parts:
            commands(Path(scratch), found, paragraphs, questions)


if __name__ == "__main__":
    cyclopts.run(main)
