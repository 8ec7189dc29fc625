import zipfile

import numpy as np
import pytest
from safetensors.numpy import load_file

from quoth.errors import InputError
from quoth.spans.tokens import read_tokenizer
from quoth.training.vectors import COMMON_WORDS, read_vectors
from tests.training.toys import train

LINES = ["the 0.1 0.2 0.3", ". . . 1 1 1", "ferry -1 2e-1 3", "café 4 5 6"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\n".join(LINES), "utf-8"),
        ("\r\n".join(["4 3", *LINES, "", ""]), "utf-8"),
        (" \n".join(LINES), "utf-8-sig"),
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_a_glove_file_as_it_comes(tmp_path, text, encoding, zipped):
    path = tmp_path / "vectors"
    path.write_bytes(text.encode(encoding))
    if zipped:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("glove.txt", text.encode(encoding))
    words, vectors = read_vectors(str(path), [])
    assert words == ["the", "ferry", "café"]
    np.testing.assert_allclose(vectors[4:], [[0.1, 0.2, 0.3], [-1, 0.2, 3], [4, 5, 6]])


def test_rare_words_are_kept_only_if_the_data_has_them(tmp_path):
    (tmp_path / "v").write_text("the 1 2\n" * COMMON_WORDS + "quay 3 4\nother 5 6\n")
    assert read_vectors(str(tmp_path / "v"), ["Quay"])[0] == ["the", "quay"]


@pytest.mark.parametrize("last", ["gate 1", "gate 1 x", "gate 1 nan"])
def test_a_bad_line_is_named(tmp_path, last):
    (tmp_path / "v").write_text(f"the 1 2\n{last}\n")
    with pytest.raises(InputError, match="line 2"):
        read_vectors(str(tmp_path / "v"), [])


def test_vectors_stay_frozen_and_without_them_bidaf_says_that_it_learns_its_own(
    toy, tmp_path, capsys
):
    (tmp_path / "v").write_text("\n".join(LINES), encoding="utf-8")
    out, sets = tmp_path / "runs", ("--recipe=paper-01", "--tiny", "max_steps=2")
    folder = train(toy, out, None, *sets, f"vectors={tmp_path / 'v'}")
    row = read_tokenizer(folder).encode("Ferry", add_special_tokens=False).ids
    np.testing.assert_allclose(
        load_file(folder / "model.safetensors")["words.weight"][row], [[-1, 0.2, 3]]
    )
    train(toy, out, folder, "max_steps=1")
    assert "learns its embeddings" not in capsys.readouterr().err
    train(toy, out, None, *sets)
    assert "learns its embeddings" in capsys.readouterr().err
