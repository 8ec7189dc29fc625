import csv
import os
from pathlib import Path

import pytest

from quoth.bulk.table import as_cell
from quoth.cli import main
from tests.bulk.commands import read_rows

QUESTIONS = ["Who is the tenant?", "Which law governs the lease?"]


@pytest.fixture
def table(tmp_path, monkeypatch, tiny_model):
    """Runs the command in a folder whose `docs` holds the question list and one document."""
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    Path("docs/questions.txt").write_text("\n".join(QUESTIONS))
    Path("docs/a café.txt").write_text("The tenant is Zoë Hart.", encoding="utf-8")
    model = ["--model", str(tiny_model), "--always-answer"]
    return lambda *arguments: main(["table", "docs/questions.txt", *arguments, *model])


def read_csv(path):
    assert Path(path).read_bytes().startswith(b"\xef\xbb\xbf")
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_default_model_fills_a_table_with_answers_and_places(tmp_path):
    (tmp_path / "q.txt").write_text("Who is the tenant?\nWho won the chess tournament?")
    lease = Path(__file__).parents[2] / "examples/lease.pdf"
    assert main(["table", str(tmp_path / "q.txt"), str(lease), "--out", f"{tmp_path}/t.csv"]) == 0
    found, none = read_csv(tmp_path / "t.csv")
    assert "Finch and Marlow" in found["answer"] and found["answer"] in found["excerpt"]
    assert (found["file"], found["page"], found["section"]) == (str(lease), "1", "1. Parties")
    assert 0 < float(found["confidence"]) <= 1
    assert none["answer"] == none["confidence"] == none["error"] == ""


def test_an_unreadable_file_gets_rows_that_say_why(table, capsys):
    Path("docs/broken.pdf").write_bytes(b"not a PDF")
    Path("docs/empty.txt").touch()
    assert table("docs", "--out", "t.csv") == table("docs", "--out", "t.jsonl") == 0
    rows = read_csv("t.csv")
    assert [(Path(row["file"]).name, row["question"]) for row in rows] == [
        (name, question)
        for name in ("a café.txt", "broken.pdf", "empty.txt")
        for question in QUESTIONS
    ]
    assert [(bool(r["answer"]), "damaged" in r["error"]) for r in rows[::2]] == [
        (True, False),
        (False, True),
        (False, False),
    ]
    full = read_rows(Path("t.jsonl"))
    assert [row.get("error", "") for row in full] == [row["error"] for row in rows]
    assert full[0]["answers"][0]["text"] == rows[0]["answer"]
    warnings = capsys.readouterr().err
    assert "2 of 6 rows have an error" in warnings and "empty.txt is empty" in warnings


@pytest.mark.parametrize("out", ["docs/t.csv", "docs/t.jsonl"])
def test_the_list_and_earlier_tables_are_not_documents(table, out):
    assert table("docs", "--out", out) == 0
    first = Path(out).read_bytes()
    assert table("docs", "--out", out) == 0
    assert table(*map(str, Path("docs").iterdir()), "--out", out) == 0
    assert Path(out).read_bytes() == first
    assert table("docs", "--out", "other.csv") == 0
    assert [row["file"] for row in read_csv("other.csv")] == ["docs/a café.txt"] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["docs", "--out", "docs/rents.csv"], "is an input"),
        (["docs/rents.csv", "--out", "docs/../docs/rents.csv"], "is an input"),
        (["docs", "--out", "t.xlsx"], "which format"),
        (["dcos", "--out", "t.csv"], "dcos does not exist"),
        (["--out", "t.csv"], "nothing to read"),
        (["docs/questions.txt", "--out", "t.csv"], "nothing to read"),
    ],
)
def test_bad_arguments_are_refused(table, capsys, arguments, message):
    Path("docs/rents.csv").write_text("shop,rent\nbakery,100\n")
    assert table(*arguments) == 2
    assert message in capsys.readouterr().err
    assert Path("docs/rents.csv").read_text() == "shop,rent\nbakery,100\n"


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-5%", "@home", "\tx", "\rx", " =1", "＝1"])
def test_a_cell_that_looks_like_a_formula_stays_text(text):
    assert as_cell(text) == "'" + text


def test_names_and_text_reach_the_csv_as_text(table):
    names = ["=cmd.txt", os.fsdecode(b"caf\xe9.txt")]
    for name in names:
        Path(name).write_text('=SUM(A1), "quoted"')
    assert table(*names, "--out", "t.csv") == 0
    rows = read_csv("t.csv")
    assert [row["file"] for row in rows[::2]] == ["'=cmd.txt", "caf\\udce9.txt"]
    assert {row["excerpt"] for row in rows} == {'\'=SUM(A1), "quoted"'}


def test_the_last_line_counts_the_answers_and_swapped_arguments_are_explained(tmp_path, capsys):
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.txt").write_text("Mira rang twice.")
    (questions := tmp_path / "questions.txt").write_text("Who rang?\nHow tall is the tower?\n")
    out = tmp_path / "out.csv"
    assert main(["table", str(questions), str(folder), "--out", str(out)]) == 0
    assert capsys.readouterr().err.endswith(f"Wrote {out}: 1 of 2 questions have an answer.\n")
    assert main(["table", str(folder), str(questions), "--out", str(out)]) == 2
    assert "Name that list first" in capsys.readouterr().err


def test_an_empty_path_is_not_the_working_folder(table, capsys):
    assert table("", "--out", "t.csv") == 2
    assert "A path is empty" in capsys.readouterr().err


def test_a_file_named_in_several_ways_is_asked_once(table):
    assert (
        table("docs", str(Path("docs").absolute()), "docs/../docs/a café.txt", "--out", "t.csv")
        == 0
    )
    assert [row["file"] for row in read_csv("t.csv")] == ["docs/a café.txt"] * len(QUESTIONS)


def test_a_data_set_is_never_overwritten(table, capsys):
    Path("labels.csv").write_text("question,context,answer\nWho?,Zoë rents.,Zoë\n")
    assert table("docs", "--out", "labels.csv") == 2
    assert "is a data set" in capsys.readouterr().err
