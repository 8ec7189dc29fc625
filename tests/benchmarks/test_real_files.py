import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import real_files
from benchmarks.real_files import Verdict, describe, judge, locate, summary
from quoth.errors import InputError
from quoth.records import Answer, Quote, Result

RIGHT = Verdict("right", shown=True)


def case(*expect, kind="fact", **fields):
    asked = {"package": "manual", "path": ".", "question": "how long"}
    return asked | {"expect": list(expect) or None, "kind": kind} | fields


def answer(text, excerpt=None, source="licences/GPL-3"):
    place = {"source": source, "start": 0, "end": len(text), "excerpt_start": 0}
    return Answer(text=text, excerpt=excerpt or text, confidence=0.9, **place)


def answered(*args, **fields):
    return Result("how long", (answer(*args, **fields),))


def abstained(passage, source="licences/GPL-3"):
    return Result("how long", closest=(Quote(text=passage, source=source, start=0, end=1),))


@pytest.mark.parametrize("text", ["30 days", "within 30\nDAYS.", "days: _30_", "a month"])
def test_all_the_words_of_one_entry_are_right(text):
    assert judge(case("30 days", "month"), answered(text)) == RIGHT


@pytest.mark.parametrize("text", ["30", "130 days", "30 weekdays", "one day", "30 months"])
def test_parts_of_words_and_of_entries_are_wrong(text):
    assert judge(case("30 days", "one month"), answered(text)) == Verdict("wrong")


@pytest.mark.parametrize("kind", ["yesno", "howto", "list", "fact", "table", "similar"])
def test_the_excerpt_is_the_answer_only_for_some_kinds(kind):
    verdict = judge(case("30 days", kind=kind), answered("notice", "30 days after notice"))
    assert verdict == Verdict("right" if kind in ("yesno", "howto", "list") else "wrong", True)


def test_a_later_answer_is_only_shown():
    result = Result("how long", (answer("60 days"), answer("30 days")))
    assert judge(case("30 days"), result) == Verdict("wrong", shown=True)


def test_abstaining_shows_the_answer_only_if_a_closest_passage_has_it():
    assert judge(case("30 days"), abstained("in 30 days")) == Verdict("abstained", shown=True)
    assert judge(case("30 days"), abstained("in 60 days")) == Verdict("abstained")


@pytest.mark.parametrize(("padding", "counts"), [(1493, True), (1494, False)])
def test_only_the_start_of_a_long_passage_counts(padding, counts):
    text = " " * padding + "30 days"
    assert judge(case("30 days"), abstained(text)).shown is counts
    assert (judge(case("30 days", kind="list"), answered("x", text)) == RIGHT) is counts


def test_the_named_source_is_required():
    named = case("30 days", kind="similar", source="GPL-3")
    assert judge(named, answered("30 days")) == RIGHT
    assert judge(named, answered("30 days", source="licences/LGPL-3")) == Verdict("wrong")
    assert judge(named, abstained("30 days", source="licences/LGPL-3")) == Verdict("abstained")


def test_with_no_answer_to_find_only_abstaining_is_right():
    assert judge(case(kind="none"), abstained("30 days")) == Verdict("right")
    assert judge(case(kind="none"), answered("30 days")) == Verdict("wrong")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text("abcé019", min_size=1, max_size=5), min_size=1, max_size=6, unique=True))
def test_every_word_is_needed_in_any_order_and_case(words):
    wanted = case(" ".join(words))
    assert judge(wanted, answered(", ".join(reversed(words)).upper())) == RIGHT
    assert judge(wanted, answered(" ".join(words[1:]))) == Verdict("wrong")


def test_summary_keeps_answerable_and_unanswerable_apart():
    fact, none = case("30 days"), case(kind="none")
    verdicts = [RIGHT, Verdict("wrong", True), Verdict("abstained", True), Verdict("abstained")]
    judged = [(fact, verdict) for verdict in verdicts]
    judged += [(none, Verdict("wrong")), (none, Verdict("right"))]
    assert [" ".join(line.split()) for line in summary(judged).splitlines()] == [
        "answerable, right 25.0% (1 of 4)",
        "answerable, right or shown 75.0% (3 of 4)",
        "answerable, answered wrongly 25.0% (1 of 4)",
        "unanswerable, answered 50.0% (1 of 2)",
        "",
        "kind asked right wrong abstained shown",
        "fact 4 1 1 2 3",
        "none 2 1 1 0 0",
    ]
    assert "unanswerable" not in summary(judged[:4])


def test_a_miss_is_described_with_both_answers():
    text = describe(case("30 days"), answered("60\ndays"), Verdict("wrong"))
    assert "'30 days'" in text
    assert "'60 days' in GPL-3:1" in text


def test_locate_uses_a_package_that_is_already_unpacked(tmp_path):
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual" / "guide.txt").touch()
    assert locate(case(path="guide.txt"), tmp_path) == tmp_path / "manual" / "guide.txt"
    with pytest.raises(InputError, match="version of manual"):
        locate(case(path="moved.txt"), tmp_path)


def test_no_document_is_in_both_halves():
    def paths(half):
        file = Path(real_files.__file__).with_name("real_questions") / f"{half}.jsonl"
        rows = map(json.loads, file.read_bytes().splitlines())
        return {Path(row["package"], row["path"]) for row in rows}

    tune, report = paths("tune"), paths("report")
    assert tune and report
    assert not [(a, b) for a in tune for b in report if a.is_relative_to(b) or b.is_relative_to(a)]
