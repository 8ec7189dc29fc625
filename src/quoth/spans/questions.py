"""Questions as people type them, made into the kind that readers are trained on."""

import regex

from quoth.errors import InputError
from quoth.spans.view import clean

MOST_CHARACTERS = 20_000

_ASKING = regex.compile(r"\b(what|who|whom|whose|when|where|which|why|how)s?\b", regex.IGNORECASE)
_YES_NO = regex.compile(
    r"(am|is|are|was|were|do|does|did|can|could|may|might|must|shall|should|will|would|has|have|had"
    r"|ca|wo|cannot)(n'?t)?\b",
    regex.IGNORECASE,
)
_HOW_TO_OR_LIST = regex.compile(
    r"\bhow (to|(do|can|should|would|does) (i|we|you|one))\b|^list\b|\b(steps|list of)\b"
    r"|\b(what|which) (are|were)\b|\b(what|which) ([\w-]+ ){0,2}\w+[^s\W]s (are|were|do|can|must|exist)\b",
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
    text = regex.sub(r"(?<!\S)i(?=$|[\s'?])", "I", text)
    if text[-1] not in "?？؟.":
        keywords = text.isascii() and text.count(" ") < 8
        if keywords and not (
            _ASKING.search(text) or _YES_NO.match(text) or text.lower().startswith("list ")
        ):
            text = "What is the " + regex.sub(r"^[Tt]he ", "", text)
        text += "?"
    return text[0].upper() + text[1:]


def is_yes_no(question: str) -> bool:
    """Whether a tidied question asks for a yes or a no."""
    return bool(_YES_NO.match(question))


def wants_block(question: str) -> bool:
    """Whether a tidied question asks yes or no, how to, or for a list, which no few words settle."""
    return is_yes_no(question) or bool(_HOW_TO_OR_LIST.search(question))
