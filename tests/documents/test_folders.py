import pytest

from quoth.documents import walk
from quoth.errors import QuothWarning


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def names(folder):
    return [path.relative_to(folder).as_posix() for path in walk(folder)]


def test_files_come_sorted_without_hidden_ones(tmp_path):
    fill(
        tmp_path, "b.txt", "a/z é.md", "a/.git/config", ".env", "~$lock.docx", "Thumbs.db", "a.txt"
    )
    assert names(tmp_path) == ["a/z é.md", "a.txt", "b.txt"]


def test_a_file_comes_once_under_its_real_name(tmp_path):
    fill(tmp_path, "docs/GPL-3", "docs/real/a", "outside/b", "private")
    links = {"GPL": "GPL-3", "alias": "real", "more": "../outside", "real/loop": "..", "up": ".."}
    for name, target in links.items():
        (tmp_path / "docs" / name).symlink_to(target)
    (tmp_path / "outside" / "again").symlink_to(".")
    assert names(tmp_path / "docs") == ["GPL-3", "more/b", "real/a"]


@pytest.mark.parametrize("target", ["gone", "link"])
def test_a_broken_link_is_warned_about(tmp_path, target):
    fill(tmp_path, "a")
    (tmp_path / "link").symlink_to(target)
    with pytest.warns(QuothWarning, match="Skipped the link .*link"):
        assert names(tmp_path) == ["a"]


def test_a_folder_that_cannot_be_listed_is_warned_about(tmp_path):
    with pytest.warns(QuothWarning, match="Skipped the folder .*gone"):
        assert names(tmp_path / "gone") == []


def test_the_folder_of_a_training_run_holds_no_documents(tmp_path):
    (run := tmp_path / "runs" / "1").mkdir(parents=True)
    for path in (tmp_path / "recipe.json", run / "recipe.json", run / "run.json", run / "log"):
        path.touch()
    assert list(walk(tmp_path)) == [tmp_path / "recipe.json"]
