import pytest

from quoth.datasets.questions import MOST_BYTES, read_questions
from quoth.errors import InputError, collected_warnings

A, B, C = QUESTIONS = ["Who owns the café?", "If it is late, what is due?", "governing law"]


def read(tmp_path, content, name="questions.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with collected_warnings() as warnings:
        return read_questions(path), warnings


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n{C}",
        f"{A}\r{B}\r{C}\r",
        *(f"{A}\r\n{B}\r\n{C}\r\n".encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
        f"\n  {A}\t\n\n \n{B}\u00a0\n-----\n{C}\n\n",
        f"# Leases\n{A}\n#Who pays?\n{B}\n{C}",
        f"1. {A}\n2) {B}\n10.\t{C}",
        f"- {A}\n* [ ] {B}\n•\t{C}",
        f"Q1: {A}\nQ: {B}\n(3) {C}",
        f'{A}\n"{B}"\n{C}',
        f"\uf0b7\t{A}\n(a)\t{B}\n1.2\t{C}",
        *(
            f'{title},\n,\nTopic,Question\nParties,{A}\nRent,"{B}"\nLaw,{C}'
            for title in ("Questions", "What must we know?")
        ),
        f"Question\n{A}\n{B}\n{C}",
        f'Leases, 2027;;\n;;\n"QUESTIONS";;\n{A};;\n"{B}";;\n{C};;',
        f'id,Question,owner\n1,{A},Bo\n,,\n2,"{B}",\n3,{C},Al',
        f"Leases\n\nnote;question\nx;{A}\n;{B}\ny;{C}",
        f'question\tnote\n{A}\tx\n"If it is late,\nwhat is due?"\t\n{C}\t',
        f'question\n{A}\n"If it is late,\nwhat is due?"\n{C}',
    ],
)
def test_a_list_as_people_save_it_gives_the_same_questions(tmp_path, content):
    assert read(tmp_path, content) == (QUESTIONS, [])


def test_a_title_and_a_repeat_are_left_out_with_a_warning(tmp_path):
    questions, warnings = read(tmp_path, f"Questions for leases:\n{A}\n{B}\n{A}\n{C}")
    assert questions == QUESTIONS
    assert ["line 1" in warnings[0], "line 4" in warnings[1]] == [True, True]


@pytest.mark.parametrize(
    "question",
    [
        "Tenant name:",
        "# of pages",
        "1,000 units cost how much?",
        "2.1 says what?",
        "10:30 is when?",
        "5.x support end",
        "Q4, 2025 revenue",
        "-5 means what?",
        '"Premises" means "what"',
        "How many questions are there?",
    ],
)
def test_a_question_is_not_taken_for_decoration(tmp_path, question):
    assert read(tmp_path, f"{question}\n{A}") == ([question, A], [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("# nothing\n???\n", "holds no questions"),
        (f"{A},Bo\n{C}", "line 1 has several columns"),
        (f"Parties,{A}\nLaw", "line 1 has several columns"),
        ('{"question": "Who?"}', "not a list of questions"),
        ("id,owner\n1,Bo\n", "header row"),
        (f"{A}\nrent\tBo\n", "line 2 has several columns"),
        pytest.param(f"{A}\n{'why ' * 6000}", "line 2: The question is too long", id="long"),
        pytest.param("a\n" * MOST_BYTES, "not a list of questions", id="huge"),
        ("%PDF-1.4\n", "Name that list first"),
    ],
)
def test_what_is_not_a_list_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, "questions.csv")


@pytest.mark.parametrize("first", ["rent", A])
@pytest.mark.parametrize("last", ["deposit", B])
def test_keywords_that_include_the_word_question_are_no_header(tmp_path, first, last):
    keywords = [first, "contact for comments, questions, complaints", last]
    assert read(tmp_path, "\n".join(keywords)) == (keywords, [])


def test_under_a_single_heading_a_comma_is_part_of_the_question(tmp_path):
    assert read(tmp_path, "question\nWho is Hart,Zoe?", "q.csv") == (["Who is Hart,Zoe?"], [])
