"""Data sets of questions, and files of predictions for them."""

import json
from pathlib import Path

from quoth.records import Example, Gold


def read_examples(path: Path) -> list[Example]:
    """The questions of a data set, in the file's order."""
    examples = []
    for article in json.loads(path.read_bytes())["data"]:
        for paragraph in article["paragraphs"]:
            context = paragraph["context"]
            for qa in paragraph["qas"]:
                golds = []
                for answer in qa.get("answers", ()):
                    text, start = answer["text"], int(answer["answer_start"])
                    golds.append(Gold(text, start if context.startswith(text, start) else None))
                answers = tuple(golds) if "answers" in qa else None
                examples.append(
                    Example(str(qa["id"]), qa["question"], context, answers, article.get("title"))
                )
    return examples
