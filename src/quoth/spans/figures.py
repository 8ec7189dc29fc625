"""Questions that ask for a number, an amount or a date, and answers that give one."""

import regex

_MEASURE = r"""(year|date|day|month|century|decade|age|time|timeout|deadline|version|port|size|limit
    |length|height|width|weight|speed|number|percent|percentage|population|maximum|minimum|max
    |rate|price|cost|fee|rent|deposit|amount|salary)s?"""
_WANTED = regex.compile(
    rf"""\b how \s (many|much|long|big|large|old|often|far|high|tall|fast) \b
    | ^ when \s (?!(to|should|can|may|must|would) \b)
    | \b (what|which) \s {_MEASURE} \b
    | ^ what \s (is|was) \s the \s (\S+ \s){{0,4}} {_MEASURE} (\s (of|for|in|on) \b | \?)""",
    regex.IGNORECASE | regex.VERBOSE,
)
_GIVEN = regex.compile(
    r"""\p{N} | \b (zero|none|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
    |(twen|thir|for|fif|six|seven|eigh|nine)ty|(hundred|thousand|million|billion|dozen)s?
    |half|once|twice|free|unlimited|january|february|march|april|may|june|july|august|september
    |october|november|december|\w*days?|daily|(second|minute|hour|week|month|quarter|year)(s|ly)?
    |annual(ly)?|century|noon|midnight) \b""",
    regex.IGNORECASE | regex.VERBOSE,
)


def lacks_figure(question: str, answer: str) -> bool:
    """Whether a tidied question asks for a figure, and the answer has none."""
    return bool(_WANTED.search(question)) and not _GIVEN.search(answer)
