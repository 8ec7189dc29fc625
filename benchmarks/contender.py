"""One reader of the speed benchmark, in a process of its own.

It reads lines of JSON, a job and then its turns, and writes a line for each.
A reader's `ask` gives its answer, and a function for the one it would give if it could not abstain.
The peers' environment has no Quoth, so this file imports each reader only when it is asked for.
"""

import json
import os
import resource
import sys
import time
from importlib import metadata
from pathlib import Path

MODEL = "deepset/tinyroberta-squad2"
REVISION = "12b287c9df677e28b07f0a023850dba68c997dbf"
LONGEST_ANSWER = 30


def model_of(reader):
    """The model that the name "quoth" or "quoth-MODEL" stands for."""
    return reader.partition("-")[2] or "default"


class Quoth:
    packages = ("quoth", "onnxruntime")

    def __init__(self, job):
        from quoth import Reader

        model = model_of(job["reader"])
        self.make = lambda **options: Reader(model, threads=job["threads"], **options)
        self.reader, self.forced_reader = self.make(), None

    def ask(self, question, context):
        best = self.reader.ask(question, context).best
        return best.text if best else "", lambda: self.forced(question, context)

    def forced(self, question, context):
        self.forced_reader = self.forced_reader or self.make(always_answer=True)
        return self.forced_reader.ask(question, context).best.text


class Pipeline:
    """The Transformers 4.57 pipeline, over torch or OpenVINO."""

    packages = ("transformers", "torch")

    def __init__(self, job, dtype):
        import torch
        from transformers import pipeline

        torch.set_num_threads(job["threads"])
        self.start(pipeline("question-answering", MODEL, revision=REVISION, dtype=dtype))

    def start(self, qa):
        self.qa, self.decode = qa, qa.postprocess

        def keep(outputs, **options):
            self.outputs = outputs
            return self.decode(outputs, **options)

        qa.postprocess = keep

    def ask_all(self, pairs, batch_size=1):
        questions = [{"question": question, "context": context} for question, context in pairs]
        options = {"max_answer_len": LONGEST_ANSWER, "handle_impossible_answer": True}
        return self.qa(questions, batch_size=batch_size, **options)

    def ask(self, question, context):
        answer = self.ask_all([(question, context)])["answer"]
        outputs = self.outputs
        return answer, lambda: self.decode(outputs, max_answer_len=LONGEST_ANSWER)["answer"]


class OpenVino(Pipeline):
    packages = ("optimum-intel", "openvino", "nncf", "transformers", "torch")

    def __init__(self, job, hint):
        from optimum.intel import OVModelForQuestionAnswering
        from transformers import AutoTokenizer, pipeline

        folder = Path(job["work"]) / "openvino-int8"
        tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
        if not (folder / "openvino_model.xml").exists():
            self.quantise(tokenizer, job["calibration"], folder)
        settings = {"INFERENCE_PRECISION_HINT": hint, "INFERENCE_NUM_THREADS": job["threads"]}
        model = OVModelForQuestionAnswering.from_pretrained(folder, ov_config=settings)
        self.start(pipeline("question-answering", model=model, tokenizer=tokenizer))

    @staticmethod
    def quantise(tokenizer, pairs, folder):
        from datasets import Dataset
        from optimum.intel import (
            OVConfig,
            OVModelForQuestionAnswering,
            OVQuantizationConfig,
            OVQuantizer,
        )

        model = OVModelForQuestionAnswering.from_pretrained(MODEL, revision=REVISION, export=True)
        rows = [dict(tokenizer(*pair, truncation=True, max_length=384)) for pair in pairs]
        OVQuantizer.from_pretrained(model).quantize(
            calibration_dataset=Dataset.from_list(rows),
            ov_config=OVConfig(quantization_config=OVQuantizationConfig()),
            save_directory=folder,
        )


class Haystack:
    packages = ("haystack-ai", "transformers-haystack", "transformers", "torch", "accelerate")

    def __init__(self, job):
        import torch
        from haystack import Document
        from haystack_integrations.components.readers.transformers import (
            TransformersExtractiveReader,
        )

        torch.set_num_threads(job["threads"])
        self.document, self.reader = Document, TransformersExtractiveReader(model=MODEL, top_k=1)
        self.reader.warm_up()

    def ask(self, question, context):
        answers = self.reader.run(question, [self.document(content=context)])["answers"]
        best = max(answers, key=lambda answer: answer.score).data or ""
        return best, lambda: next((answer.data for answer in answers if answer.data), "")


PEERS = {
    "openvino-f32": lambda job: OpenVino(job, "f32"),
    "openvino-bf16": lambda job: OpenVino(job, "bf16"),
    "transformers-fp32": lambda job: Pipeline(job, "float32"),
    "transformers-bf16": lambda job: Pipeline(job, "bfloat16"),
    "haystack": Haystack,
}


def installed_megabytes(names):
    """The size of these distributions and all that they need, as installed."""
    from packaging.requirements import Requirement

    seen, waiting = {}, list(names)
    while waiting:
        found = next(iter(metadata.distributions(name=waiting.pop())), None)
        if found and found.name not in seen:
            seen[found.name] = sum(file.size or 0 for file in found.files)
            needs = map(Requirement, found.requires or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return sum(seen.values()) / 1e6


def timed(call, *arguments):
    began = time.perf_counter()
    return call(*arguments), time.perf_counter() - began


def take_turn(reader, pairs, batch_size):
    """With a batch size, the seconds for all. Without, each one's seconds and two answers."""
    if batch_size:
        return timed(reader.ask_all, pairs, batch_size)[1]
    asked = [timed(reader.ask, *pair) for pair in pairs]
    return [[seconds, answer, answer or forced()] for (answer, forced), seconds in asked]


def main():
    job = json.loads(sys.stdin.readline())
    output = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # some peers print
    reader = Quoth(job) if job["reader"].startswith("quoth") else PEERS[job["reader"]](job)
    reader.ask(*job["first"])
    start = {
        "first_answer_at": time.time(),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "versions": {name: metadata.version(name) for name in reader.packages},
        "install": installed_megabytes(reader.packages),
    }
    print(json.dumps(start), file=output)
    for line in sys.stdin:
        print(json.dumps(take_turn(reader, *json.loads(line))), file=output)


if __name__ == "__main__":
    main()
