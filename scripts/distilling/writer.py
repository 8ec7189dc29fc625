"""A small language model, taught from real questions to write more like them about any text."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

from quoth.progress import track
from quoth.search.sentences import sentences
from quoth.search.terms import key_terms
from quoth.training.labels import Labelled
from quoth.training.pruning.network import best_device, fast_products

MODEL = "google/flan-t5-base"
_PROMPT_TOKENS, _QUESTION_TOKENS = 96, 28
_RATE, _EPOCHS, _TAUGHT_AT_ONCE, _WRITTEN_AT_ONCE = 3e-4, 2, 128, 4096


def prompt(typed: bool, answerable: bool, text: str, sentence: tuple[int, int]) -> str:
    """Asks for a question on one sentence: typed or as in a quiz, and fair or a near miss."""
    start, end = sentence
    style = f"{'typed' if typed else 'quiz'} {'question' if answerable else 'trick'}"
    return f"{style}: {text[start:end][:350]} | {text[:start][-120:]} | {text[:60]}"


def pair_of(row: Labelled, typed: bool, decode) -> tuple[str, str]:
    """The prompt that should have given a real question, and the question."""
    window, question = row.window, row.example.question
    text = decode(window.ids[window.offset : -1].tolist())
    spans = list(sentences(text, 0, len(text))) or [(0, len(text))]
    if row.start:
        place = len(decode(window.ids[window.offset : row.start + 1].tolist()))
        focus = next((span for span in spans if place <= span[1]), spans[-1])
    else:
        asked = set(key_terms(question))
        focus = max(spans, key=lambda span: len(asked.intersection(key_terms(text[slice(*span)]))))
    return prompt(typed, bool(row.start), text, focus), question


@best_device()
def write_questions(
    folder: Path, pairs: Sequence[tuple[str, str]], prompts: Sequence[str]
) -> list[str]:
    """Teach the model in `folder` the `pairs`, and give its question for each of the `prompts`."""
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).train()

    def encoded(texts, longest):
        made = tokenizer(list(texts), padding=True, truncation=True, max_length=longest)
        return {name: torch.tensor(rows) for name, rows in made.items()}

    lessons = random.Random(0).sample([*pairs] * _EPOCHS, len(pairs) * _EPOCHS)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    starts = range(0, len(lessons), _TAUGHT_AT_ONCE)
    for step, start in enumerate(track(starts, "Teaching the writer", len(starts))):
        optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 20, 1 - step / len(starts))
        given, wanted = zip(*lessons[start : start + _TAUGHT_AT_ONCE], strict=True)
        labels = encoded(wanted, _QUESTION_TOKENS)["input_ids"]
        labels[labels == tokenizer.pad_token_id] = -100
        optimiser.zero_grad()
        with fast_products():
            loss = model(**encoded(given, _PROMPT_TOKENS), labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()

    model.eval().bfloat16()
    questions = []
    starts = range(0, len(prompts), _WRITTEN_AT_ONCE)
    for start in track(starts, "Writing questions", len(starts)):
        given = encoded(prompts[start : start + _WRITTEN_AT_ONCE], _PROMPT_TOKENS)
        ids = model.generate(**given, do_sample=True, top_k=30, max_new_tokens=_QUESTION_TOKENS)
        questions += tokenizer.batch_decode(ids.tolist(), skip_special_tokens=True)
    return questions
