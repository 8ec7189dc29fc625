import gzip
import io
import os
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.documents import limits, parse_bytes, read_file
from quoth.errors import DocumentError
from tests.documents.checks import check_blocks, outline

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = {
    ".pdf": (EXAMPLES / "lease.pdf").read_bytes(),
    ".docx": (EXAMPLES / "shop-lease.docx").read_bytes(),
    ".md": (EXAMPLES / "studio-lease.md").read_bytes(),
    ".html": b"<!DOCTYPE html><h1>Term</h1><p>It ends in May.",
    ".txt": b"1. Term\n\nIt ends in May.\n",
}


def spreadsheet():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return data.getvalue()


@pytest.mark.parametrize("suffix", SAMPLES)
def test_case_gzip_and_a_missing_extension_change_nothing(suffix):
    data = SAMPLES[suffix]
    expected = outline(parse_bytes(data, f"a{suffix}"))
    assert any(role.startswith("h") for role, _ in expected)
    for name in (f"A{suffix.upper()}", "a", "LGPL-2.1"):
        assert outline(parse_bytes(data, name)) == expected
        assert outline(parse_bytes(gzip.compress(data), f"{name}.GZ")) == expected


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_text_is_the_decoded_content(encoding):
    text = "The café’s rent is €40.\r\nZoë pays it on Fridays.\r"
    assert parse_bytes(text.encode(encoding), "a.txt").text == text


def test_ascii_is_never_read_as_escapes():
    assert parse_bytes(b"It is +AGE- 4 ~{ab~}", "a.txt").text == "It is +AGE- 4 ~{ab~}"


@pytest.mark.parametrize("name", ["a.txt", "a.pdf", "a.docx", "a.html", "a.md.gz"])
def test_an_empty_file_has_no_blocks(name):
    assert parse_bytes(b"", name).blocks == ()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", bytes(range(256)) * 8, "binary"),
        ("a.html", b"\x89PNG\r\n\x1a\n" + bytes(200), "binary"),
        ("a.pdf", SAMPLES[".pdf"][:1500], "truncated"),
        ("a.docx", SAMPLES[".docx"][:9000], "truncated"),
        ("a.gz", gzip.compress(SAMPLES[".md"])[:-20], "truncated"),
        ("a.pdf", b"<html>404 Not Found</html>", "not a PDF"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted"),
        ("a.rtf", b"{\\rtf1 Hello}", "unsupported"),
        ("a.MHT", b"MIME-Version: 1.0", "web archive"),
        ("page", b"From: <Saved by Blink>", "web archive"),
        ("a.xlsx", spreadsheet(), "unsupported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(name, data, cause):
    with pytest.raises(DocumentError, match=f"{name} .*{cause}"):
        parse_bytes(data, name)


@given(st.sampled_from(list(SAMPLES)), st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_is_read_or_refused(suffix, place, noise):
    data = bytearray(SAMPLES[suffix])
    at = int(place * len(data))
    data[at : at + len(noise)] = noise
    with warnings.catch_warnings(action="ignore"):
        try:
            check_blocks(parse_bytes(bytes(data), f"a{suffix}"))
        except DocumentError as error:
            assert f"a{suffix}" in str(error)


def test_size_is_limited_before_and_after_gzip(tmp_path, monkeypatch):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(DocumentError, match="big is over the limit of 500 MB"):
        read_file(tmp_path / "big")
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    with pytest.raises(DocumentError, match="once decompressed, is over the limit of 1 MB"):
        parse_bytes(gzip.compress(bytes(5_000_000)), "bomb.gz")


def test_paths_that_are_not_files(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    for name, cause in [("gone", "does not exist"), ("fifo", "is a pipe"), ("", "is a folder")]:
        with pytest.raises(DocumentError, match=cause):
            read_file(tmp_path / name)


def test_a_pipe_from_the_shell_is_read():
    reading, writing = os.pipe()
    os.write(writing, b"It rained.")
    os.close(writing)
    assert read_file(Path(f"/dev/fd/{reading}")).text == "It rained."
    os.close(reading)


def test_importing_loads_no_parser_library():
    code = "import sys, quoth.documents; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "pypdfium2", "selectolax", "markdown_it"} & set(loaded)
