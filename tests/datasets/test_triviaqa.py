import json

import pytest

from quoth.datasets import read_examples
from quoth.errors import InputError, QuothWarning
from quoth.records import Example, Gold

QUESTION = "In which town was Mara Quill born?"
FILLER = "Herring boats left the harbour at dawn and came home low in the water. " * 9
BIRTH = "Mara Quill was born in Wick in 1902."
TOUR = "Quill left her town to tour with a band."


def entry(name="q1", **fields):
    return {
        "QuestionId": name,
        "Question": QUESTION,
        "Answer": {"Value": "Wick", "Aliases": ["Wick"], "NormalizedAliases": ["wick"]},
        "EntityPages": [{"Filename": "Quill.txt"}],
        "SearchResults": [{"Filename": "1/1_1.txt"}],
    } | fields


@pytest.fixture
def write(tmp_path):
    def write(*entries, wiki=BIRTH, web=TOUR, encoding="utf-8"):
        files = {"evidence/wikipedia/Quill.txt": wiki, "evidence/web/1/1_1.txt": web}
        for name, text in (files | {"qa/train.json": json.dumps({"Data": entries})}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / "qa/train.json"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_question_gives_a_passage_that_answers_and_one_that_does_not(write, encoding):
    assert read_examples(write(entry(), wiki=BIRTH + "\r\n", encoding=encoding)) == [
        Example("q1", QUESTION, BIRTH, (Gold("Wick", 23),), "TriviaQA q1"),
        Example("q1-none", QUESTION, TOUR, (), "TriviaQA q1"),
    ]


def test_long_evidence_gives_no_more_than_short(write):
    lines = [FILLER, "Quill sang in a town hall at Wick.", FILLER] * 40
    lines += [FILLER, BIRTH, FILLER, FILLER, TOUR, FILLER]
    answered, silent = read_examples(write(entry(), wiki="\n".join(lines), web=FILLER))
    assert answered.context[answered.answers[0].start :].startswith("Wick in 1902")
    assert TOUR in silent.context
    assert max(len(answered.context), len(silent.context)) <= 1000


def test_evidence_without_the_answer_is_unanswerable(write):
    (example,) = read_examples(write(entry(), wiki=FILLER))
    assert (example.context, example.answers) == (TOUR, ())


def test_a_question_with_only_chance_matches_is_left_out(write):
    path = write(entry(), entry("q2", Answer={"Value": "1902"}, Question="When was Oban founded?"))
    with pytest.warns(QuothWarning, match=r"questions left out.*: 1 \(first: id q2\)"):
        assert {example.title for example in read_examples(path)} == {"TriviaQA q1"}


def test_a_file_without_answers_gives_the_best_passage_unlabelled(write):
    (example,) = read_examples(write(entry(Answer=None)))
    assert (example.id, example.context, example.answers) == ("q1", BIRTH, None)


def test_it_is_read_from_inside_its_own_folder(write, monkeypatch):
    path = write(entry())
    monkeypatch.chdir(path.parent)
    assert len(read_examples(path.relative_to(path.parent))) == 2


def test_missing_evidence_is_counted_and_refused_if_nothing_is_left(write, tmp_path):
    path = write(entry(), web="")
    with pytest.warns(QuothWarning, match=r"missing, empty or not text: 1 .*1_1\.txt"):
        assert len(read_examples(path)) == 1
    (tmp_path / "evidence/wikipedia/Quill.txt").unlink()
    with pytest.raises(InputError, match="gives no examples: evidence files that are missing"):
        read_examples(path)
    (tmp_path / "evidence").rename(tmp_path / "other")
    with pytest.raises(InputError, match="side by side"):
        read_examples(path)


@pytest.mark.parametrize("name", ["../../private.txt", "{root}/private.txt", "link.txt", "a\0b"])
def test_evidence_stays_inside_its_folder(write, tmp_path, name):
    path = write(entry(EntityPages=[{"Filename": name.format(root=tmp_path)}]))
    (tmp_path / "private.txt").write_text(BIRTH)
    (tmp_path / "evidence/wikipedia/link.txt").symlink_to(tmp_path / "private.txt")
    with pytest.raises(InputError, match="is not inside"):
        read_examples(path)


@pytest.mark.parametrize(
    "fields",
    [
        {"Question": None},
        {"QuestionId": []},
        {"Answer": "Wick"},
        {"Answer": {"Value": "Wick", "Aliases": [1]}},
        {"EntityPages": ["Quill.txt"]},
        {"EntityPages": [{"Filename": None}]},
    ],
)
def test_a_malformed_question_is_named(write, fields):
    with pytest.raises(InputError, match=r"train\.json, at Data\[1\]"):
        read_examples(write(entry(), entry(**fields)))
