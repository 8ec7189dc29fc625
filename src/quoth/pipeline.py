"""A drop-in for Transformers 4's `question-answering` pipeline.

`import quoth` imports this module, so the runtime is imported only once a pipeline is made.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from quoth.errors import InputError
from quoth.records import Options

TASK = "question-answering"
_LEAST = {
    "top_k": 1,
    "max_answer_len": 1,
    "max_seq_len": 1,
    "doc_stride": 0,
    "max_question_len": 1,
    "batch_size": 1,
    "num_workers": 0,
}
_SWITCHES = ("handle_impossible_answer", "align_to_words")
_INERT = ("max_question_len", "batch_size", "num_workers", "padding")
"""Arguments that change no answer in Transformers either, given a fast tokenizer."""
_ALREADY_SO = {"framework": "pt", "use_fast": True, "trust_remote_code": False, "token": True}
_FULL_PRECISION = ("fp32", "float32", "torch.float32", "auto")


class QuestionAnsweringPipeline:
    """What `pipeline` returns. One may be called from several threads."""

    task = TASK

    def __init__(self, options: Options, **defaults: Any) -> None:
        from quoth.graph.threads import usable_cores
        from quoth.models.catalogue import TINY, locate_for
        from quoth.models.encoders import open_span_encoder, open_tokeniser, position_count

        self._defaults = _checked(defaults)
        if options.model == "default":  # a drop-in must give the published model's answers
            options = replace(options, model=TINY)
        files = locate_for(options)
        self._encoder = open_span_encoder(files, options)
        self._tokeniser = open_tokeniser(files.folder)
        self._positions = position_count(files.folder)
        self._defaults.setdefault("max_seq_len", min(self._positions, 384))
        self._streams = options.threads or usable_cores()

    def __call__(self, *inputs: Any, **arguments: Any) -> Any:
        """Answer `question=` from `context=`, or a dict of those, or a list or generator of dicts.

        One answer is a dict of `score`, `start`, `end` and `answer`, and several are a list.
        Several inputs give a list of those, and a generator gives an iterator.
        """
        from quoth.graph.runtime import stream_pool
        from quoth.spans.compatible import Rules, find_answers

        items = _items(inputs, arguments)
        rules = Rules(**self._defaults | _checked(arguments))

        def answer(pair: tuple[str, str]) -> Any:
            run = self._encoder.logits
            answers = find_answers(*pair, self._tokeniser, run, rules, self._positions)
            return answers[0] if len(answers) == 1 else answers

        if isinstance(items, Iterator):
            return map(answer, map(_pair, items))
        pairs = [_pair(item) for item in items]
        if len(pairs) == 1:
            return answer(pairs[0])
        with stream_pool(self._streams) as pool:
            return list(pool.map(answer, pairs))


def _items(inputs: tuple[Any, ...], arguments: dict[str, Any]) -> Iterable[Any]:
    """The inputs of a call, however they were passed. Takes its keywords out of `arguments`."""
    if inputs and arguments.keys() & {"question", "context"}:
        raise InputError("Pass the question and the context both by keyword, or both by position.")
    if not inputs:
        inputs = tuple(arguments.pop(name) for name in ("X", "data") if name in arguments)
    match inputs:
        case (str(question), str(context)):
            return [{"question": question, "context": context}]
        case (Iterable() as many,) if not isinstance(many, str | Mapping):
            return many
        case (dataset,) if hasattr(dataset, "__getitem__") and not isinstance(dataset, Iterable):
            return (dataset[index] for index in range(len(dataset)))  # as torch's are
        case (_, *_):
            return inputs
    match arguments.pop("question", None), arguments.pop("context", None):
        case str(question), str(context):
            return [{"question": question, "context": context}]
        case list(questions), str(context):
            return [{"question": question, "context": context} for question in questions]
        case list(questions), list(contexts) if len(questions) == len(contexts):
            return [{"question": q, "context": c} for q, c in zip(questions, contexts, strict=True)]
    raise InputError(
        "Pass `question` and `context` as two strings, as a list of questions and one context, "
        "or as two lists of the same length."
    )


def _pair(item: Any) -> tuple[str, str]:
    if hasattr(item, "question_text"):  # a SquadExample
        item = {"question": item.question_text, "context": item.context_text}
    if not isinstance(item, Mapping):
        raise InputError(
            f"Each input must be a dict with `question` and `context`, not a {type(item).__name__}."
        )
    for key in ("question", "context"):
        if key not in item:
            raise KeyError(f"Each input needs `question` and `context`, and one has no `{key}`.")
        if not isinstance(item[key], str):
            raise InputError(f"`{key}` must be a str, not {type(item[key]).__name__}.")
        if not item[key]:
            raise InputError(f"`{key}` cannot be empty.")
    return item["question"], item["context"]


def _checked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that bear on answers. None stands for the default."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if "topk" in given:
        given.setdefault("top_k", given.pop("topk"))
    for name, value in given.items():
        if name not in (*_LEAST, *_SWITCHES, *_INERT):
            raise InputError(f"Quoth's pipeline cannot honour the argument `{name}`. Leave it out.")
        if name in _LEAST and not (isinstance(value, Integral) and int(value) >= _LEAST[name]):
            raise InputError(
                f"`{name}` must be a whole number of {_LEAST[name]} or more, not {value!r}."
            )
    return {name: value for name, value in given.items() if name not in _INERT}


def pipeline(
    task: str | None = None,
    model: str | os.PathLike[str] | None = None,
    *,
    tokenizer: str | os.PathLike[str] | None = None,
    revision: str | None = None,
    device: Any = None,
    dtype: Any = None,
    threads: int | None = None,
    **arguments: Any,
) -> QuestionAnsweringPipeline:
    """Make a pipeline that takes and returns what Transformers 4.57's did.

    Args:
        task: "question-answering".
        model: A Hugging Face name or a model folder; by default deepset/tinyroberta-squad2.
        tokenizer: If given, the same as `model`.
        revision: A branch, tag or commit of a Hugging Face model.
        device: "cpu" or -1, a torch device, or the number of a GPU.
        dtype: "int8", or "fp32" to run the model unquantised.
        threads: CPU threads; by default the cores that this process may use.
        arguments: Defaults for each call, such as `top_k` or `handle_impossible_answer`.
    """
    if task not in (None, TASK):
        raise InputError(f"Quoth's pipeline does '{TASK}' alone, not '{task}'.")
    if not isinstance(model, str | os.PathLike | None):
        raise InputError(
            f"`model` must be a name or a folder, not a {type(model).__name__}. Call "
            "save_pretrained(folder) on the model and its tokenizer, and pass that folder."
        )
    name = "default" if model is None else os.fspath(model)
    tokenizer_name = str(getattr(tokenizer, "name_or_path", tokenizer))
    if tokenizer is not None and Path(tokenizer_name) != Path(name):
        raise InputError("`tokenizer` must be the model's own. Save it in the model's folder.")
    if revision not in (None, "main"):
        from quoth.models.hub import fetch

        name = str(fetch(name, revision))
    if isinstance(device, int):
        device = "cpu" if device < 0 else f"cuda:{device}"
    precision: Any = str(arguments.pop("torch_dtype", None) or dtype or "int8")
    options = Options(
        model=name,
        dtype="fp32" if precision in _FULL_PRECISION else precision,
        device=str(device or "cpu"),
        threads=threads,
    )
    defaults = {key: value for key, value in arguments.items() if value != _ALREADY_SO.get(key)}
    return QuestionAnsweringPipeline(options, **defaults)
