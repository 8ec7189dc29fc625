import os
import random
import time
from contextlib import closing

import pytest

from quoth import DocumentError, InputError, QuothWarning, load
from quoth.documents import read_file
from quoth.search.index import Indexed, Packed
from quoth.search.loading import as_library
from quoth.search.parse_cache import ParseCache, documents_folder
from tests.files import make_pdf


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path_factory.mktemp("cache")))


def settled(path):
    time.sleep(0.06)  # a file is not cached in the moment that it changes
    return path


def written(path, text):
    path.write_text(text)
    return settled(path)


def test_a_cached_file_is_the_same_document_with_the_same_warnings(tmp_path):
    make_pdf(tmp_path / "a.pdf", ["The rent is due monthly.", None])
    loaded = []
    for _ in range(2):
        with pytest.warns(QuothWarning, match="a.pdf"):
            loaded.append(load(settled(tmp_path / "a.pdf")))
    first, second = loaded
    assert isinstance(second.entries[0], Packed)
    assert (first[0], first.passage(0)) == (second[0], second.passage(0))
    assert (first.entries[0].postings == second.entries[0].postings).all()


def test_a_change_is_noticed_even_at_the_same_size_and_date(tmp_path):
    path = written(tmp_path / "a.txt", "The rent is 100.")
    before = path.stat()
    load(path)
    path.write_text("The rent is 900.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load(settled(path))[0].text == "The rent is 900."


def test_only_its_owner_can_read_the_cache(tmp_path):
    load(written(tmp_path / "a.txt", "A secret."))
    paths = [documents_folder(), *documents_folder().iterdir()]
    assert len(paths) > 1
    assert not any(path.stat().st_mode & 0o077 for path in paths)


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_cache_never_changes_a_document(tmp_path, seed):
    path = written(tmp_path / "a.txt", "The rent is 100. " * 300)
    load(path)
    [file] = documents_folder().iterdir()
    data, chance = bytearray(file.read_bytes()), random.Random(seed)
    for _ in range(4 ** (seed % 6)):
        data[chance.randrange(len(data))] = chance.randrange(256)
    file.write_bytes(data.replace(b"is 100", b"is 700", 1))
    assert [load(path)[0] for _ in range(2)] == [read_file(path)] * 2


def test_the_cache_drops_its_oldest_files_at_its_bound(tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(20)]
    for path in paths:
        path.write_text("word " * 4000)
        with closing(ParseCache(most_bytes=200_000)) as cache:
            cache.put(path, "stamp", Indexed(read_file(path)), [])
    assert sum(file.stat().st_size for file in documents_folder().iterdir()) <= 200_000
    with closing(ParseCache()) as cache:
        assert cache.get(paths[-1], "stamp")
        assert not cache.get(paths[0], "stamp")


def test_a_bad_file_is_skipped_in_a_folder_and_refused_by_name(tmp_path):
    (tmp_path / "good.txt").write_text("The gate is green.")
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.4 cut short")
    with pytest.warns(QuothWarning, match="bad.pdf"):
        assert [document.text for document in load(tmp_path)] == ["The gate is green."]
    with pytest.raises(DocumentError, match=r"bad\.pdf"):
        load(tmp_path, tmp_path / "bad.pdf")


def test_an_empty_file_gets_a_warning_and_an_empty_folder_an_error(tmp_path):
    with pytest.raises(DocumentError, match="no files"):
        load(tmp_path)
    with pytest.warns(QuothWarning, match="is empty"):
        assert load(written(tmp_path / "a.txt", "")).passage_count == 0


def test_a_str_is_text_and_never_a_path(tmp_path):
    path = written(tmp_path / "a.txt", "Inside.")
    assert [d.text for d in as_library([str(path), path])] == [str(path), "Inside."]
    with pytest.raises(InputError, match="bytes"):
        as_library(b"text")
