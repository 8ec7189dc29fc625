"""Superscripts and subscripts, written so that they do not become digits of the number before."""

import re

_PLAIN = "0123456789+-−–=()"
RAISED = str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_IN_NUMBER = re.compile("[0-9⁰¹²³⁴-⁾₀-₎]")
_FIGURES = re.compile(f"[{re.escape(_PLAIN)}, ]+")
_WORD = re.compile(r"(?!(st|nd|rd|th|e|er|re|ème|o|a)\W*$)[\w−-]", re.IGNORECASE)


def scripted(before: str, text: str, *, raised: bool) -> str:
    """`text` as it is written after `before`: 10⁶ and 2^n, but 1st and H2O."""
    is_ambiguous = _IN_NUMBER.match(before[-1:]) and (_FIGURES.fullmatch(text) or _WORD.match(text))
    return script(text, raised=raised) if is_ambiguous else text


def script(text: str, *, raised: bool) -> str:
    """`text` as a superscript or a subscript."""
    if not text or _FIGURES.fullmatch(text):
        return text.translate(RAISED if raised else _LOWERED)
    return ("^" if raised else "_") + text
