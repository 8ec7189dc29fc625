"""The default reader on small, real documents."""

from itertools import count, islice
from pathlib import Path

import pytest

from quoth import DocumentError, InputError, Reader, load
from quoth.documents import parse_bytes
from quoth.search.loading import as_library
from tests.files import make_docx
from tests.texts import FILLER

EXAMPLES = Path(__file__).parents[1] / "examples"
GUIDE = parse_bytes(
    b"""# Kiln guide

## Firing

The kiln reaches 1,240 degrees. It takes nine hours to cool. Nobody may open it early.

## Resetting

To reset the controller, hold the red button and then run:

```
kilnctl reset --hard
```

## Glazes

The studio stocks these glazes:

- celadon
- tenmoku
- shino

## Shelves

| Shelf | Width | Load |
| --- | --- | --- |
| Small | 30 cm | 8 kg |
| Large | 55 cm | 21 kg |
""",
    "guide.md",
)


def test_an_answer_has_its_place_and_sentence(reader):
    documents = load(EXAMPLES / "lease.pdf")
    result = reader.ask("When does the lease end?", documents)
    best, text = result.best, documents[0].text
    assert (best.text, best.page, best.section) == ("31 March 2029", 2, "3. Term")
    assert best.excerpt == "The term ends on 31 March 2029."
    assert best.text in text.splitlines()[best.line - 1]
    assert result.passages_read < result.passages_total


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_whatever_ends_them(reader, line_end):
    text = line_end.join(["A notice.", "", "Dogs stay outside.", "The gate is green."])
    assert reader.ask("What colour is the gate?", text).best.line == 4


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("how do i reset the controller", ["red button", "kilnctl reset --hard"]),
        ("which glazes does the studio stock", ["celadon", "tenmoku", "shino"]),
        ("can i open the kiln early", ["1,240 degrees", "Nobody may open it early."]),
    ],
)
def test_some_questions_get_the_whole_block(reader, question, words):
    excerpt = reader.attempt(question, GUIDE).answer.excerpt
    assert all(word in excerpt for word in words)


def test_a_table_is_read_by_its_columns(reader):
    assert reader.ask("what is the load of the large shelf", GUIDE).best.text == "21 kg"


def test_a_named_document_is_the_one_quoted(reader):
    leases = load(path for path in EXAMPLES.iterdir() if "lease" in path.name)
    for name in ("shop", "studio"):
        assert name in reader.ask(f"rent of the {name}", leases).best.source


def test_no_answer_shows_close_passages_and_never_unrelated_ones(reader):
    near = reader.ask("Who manufactured the kiln controller?", GUIDE)
    assert near.best is None
    assert 1 <= len(near.closest) <= 3
    assert all(GUIDE.text[quote.start : quote.end] == quote.text for quote in near.closest)
    far = reader.ask("Who won the battle of Hastings?", GUIDE)
    assert (far.answers, far.closest) == ((), ())


def test_options_change_what_is_read_and_given():
    text = FILLER * 25 + "The dome was designed by Corin Ashby."
    everything = Reader(read_all=True).ask("Who designed the dome?", text)
    assert everything.best.text == "Corin Ashby"
    assert everything.passages_read == everything.passages_total > 3
    assert Reader(always_answer=True).ask("Who invented the telescope?", FILLER).best
    assert Reader(min_confidence=1).ask("Who designed the dome?", text).best is None


def test_an_empty_text_has_no_answer(reader):
    for question in ("Who?", "Is it?"):
        assert reader.ask(question, " \n").to_dict() == {
            "question": question,
            "answers": [],
            "closest": [],
            "passages_read": 0,
            "passages_total": 0,
        }


def test_ask_many_streams_and_keeps_what_came_before_an_error(reader):
    endless = (("How many sheep are there?", f"There are {n} sheep.") for n in count(2))
    assert [result.best.text for result in islice(reader.ask_many(endless), 3)] == ["2", "3", "4"]
    results = reader.ask_many([("Who rang?", "Mira rang."), ("Who rang?", Path("missing.txt"))])
    assert next(results).best.text == "Mira"
    with pytest.raises(DocumentError):
        next(results)


