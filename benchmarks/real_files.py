"""How often Quoth finds the answer in real manuals and licences.

The questions, and the rule that judges them, are described in `real_questions/README.md`.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any, Literal

import cyclopts

from quoth.errors import InputError, QuothError
from quoth.progress import track
from quoth.records import Document, Kind, Quote, Result
from quoth.storage import cache_folder, staged

Case = Mapping[str, Any]
"""One line of a file of questions."""

LICENCES = Path("/usr/share/common-licenses")
EXCERPT_KINDS = {"yesno", "howto", "list"}
COUNTED_CHARACTERS = 1500


@dataclass(frozen=True, slots=True)
class Verdict:
    """How one result fared. Where there is no answer to find, abstaining is "right"."""

    outcome: Literal["right", "wrong", "abstained"]
    shown: bool = False
    """The expected words are in the best answer, in an excerpt or in a closest passage."""


def judge(case: Case, result: Result) -> Verdict:
    """Compare a result with what the case expects."""
    best = result.best
    if case["expect"] is None:
        return Verdict("wrong" if best else "right")
    if best and (
        _holds(case, best, best.text)
        or (case["kind"] in EXCERPT_KINDS and _holds(case, best, best.excerpt))
    ):
        return Verdict("right", shown=True)
    shown = any(_holds(case, answer, answer.excerpt) for answer in result.answers) or any(
        _holds(case, passage, passage.text) for passage in result.closest
    )
    return Verdict("wrong" if best else "abstained", shown)


def _holds(case: Case, quote: Quote, text: str) -> bool:
    if "source" in case and PurePath(quote.source).name != case["source"]:
        return False
    return _has_answer(case, text[:COUNTED_CHARACTERS])


def _has_answer(case: Case, text: str) -> bool:
    found = _words(text)
    return any(_words(entry) <= found for entry in case["expect"])


def _words(text: str) -> set[str]:
    # An underscore parts words, since Markdown uses it for emphasis.
    return set(re.findall(r"[^\W_]+", text.casefold()))


def without_answer(case: Case, document: Document) -> Document:
    """The document with every block that has the expected words left unread: a near miss."""
    blocks = (
        block._replace(kind=Kind.RUNNING)
        if _has_answer(case, document.text[block.start : block.end])
        else block
        for block in document.blocks
    )
    return replace(document, blocks=tuple(blocks))


def locate(case: Case, files: Path) -> Path:
    """The file or folder that a case asks, after fetching its package into `files` if need be."""
    package = case["package"]
    root = LICENCES if package == LICENCES.name else files / package
    if root != LICENCES and not root.exists():
        _fetch(package, root)
    path: Path = root / case["path"]
    if not path.exists():
        raise InputError(
            f"{path} does not exist. Use the version of {package} that the questions are about."
        )
    return path


def _fetch(package: str, target: Path) -> None:
    try:
        with tempfile.TemporaryDirectory() as downloads, staged(target) as draft:
            download = ["apt-get", "download", "--", package]
            subprocess.run(download, cwd=downloads, stdout=subprocess.DEVNULL, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(downloads).glob("*.deb"), draft], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise QuothError(
            f"Could not fetch {package} ({error}). Run 'apt-get update', "
            f"or unpack the package into {target} yourself."
        ) from error


def summary(judged: Sequence[tuple[Case, Verdict]]) -> str:
    """The four shares, then a table of counts by kind."""
    answerable = [verdict for case, verdict in judged if case["expect"] is not None]
    others = [verdict for case, verdict in judged if case["expect"] is None]
    shares = {
        "answerable, right": [verdict.outcome == "right" for verdict in answerable],
        "answerable, right or shown": [verdict.shown for verdict in answerable],
        "answerable, answered wrongly": [verdict.outcome == "wrong" for verdict in answerable],
        "unanswerable, answered": [verdict.outcome == "wrong" for verdict in others],
    }
    lines = [
        f"{name:<30}{sum(hits) / len(hits):>7.1%}  ({sum(hits)} of {len(hits)})"
        for name, hits in shares.items()
        if hits
    ]
    kinds: dict[str, Counter[str]] = {}
    for case, verdict in judged:
        counts = kinds.setdefault(case["kind"], Counter())
        counts.update({"asked": 1, verdict.outcome: 1, "shown": int(verdict.shown)})
    columns = ("asked", "right", "wrong", "abstained", "shown")
    lines += ["", f"{'kind':<14}" + "".join(f"{column:>10}" for column in columns)]
    for kind, counts in sorted(kinds.items()):
        lines.append(f"{kind:<14}" + "".join(f"{counts[column]:>10}" for column in columns))
    return "\n".join(lines)


def describe(case: Case, result: Result, verdict: Verdict) -> str:
    """A miss: what was asked, what was expected and what came back."""
    lines = [
        f"{verdict.outcome}{', shown' if verdict.shown else ''} [{case['kind']}] "
        f"{case['question']}  ({case['package']}: {case['path']})",
        f"  expected  {case['expect'] or 'no answer'} {case.get('source', '')}".rstrip(),
    ]
    if best := result.best:
        lines.append(f"  answer    {_brief(best, best.text)}, confidence {best.confidence:.2f}")
        lines.append(f"  excerpt   {_brief(best, best.excerpt)}")
    lines += [f"  closest   {_brief(passage, passage.text)}" for passage in result.closest]
    return "\n".join(lines)


def _brief(quote: Quote, text: str) -> str:
    return f"{' '.join(text.split())[:200]!r} in {PurePath(quote.source).name}:{quote.line}"


def run(
    *questions: Path, files: Path | None = None, model: str = "default", show: bool = False
) -> None:
    """Ask each file of questions, and print how many were answered rightly.

    Example: python -m benchmarks.real_files benchmarks/real_questions/tune.jsonl --show

    Parameters
    ----------
    questions
        Files of questions, one JSON object a line.
    files
        Where packages are unpacked, one folder each. By default, in Quoth's cache folder.
    model
        The model that reads.
    show
        Print each miss.
    """
    from quoth import Reader, load

    if not questions:
        raise InputError("Name a file of questions, such as benchmarks/real_questions/tune.jsonl.")
    files = files or cache_folder() / "real-files"
    reader = Reader(model)
    load_once = cache(load)
    for path in questions:
        cases = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        judged = []
        print(f"{path}\n")
        for case in track(cases, "Asking", len(cases)):
            result = reader.ask(case["question"], load_once(locate(case, files)))
            verdict = judge(case, result)
            judged.append((case, verdict))
            if show and verdict.outcome != "right":
                print(describe(case, result, verdict), end="\n\n")
        print(summary(judged), end="\n\n")


if __name__ == "__main__":
    try:
        cyclopts.run(run)
    except (QuothError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
