import pytest

from quoth.search.terms import only_repeats, words


@pytest.mark.parametrize(
    ("question", "answer", "repeats"),
    [
        ("Who is the tenant?", "The Tenant", True),
        ("What is a lease?", "A lease", True),
        ("what is software", "THE SOFTWARE", True),
        ("What does Annex A list?", "Annex A", True),
        ("what is the gpl", "the GPL", True),
        ("Who is the tenant?", "the tenant, Mira Voss", False),
        ("Which annex has a price list?", "Annex A", False),
        ("What type is it?", "Type I", False),
        ("Which cells are they?", "T cells", False),
        ("In which month of 2011 did it open?", "May 2011", False),
        ("Which department is it?", "the IT department", False),
    ],
)
def test_an_answer_repeats_the_question_unless_it_names_something_more(question, answer, repeats):
    assert only_repeats(answer, question) == repeats


def test_a_superscript_or_fraction_does_not_change_the_number_before_it():
    assert words("£500¹ for 2½ m²") == ["500", "1", "for", "2", "1", "2", "m", "2"]
