"""The terms by which passages are ranked: stemmed words, and numbers such as 2.1 kept whole."""

import re
import unicodedata
import zlib
from functools import lru_cache

import Stemmer

_TERM = re.compile(
    r"\d+(?:\.\d+)*|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+"
)
_ASCII_TERM = re.compile(r"[a-z]+|[0-9]+(?:\.[0-9]+)*")
_UNSEEN = re.compile(
    r"[-\u00ad][ \t]*\r?\n\s*(?=[a-z])|[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]"
)
_VERSION_MARK = re.compile(r"v(?<=[a-z]{2}v)(?=\d)")  # GPLv3
_AFTER_NUMBER = re.compile("(?<=[0-9])(?=[¹²³⁰-₉¼-¾⅐-⅞])")  # 500¹ is not 5001
_STOP_WORDS = """a about am an and any are as at be been being by can could did do does for from get
    had has have how i if in into is it its many may me much must my of on or our s shall should so
    t that the their them there these they this those to was we were what when where which who whom
    whose why will with would you your"""
_STOP = frozenset(_STOP_WORDS.split())
_CAPITALISED = re.compile(r"\bMay\b|(?<=\w )[AI]\b|\b(?![AI]\b)[A-Z]+\b")


def words(text: str) -> list[str]:
    """The words and numbers of `text`, without case or accents."""
    if text.isascii() and "\n" not in text:  # most text, and several times quicker
        return _ASCII_TERM.findall(_VERSION_MARK.sub(" ", text.lower()))
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKD", _AFTER_NUMBER.sub(" ", text)).casefold())
    return _TERM.findall(_VERSION_MARK.sub(" ", plain))


def is_stop_word(word: str) -> bool:
    """Whether a word says nothing of what a text is about."""
    return word in _STOP


@lru_cache(maxsize=1 << 17)
def term(word: str) -> int:
    """A word's term, as a number that is the same in every process."""
    # A stemmer is not thread-safe, and costs next to nothing to make.
    stem = Stemmer.Stemmer("english", 0).stemWord(word.removesuffix(".0").lstrip("0"))
    return zlib.crc32(stem.encode())


def terms(text: str) -> list[int]:
    """Every term of `text`, in order."""
    return list(map(term, words(text)))


def key_terms(text: str) -> list[int]:
    """The different terms of `text` that say what it is about."""
    return list(dict.fromkeys(term(word) for word in words(text) if word not in _STOP))


def only_repeats(text: str, question: str) -> bool:
    """Whether all that `text` says is in the question. "Annex A" and "May" say more than "a"."""
    said = set(key_terms(text))
    named = set() if text.isupper() else set(_CAPITALISED.findall(text))
    named.difference_update(_CAPITALISED.findall(question))
    return (
        bool(said) and said <= set(key_terms(question)) and _STOP.isdisjoint(map(str.lower, named))
    )
