"""Questions as people type them, made into the kind that readers are trained on."""

import regex

from quoth.errors import InputError
from quoth.spans.view import clean

MOST_CHARACTERS = 20_000

_SMALL_I = regex.compile(r"(?<!\S)i(?=$|[\s'?])")
_ASKING = regex.compile(r"\b(what|who|whom|whose|when|where|which|why|how)s?\b", regex.IGNORECASE)
_YES_NO = regex.compile(
    r"(am|is|are|was|were|do|does|did|can|could|may|might|must|shall|should|will|would|has|have|had"
    r"|(ca|wo)(?=n'?t)|cannot)(n'?t)?\b",
    regex.IGNORECASE,
)
_ORDER = regex.compile(
    r"(list|define|describe|explain|tell|give|show|name(?! of)) ", regex.IGNORECASE
)
_HOW_TO = regex.compile(r"\bhow (to|(do|can|should|would) (i|we|you|one))\b", regex.IGNORECASE)
_LIST = regex.compile(
    r"^list\b|\b(steps|list of)\b|\b(what|which) (are|were)\b"
    # A plural straight after the question word, or before an auxiliary: "which log files can".
    r"|\b(what|which) (?!(is|was|does|has|happens)\b)"
    r"(\w+[^s\W]s\b|[\w-]+ \w+[^s\W]s (are|were|do|does|did|can|must|should|may)\b)",
    regex.IGNORECASE,
)


def tidy(question: str) -> str:
    """The question with a capital and a question mark; bare keywords become "What is the ...?"."""
    if len(question) > MOST_CHARACTERS:
        raise InputError(f"The question is too long: {len(question):,} characters. Shorten it.")
    text = clean(question)
    if not any(character.isalnum() for character in text):
        raise InputError("The question is empty. Say what you want to know.")
    if text.isupper() and " " in text:
        text = text.lower()
    text = _SMALL_I.sub("I", text)
    if text[-1] not in "?？؟.":
        keywords = text.isascii() and text.count(" ") < 8
        if keywords and not (_ASKING.search(text) or _YES_NO.match(text) or _ORDER.match(text)):
            text = "What is the " + regex.sub(r"^[Tt]he ", "", text)
        text += "?"
    return text[0].upper() + text[1:]


def is_open_ended(question: str) -> bool:
    """Whether a tidied question asks yes or no, or how to. Readers are trained on neither."""
    return bool(_YES_NO.match(question) or _HOW_TO.search(question))


def wants_block(question: str) -> bool:
    """Whether a tidied question is open-ended or asks for a list, which no few words settle."""
    return is_open_ended(question) or bool(_LIST.search(question))
