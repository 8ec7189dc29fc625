import pytest

from quoth.bulk.journal import Journal, journal_path, open_journal
from quoth.errors import InputError

ROWS = {"a": {"text": "café\n"}, "b": {"text": "\udcff"}, "c": {}}


def written(path):
    with path.open("a+b") as file:
        journal = Journal(file)
        for key, row in ROWS.items():
            journal.add(key, row)
    return path.read_bytes()


def test_a_cut_at_any_byte_keeps_the_whole_lines_and_can_be_added_to(tmp_path):
    path = tmp_path / "journal"
    whole = written(path)
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        with path.open("a+b") as file:
            Journal(file).add("new", {"n": size})
        with path.open("a+b") as file:
            journal = Journal(file)
            kept = dict(list(ROWS.items())[: whole[:size].count(b"\n")])
            assert {key: journal[key] for key in journal.places} == kept | {"new": {"n": size}}


def test_a_damaged_line_costs_that_line_alone(tmp_path):
    path = tmp_path / "journal"
    path.write_bytes(b"\0\xff\0\0" + written(path)[4:])
    with path.open("a+b") as file:
        journal = Journal(file)
        assert {key: journal[key] for key in journal.places} == {"b": ROWS["b"], "c": {}}


def test_it_is_locked_kept_after_a_failure_and_removed_after_success(tmp_path):
    out = tmp_path / "out.json"
    with pytest.raises(KeyboardInterrupt), open_journal(out) as journal:
        journal.add("a", {})
        for _ in range(2):
            with pytest.raises(InputError, match="Another run"), open_journal(out):
                pass
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [journal_path(out)]
    with open_journal(out) as journal:
        assert list(journal.places) == ["a"]
    assert not list(tmp_path.iterdir())
