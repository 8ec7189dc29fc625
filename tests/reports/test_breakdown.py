from quoth.evaluation.metrics import Grade
from quoth.records import Example, Gold
from quoth.reports.breakdown import prediction_group, question_groups, tally


def test_a_question_counts_under_each_word_that_it_holds():
    examples = [
        Example("a", "Who left, and when?", "Al left.", (Gold("Al", 0),)),
        Example("b", "Who's there?", "Al left.", ()),
        Example("c", "Show the whole list.", "Al left.", ()),
    ]
    grades = [Grade(0, 0.5, 1), Grade(1, 1, 1), Grade(0, 0, 0)]
    tallies = tally(question_groups(examples), grades)
    assert {t.group.label: (t.matches, t.f1) for t in tallies if t.group.facet < 2} == {
        "answerable": ({"partial": 1}, 0.5),
        "unanswerable": ({"exact": 1, "none": 1}, 0.5),
        "who": ({"partial": 1, "exact": 1}, 0.75),
        "when": ({"partial": 1}, 0.5),
        "other": ({"none": 1}, 0),
    }


def test_length_ranges():
    texts = [None, "", "Al", "北京市", "a, b, c", "a " * 12, "a " * 13, "a " * 1000]
    labels = ["missing", "none", "1", "3", "5–6", "9–12", "13–16", "769–1,024"]
    assert [prediction_group(text).label for text in texts] == labels
