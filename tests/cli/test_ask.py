import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from quoth import load
from quoth.cli import COMMANDS, main
from tests.files import make_pdf

LEASE = str(Path(__file__).parents[2] / "examples" / "lease.pdf")


def test_an_answer_is_shown_with_its_sentence_place_and_confidence(capsys):
    assert main(["ask", "When does the lease end?", LEASE]) == 0
    shown = capsys.readouterr()
    assert shown.out.startswith("31 March 2029\n  The term ends on 31 March 2029.")
    assert "lease.pdf, page 2, 3. Term (confidence " in shown.out
    assert not shown.err


def test_standard_input_and_json(capsys, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO("Zoë rang.\r\n".encode("utf-16")))
    )
    assert main(["ask", "who rang", "-", "--json"]) == 0
    [answer] = json.loads(capsys.readouterr().out)["answers"]
    assert [answer[key] for key in ("text", "source", "start", "end")] == ["Zoë", "stdin", 0, 3]


def test_no_answer_is_a_success(capsys):
    assert main(["ask", "Who invented the telescope?", "--text", "- The gate is green."]) == 0
    assert capsys.readouterr().out == "No answer.\n"


def test_a_document_cannot_drive_the_terminal(capsys):
    assert main(["ask", "Who rang?", "--text", "Mira rang [bold]twice\x1b[2J today."]) == 0
    shown = capsys.readouterr().out
    assert "[bold]twice" in shown
    assert "\x1b" not in shown


def truncated(path):
    make_pdf(path, ["Some text."])
    path.write_bytes(path.read_bytes()[:400])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "not exist"),
        (lambda path: path.write_bytes(bytes(range(256)) * 8), "binary|not a PDF"),
        (truncated, "truncated"),
        (lambda path: make_pdf(path, ["Secret."], password="x"), "encrypted"),
        (lambda path: make_pdf(path, [None]), "image"),
    ],
)
def test_a_bad_file_gets_one_message(make, cause, tmp_path, capsys):
    make(tmp_path / "file.pdf")
    assert main(["ask", "Who?", str(tmp_path / "file.pdf")]) == 2
    shown = capsys.readouterr()
    [message] = shown.err.splitlines()
    assert "file.pdf" in message
    assert any(word in message for word in cause.split("|"))
    assert not shown.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "question is empty"),
        (["why " * 600], "question is too long"),
        (["Who?", "--model", "./nowhere"], "Unknown model"),
        (["Who?", "--model", "not a name"], "Unknown model"),
        (["Who?", "--top-k", "0"], "1 or more"),
        (["Who?", "--dtype", "int4"], "int4"),
        (["Who?", ""], "path is empty"),
        (["Who?", "--model", "~nobody/x"], "Unknown model"),
        (["Who?", "--jsno"], "--jsno"),
    ],
)
def test_bad_arguments_get_one_message(arguments, cause, capsys):
    assert main(["ask", *arguments, "--text", "Mira rang."]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message


def test_a_closed_pipe_gives_no_traceback():
    command = [sys.executable, "-m", "quoth", "ask", "Who rang?", "--text", "Mira rang.", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(command, capsys):
    assert main([command, "--help"]) == 0
    assert f"quoth {command}" in capsys.readouterr().out.partition("Example")[2]


def test_the_cache_is_shown_and_cleared(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path))
    load(LEASE)
    assert main(["cache"]) == 0
    assert str(tmp_path / "quoth-parsed") in capsys.readouterr().out
    assert any(tmp_path.iterdir())
    assert main(["cache", "clear"]) == 0
    assert not any(tmp_path.iterdir())
