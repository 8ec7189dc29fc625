"""BiDAF's vocabulary and word vectors."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from quoth.documents.decoding import decode
from quoth.errors import InputError
from quoth.models import hub
from quoth.progress import track

SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
COMMON_WORDS = 100_000
"""GloVe files are ordered by frequency. So many words are kept besides those of the data."""


def word_tokenizer(words: Iterable[str]) -> Tokenizer:
    """A tokenizer of whole words, which ignores case unless some of them have capitals."""
    vocabulary = {word: n for n, word in enumerate(dict.fromkeys([*SPECIAL, *words]))}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    if all(word == word.lower() for word in vocabulary.keys() - SPECIAL):
        tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer


def count_words(texts: Iterable[str]) -> Counter[str]:
    """How often each word occurs, as `word_tokenizer` cuts them."""
    cut = pre_tokenizers.BertPreTokenizer().pre_tokenize_str
    return Counter(word for text in texts for word, _ in cut(text))


def _locate(name: str) -> Path:
    """A file here, or `owner/repository/file` on the hub, looked for in its cache first."""
    if Path(name).is_file():
        return Path(name)
    advice = "Name a GloVe text file with --set vectors=FILE, or do without by --set vectors=learn."
    if name.count("/") != 2 or name.startswith((".", "/", "~")):
        raise InputError(f"There is no file of word vectors at {name}. {advice}")
    repository, _, file = name.rpartition("/")
    try:
        return hub.fetch_file(repository, file)
    except Exception as error:  # the client raises its own, httpx's and the system's errors
        raise InputError(
            f"The word vectors {name} are not a file here, and could not be downloaded. {advice}"
        ) from error


def _lines(path: Path) -> Iterator[bytes]:
    with ExitStack() as stack:
        if zipfile.is_zipfile(path):
            archive = stack.enter_context(zipfile.ZipFile(path))
            yield from archive.open(max(archive.infolist(), key=lambda member: member.file_size))
        else:
            yield from stack.enter_context(path.open("rb"))


def read_vectors(name: str, needed: Iterable[str]) -> tuple[list[str], NDArray[np.float32]]:
    """The commonest and the `needed` words, and vectors for the special tokens and then those."""
    wanted = {form.encode() for word in needed for form in (word, word.lower())}
    rows: dict[bytes, NDArray[np.float32]] = {}
    width = 0
    for number, line in enumerate(track(_lines(_locate(name)), "Reading word vectors"), 1):
        if number > COMMON_WORDS and line.partition(b" ")[0] not in wanted:
            continue
        fields = line.split()
        if not fields or (not width and len(fields) == 2 and fields[0].isdigit()):
            continue  # word2vec's text files open with their size
        width = width or len(fields) - 1
        if len(fields) > width + 1:
            continue  # a few of GloVe's words hold spaces, and no token can match those
        try:
            vector = np.array(fields[1:], np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not width or len(vector) != width or not np.isfinite(vector).all():
            raise InputError(
                f"{name}, line {number}: expected a word and then its vector's numbers."
            )
        rows.setdefault(fields[0], vector)
    for token in SPECIAL:
        rows.pop(token.encode(), None)
    if not rows:
        raise InputError(f"{name} holds no word vectors.")
    vectors = np.stack(list(rows.values()))
    special = np.random.default_rng(0).normal(0, vectors.std(), (len(SPECIAL), width))
    words = decode(b"\n".join(rows), name).split("\n")
    return words, np.concatenate([special, vectors], dtype=np.float32)
