"""`quoth prune`."""

from pathlib import Path

from quoth.datasets import read_examples
from quoth.errors import InputError, require_extra
from quoth.models.folder import check_unused


def run(*data: Path, model: str, out: Path, speed: float = 1.4) -> None:
    """Make a faster copy of a reader, without the heads, neurons and tokens that it needs least.

    For a model of the default's size, it takes from five minutes to an hour, and 8 GB.

    Example: `quoth prune questions.json --model my-reader --out my-fast-reader`

    Args:
        data: Questions like those that will be asked, with their texts. Labels are optional.
        model: The reader to copy: a Hugging Face name, or a model or run folder.
        out: A new folder, which is then a --model.
        speed: The copy does this many times less arithmetic: above 1, and up to 4.
    """
    if not 1 < speed <= 4:
        raise InputError(f"--speed must be above 1 and at most 4, not {speed}.")
    check_unused(out)
    examples = [example for path in data for example in read_examples(path)]
    require_extra("train", "Pruning", "torch", "accelerate")
    from quoth.training.pruning.copying import prune_copy

    found = prune_copy(model, examples, speed, out)
    print(f"The same answer to {found.same:.1f}% of {found.questions:,} held-out questions.")
    if found.f1s:
        print(f"F1: before {found.f1s[0]:.2f}, after {found.f1s[1]:.2f}")
    print(f"Use it with: --model {out.absolute()}")
