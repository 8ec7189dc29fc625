import errno
import json
import shutil
from dataclasses import replace

import pytest

from quoth.bulk.journal import journal_path
from quoth.bulk.runner import run
from quoth.errors import QuothError
from quoth.records import Options
from tests.tiny import CORPUS, make_model

pytestmark = pytest.mark.filterwarnings("ignore::quoth.QuothWarning")


@pytest.fixture
def job(tmp_path, tiny_model):
    """A run that failed as it wrote, and whose journal rows have since been marked."""
    file, out = tmp_path / "a.txt", tmp_path / "out.jsonl"
    file.write_text(CORPUS[0])
    pairs = [("Where?", file), ("Who?", CORPUS[1])]
    options = Options(model=str(shutil.copytree(tiny_model, tmp_path / "model")), threads=1)

    def full_disk(rows):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(QuothError, match="Make room"):
        run(pairs, out, full_disk, options)
    entries = map(json.loads, journal_path(out).read_text().splitlines())
    journal_path(out).write_text(
        "".join(json.dumps([key, row | {"old": True}]) + "\n" for key, row in entries)
    )

    def reused(pairs=pairs, **changes):
        rows = []
        run(pairs, out, rows.extend, replace(options, **changes))
        assert [row["question"] for row in rows] == [question for question, _ in pairs]
        return ["old" in row for row in rows]

    return reused


def test_rows_are_reused_whatever_the_threads(job):
    assert job(threads=2) == [True, True]


@pytest.mark.parametrize("change", [{"dtype": "fp32"}, {"always_answer": True}, {"read_all": True}])
def test_rows_are_not_reused_with_other_options(job, change):
    assert job(**change) == [False, False]


def test_rows_are_not_reused_once_the_model_is_retrained(job, tmp_path):
    make_model(tmp_path / "model", seed=1)
    assert job() == [False, False]


def test_a_changed_file_alone_is_read_again(job, tmp_path):
    (tmp_path / "a.txt").write_text(CORPUS[0].replace("7.30", "8.30"))
    assert job() == [False, True]


def test_a_row_belongs_to_its_question_and_text_wherever_they_stand(job):
    pairs = [("Who?", CORPUS[2]), ("When?", CORPUS[1]), ("Who?", CORPUS[1]), ("Who?", CORPUS[1])]
    assert job(pairs) == [False, False, True, True]
