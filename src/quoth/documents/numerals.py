"""The numbers of a list's items, as letters or Roman numerals."""

_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


def spell(number: int, style: str) -> str:
    """`number` in the style whose first item is `style`: a, A, i, I, 01, or else 1."""
    if style in ("a", "A") and 0 < number < 100:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style in ("i", "I") and 0 < number < 100:
        text = _ROMAN_TENS[number // 10] + _ROMAN_ONES[number % 10]
    else:
        text = f"{number:02}" if style == "01" else str(number)
    return text.upper() if style.isupper() else text
