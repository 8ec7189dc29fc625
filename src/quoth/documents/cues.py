"""What the words of a line say about its role, for formats that do not mark it themselves."""

import re
from collections.abc import Iterable, Iterator

_DIVISION = r"(?i:chapter|section|article|part|appendix|schedule|exhibit|annex|clause)"
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_SPELLED = rf"(?i:(?:twenty|thirty)(?:-?(?:{_ONES}))?|{_ONES}|ten|eleven|twelve|\w{{3,5}}teen)"
_DECIMAL = r"(?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d{1,3}){0,6}"
_DATE_OR_ADDRESS = (
    r"\d{1,3} (?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6},? \d{4}"
    r"|(?:\w{1,20} ){1,3}(?:street|st|road|rd|lane|avenue|ave|drive|square|boulevard)\b)"
)
_LABEL = rf"(?:{_DIVISION}\s+|§\s*)(?:{_DECIMAL}|[IVXLC]{{1,7}}|[A-Z]|{_SPELLED})\b[.:]?"

LABEL = re.compile(_LABEL)
"""The likes of "Chapter 3" and "ARTICLE IV"."""
NUMBER = re.compile(
    rf"(?!{_DATE_OR_ADDRESS})"
    rf"(?:{_LABEL}(?:\s+[-–—])?|{_DECIMAL}\.?|(?:[IVX]{{1,5}}|[A-Z])\.)\s+(?=\S)"
)
"""A section's number, with the space after it."""
BULLET = re.compile(r"(?:[•◦▪▫‣⁃●○■□∙·➢✓]\s*|[-*+–]\s+)(?=\S)")
ENUMERATOR = re.compile(
    r"(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)|(?:\d{1,3}|[a-z]|[ivx]{2,5})\.|\[\d{1,3}\])\s+(?=\S)"
)
CONTENTS_TITLE = re.compile(
    r"(?i:(?:table of |short |brief |detailed )?contents|list of (?:tables|figures|examples)):?"
)
LEADER = re.compile(r"(?:[.·…] ?){3}\s*+(\d{1,4}|[ivxlc]{1,7})(?:, ?\d{1,4}){0,30},?$")
"""The end of a row of dots, and the page number that it leads to."""

USUAL_SECTION = re.compile(
    r"(?i:abstract|introduction|background|preamble|summary|overview|(?:materials and )?methods"
    r"|results|discussion|conclusions?|references|acknowledge?ments|definitions|recitals)"
)
_MINOR_WORDS = frozenset(
    "a an and as at by for from in into not of on or the this to upon under with without".split()  # noqa: SIM905
)
_RUN_IN = re.compile(r"([^.:]{3,90})[.:]\s+(?=[A-Z\"“(])")
_COMPANY = re.compile(r"\b(?i:ltd|limited|inc|llc|llp|plc|gmbh|corp|corporation)\.?$")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|No|Inc|Ltd|Co|[A-Z])$")


def depth(heading: str) -> int:
    """How many parts a heading's number has: 2 for "3.1 Rent", and 0 if it has none."""
    number = NUMBER.match(heading + " …")
    return number[0].strip().rstrip(".").count(".") + 1 if number else 0


def is_title_case(words: str) -> bool:
    """Whether every word that a title would capitalise starts with a capital."""
    initials = [
        word.lstrip("(\"“'")[:1] for word in words.split() if word.strip(",;") not in _MINOR_WORDS
    ]
    return any(map(str.isupper, initials)) and not any(map(str.islower, initials))


def is_numbered_title(line: str) -> bool:
    """Whether a line could be a heading such as "3. Term", and is not a numbered sentence."""
    number = NUMBER.match(line)
    if not number or len(line) > 160:
        return False
    words = line[number.end() :]
    if words.endswith((",", ";", ":")) or not any(map(str.isalpha, words)):
        return False
    if words.endswith("?") or (depth(line) > 1 and not words.endswith(".")):
        return True
    if ". " in words or not words.lstrip('"“')[:1].isupper():
        return False
    return len(words.split()) <= (12 if is_title_case(words) or words[-1] != "." else 0)


def is_bare_title(line: str) -> bool:
    """Whether a line with no number reads as a heading: short and in capitals, or a usual name."""
    if len(line) > 80 or is_party(line):
        return False
    if USUAL_SECTION.fullmatch(line) or LABEL.fullmatch(line):
        return True
    is_words = sum(map(str.isalpha, line)) >= max(4, 0.7 * len(line))
    return line.isupper() and is_words and line[-1] not in ".,;!" and ": " not in line


def counts_on(item: str, line: str) -> bool:
    """Whether a line such as "3. Cy Thorne" is the next of a list, after a short item "2. ..."."""
    number = line.partition(". ")[0]
    is_number = number.isdecimal() and len(number) < 4
    return is_number and len(item) <= 80 and item.startswith(f"{int(number) - 1}. ")


def opens_body(text: str) -> bool:
    """Whether text is enough to have a heading, unlike the job title under a signer's name."""
    return len(text) > 40 or text.endswith((".", ":")) or bool(NUMBER.match(text))


def is_party(line: str) -> bool:
    """Whether a line names a company. Contracts set their parties as they set their headings."""
    return _COMPANY.search(line[-16:]) is not None


def ends_mid_phrase(line: str) -> bool:
    """Whether a line ends where no item or paragraph would."""
    return line.endswith((",", "-")) or line.rpartition(" ")[2] in _MINOR_WORDS


def run_in_title(paragraph: str) -> int:
    """The length of the heading in "2. Grant of License. Subject to ...", or 0 if there is none."""
    number = NUMBER.match(paragraph)
    # A lone letter is as likely to be someone's initial.
    if not number or re.match(r"[A-Z]\.\s", paragraph):
        return 0
    title = _RUN_IN.match(paragraph, number.end())
    if not title or not is_title_case(title[1]) or _ABBREVIATION.search(title[1]):
        return 0
    # "1. Name: Ada Lovelace" is a field of a form, whose label must stay with its value.
    return title.end(1) + 1 if len(paragraph[title.end() :][:200].split()) >= 6 else 0


def nest(ranks: Iterable[tuple[float, ...]]) -> Iterator[int]:
    """The level of each heading, from 1. A heading lies under the last one of a lower rank."""
    above: list[tuple[float, ...]] = []
    for rank in ranks:
        while above and above[-1] >= rank:
            above.pop()
        above.append(rank)
        yield len(above)
