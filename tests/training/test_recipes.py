import pytest

from quoth.errors import InputError
from quoth.training.resolving import GLOVE, resolve

# Size, epochs, batch, head layers, best checkpoint, layers in, classifier: rows 2 to 16.
TABLE = """base 2 32 1 0 1 0; base 2 32 1 0 1 0; base 6 32 1 0 1 0; base 2 32 3 0 1 0;
    base 2 32 6 0 1 0; base 6 32 6 0 1 0; base 2 32 3 0 4 0; base 2 32 3 1 4 0; base 2 32 3 1 1 1;
    base 2 32 3 1 1 1; large 2 16 1 0 1 0; large 2 16 3 0 1 0; large 4 16 3 0 1 0;
    large 4 16 3 1 1 0; large 2 16 3 1 1 0"""


def test_the_recipes_are_the_papers_table():
    for number, row in enumerate(TABLE.split(";"), 2):
        size, *figures = row.split()
        r = resolve(f"paper-{number:02}")
        assert r.model == f"google-bert/bert-{size}-uncased"
        own = [r.epochs, r.batch_size, r.head_layers, r.keep_best, r.last_layers, r.classifier]
        assert own == list(map(int, figures)), number
    bidaf = resolve("paper-01")
    assert (bidaf.epochs, bidaf.batch_size, bidaf.vectors) == (30, 64, GLOVE)


def test_later_options_override_earlier_ones():
    recipe = resolve("paper-07", "accurate", True, ["Head-Layers = 3", "longest_question=none"])
    assert (recipe.model, recipe.epochs, recipe.head_layers) == ("accurate", 2, 3)
    assert recipe.longest_question is None
    assert resolve("paper-07", tiny=True, sets=["epochs=9"]).epochs == 9


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        'extends = "paper-05"\r\n# café\r\nEpochs =\u00a05\r\n',
        '{"extends": "paper-05", "epochs": 5}',
    ],
)
def test_a_recipe_file_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "mine.txt").write_bytes(text.encode(encoding))
    assert resolve(str(tmp_path / "mine.txt")) == resolve("paper-05", sets=["epochs=5"])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("learnig_rate=1e-5", "Did you mean 'learning_rate'"),
        ("zzz=1", "The settings are"),
        ("head_layers=2", "1, 3 or 6"),
        ("epochs=nan", "'epochs' cannot be"),
        ("epochs", "KEY=VALUE"),
        ("vectors=glove.txt", "paper-01"),
    ],
)
def test_a_bad_setting_is_explained(setting, message):
    with pytest.raises(InputError, match=message):
        resolve(sets=[setting])


@pytest.mark.parametrize("text", ["", "# epochs = 2", "[2]"])
def test_a_recipe_file_with_no_settings_is_refused(tmp_path, text):
    path = tmp_path / ("mine.json" if text == "[2]" else "mine.toml")
    path.write_text(text)
    with pytest.raises(InputError, match="holds no settings"):
        resolve(str(path))


def test_a_huge_file_is_not_read_as_a_recipe(tmp_path):
    with (tmp_path / "data.json").open("wb") as file:
        file.truncate(10**10)
    with pytest.raises(InputError, match="no recipe"):
        resolve(str(tmp_path / "data.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("patience = true", "cannot be true or false"),
        ("learning-rate = 1e-5\nlearning_rate = 2e-5", "twice"),
        ('extends = "base.toml"', "can extend only"),
    ],
)
def test_a_slip_in_a_recipe_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        resolve(str(tmp_path / "mine.toml"))


def test_a_recipe_extends_another_in_any_letter_case(tmp_path):
    (tmp_path / "mine.toml").write_text('Extends = "PAPER-05"')
    assert resolve(str(tmp_path / "mine.toml")) == resolve("paper-05")
