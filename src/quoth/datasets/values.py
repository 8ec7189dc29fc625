"""Single values of a row, which spreadsheets and export tools give in many types."""

import reprlib
from typing import Any

from quoth.errors import InputError

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": None}


def as_text(value: Any, name: str, where: str) -> str:
    """`value` as text. Whole numbers pass, since ids and years are often stored as numbers."""
    if type(value) in (int, float):
        return str(value).removesuffix(".0")
    if not isinstance(value, str):
        found = "is missing" if value is None else f"should be text, but is {reprlib.repr(value)}"
        raise InputError(f"{where}: the {name!r} {found}. Give it as a string.")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"{where}: the {name!r} holds half of a character, {value[error.start]!a}, "
                f"at offset {error.start}. Remove or replace it."
            ) from error
    return value


def as_offset(value: Any) -> int | None:
    """`value` as an offset, or None if it is none, such as "" or -1."""
    try:
        number = float(value)
    except TypeError, ValueError, OverflowError:
        return None
    return int(number) if number.is_integer() and 0 <= number < 2**53 else None


def as_flag(value: Any, name: str, where: str) -> bool | None:
    """`value` as true or false, or None where it is left blank."""
    word = "" if value is None else str(value).strip().lower().removesuffix(".0")
    if word not in _FLAGS:
        raise InputError(f"{where}: {name!r} should be true or false, not {reprlib.repr(value)}.")
    return _FLAGS[word]