@pytest.mark.parametrize(
    "options",
    [
        {"min_confidence": 80},
        {"threads": 0},
        {"dtype": "fp16"},
        {"min_confidence": 0.5, "always_answer": True},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Reader(**options)


def test_ask_many_stops_at_a_bad_question_with_every_result_in_its_place(reader):
    questions = ["Who rang?", "Who called?", "", *["Who was it?"] * 20]
    seen = []
    with pytest.raises(InputError):
        seen.extend(
            result.question for result in reader.ask_many((q, "Mira rang.") for q in questions)
        )
    assert seen == questions[:2]


@pytest.mark.filterwarnings("ignore:.*no calibration")
def test_the_reranker_does_not_overrule_a_users_model_on_a_short_text(reader, tiny_model):
    pair = "Do you share my data?", "Partners receive usage logs."
    assert "irrelevance" in reader.attempt(*pair).evidence
    assert "irrelevance" not in Reader(tiny_model).attempt(*pair).evidence


@pytest.mark.parametrize("among_others", [False, True])
def test_a_question_may_name_the_document_by_a_title_that_the_passage_lacks(
    reader, tmp_path, among_others
):
    for name, boat, fee in [("a", "Heron 7", "£310"), ("b", "Marigold", "£95")]:
        parts = [f"# Hire of the {boat}, Tolly Lock", "Made in June.", "# Crew", "Four may sail."]
        parts += ["# Fee", f"The fee is {fee} a week.", "# Fuel", "Return it with a full tank."]
        make_docx(tmp_path / f"{name}.docx", parts)
    source = tmp_path if among_others else tmp_path / "a.docx"
    assert "£310" in reader.ask("what is the fee for the heron 7", source).best.text


def test_the_tags_of_html_in_markdown_are_never_quoted():
    rows = [("BELL", "Rung when the oven is hot."), ("HORN", "Blown when <kbd>Stop</kbd> is hit.")]
    cells = (
        f"<tr>\n  <td><code>{name}</code></td>\n  <td>{use}</td>\n</tr>\n" for name, use in rows
    )
    page = parse_bytes(f"# Alarms\n\n<table>\n{''.join(cells)}</table>\n".encode(), "alarms.md")
    read = as_library(page).view(0).text
    assert read == "Alarms. BELL: Rung when the oven is hot. HORN: Blown when Stop is hit."
    answers = Reader(always_answer=True).ask("What is rung?", page, top_k=50).answers
    assert len(answers) > 2
    assert not [a.text for a in answers if "<" in a.text or a.text in ("td", "tr", "kbd", "code")]


@pytest.mark.parametrize("question", ["Who made it?", "Is it free?"])
@pytest.mark.parametrize("repeats", [1, 400])
def test_markup_with_no_words_has_no_answer(question, repeats):
    logo = b'<p align="center"><img alt="Made. By me." src="logo.png"></p>'
    result = Reader(always_answer=True).ask(question, parse_bytes(logo * repeats, "readme.md"))
    assert result.best is None


def test_a_question_for_a_date_gets_a_date_rather_than_words_about_one(reader):
    best = reader.attempt("When does the shop lease end?", EXAMPLES).answer
    assert "shop" in best.source
    assert any(character.isdigit() for character in best.text)


@pytest.mark.parametrize("model", ["default", "fast"])
def test_the_gates_let_an_answer_through_wherever_it_stands(model):
    reader, others = Reader(model), [f"{part}." for part in (FILLER * 4).split(".")[:-1]]
    for place in range(len(others) + 1):
        text = "".join(
            [*others[:place], " The dome was designed by Corin Ashby. ", *others[place:]]
        )
        assert reader.ask("Who designed the dome?", text).best.text == "Corin Ashby"


def test_a_full_stop_is_no_runner_up(reader):
    answers = reader.ask("Who is the tenant?", "The tenant is Al.", top_k=9).answers
    assert answers and all(any(map(str.isalpha, answer.text)) for answer in answers)
