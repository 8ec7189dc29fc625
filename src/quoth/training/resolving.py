"""From `--recipe`, `--model`, `--tiny` and `--set` to one recipe. Each overrides those before."""

import json
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

from quoth.documents.decoding import decode
from quoth.documents.limits import MEGABYTE
from quoth.errors import InputError, warn
from quoth.graph.checkpoint import read_config
from quoth.models.catalogue import CATALOGUE
from quoth.models.folder import open_folder
from quoth.training.recipe import PretrainingRecipe, Recipe, Schedule

type Values = dict[str, Any]

TINY_EXAMPLES, TINY_EPOCHS = 128, 2
LEARNED = "learn"
"""As `vectors`: BiDAF learns its own embeddings."""
GLOVE = "stanfordnlp/glove/glove.840B.300d.zip"
_PAPER = Path(__file__).with_name("paper.toml")


def _normalised(values: Mapping[str, Any], kind: type[Schedule], where: str) -> Values:
    """Keys in one spelling, and "none" as None, for which TOML and a command line have no word."""
    result = {}
    for key, value in values.items():
        key = key.strip().lower().replace("-", "_")
        field = kind.model_fields.get(key)
        if key in result:
            raise InputError(f"{where} sets '{key}' twice. Keep one.")
        if field and isinstance(value, bool) and field.annotation is not bool:
            raise InputError(f"{where}: '{key}' cannot be true or false.")
        optional = field is not None and type(None) in get_args(field.annotation)
        result[key] = None if optional and str(value).lower() in ("none", "null") else value
    kind.checked(result, where)
    return result


def _shipped(name: str) -> Values:
    tables = tomllib.loads(_PAPER.read_text(encoding="utf-8"))
    if name not in tables:
        raise InputError(
            f"There is no recipe '{name}'. Name a .toml or .json file, or paper-01 to paper-16."
        )
    return _extended(tables[name], name)


def _extended(values: Values, where: str) -> Values:
    base: Values = {}
    for key in [key for key in values if key.lower() == "extends"]:
        if not (name := str(values.pop(key)).lower()).startswith("paper-"):
            raise InputError(f"{where} can extend only paper-01 to paper-16, not '{name}'.")
        base = _shipped(name)
    return base | _normalised(values, Recipe, where)


def read_recipe(name: str) -> Values:
    """The settings of a shipped recipe, or of a TOML or JSON file, which may extend one."""
    path = Path(name).expanduser()
    if not path.is_file():
        return _shipped(name.lower())
    if path.stat().st_size > MEGABYTE:
        raise InputError(f"{name} is over 1 MB, so it is no recipe. Name a file of settings.")
    text = decode(path.read_bytes(), name).replace("\u00a0", " ")  # as pasted from a web page
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        values = json.loads(text) if is_json else tomllib.loads("\n".join(text.splitlines()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    if not values or not isinstance(values, dict):
        raise InputError(f"{name} holds no settings. Give some, such as epochs or model.")
    return _extended(values, name)


def _overridden(
    kind: type[Schedule], values: Values, model: str | None, tiny: bool, sets: Iterable[str]
) -> Values:
    values = values | ({} if model is None else {"model": model})
    if tiny:
        epochs = kind.checked(values, "The recipe").epochs
        values |= {"max_examples": TINY_EXAMPLES, "epochs": min(epochs, TINY_EPOCHS)}
    for setting in sets:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as epochs=2, not '{setting}'.")
        values |= _normalised({key: value.strip()}, kind, "--set")
    for key in ("model", "vectors"):  # so that the run can be resumed from any folder
        if values.get(key) and values[key] not in (*CATALOGUE, LEARNED):
            path = Path(values[key]).expanduser()
            values[key] = str(path.resolve()) if path.exists() else values[key]
    return values


def _inherited(model: str) -> Values:
    """The shape of the model in a folder, which a run keeps unless it is told otherwise."""
    if not Path(model).is_absolute() or not Path(model).is_dir():
        return {}
    settings = open_folder(Path(model), model).settings
    return {
        "architecture": settings.architecture,
        "classifier": settings.classifier,
        "window": settings.window,
        "longest_answer": settings.longest_answer,
        "last_layers": read_config(Path(model)).get("concatenated_layers", 1),
    }


def resolve(
    name: str | None = None, model: str | None = None, tiny: bool = False, sets: Iterable[str] = ()
) -> Recipe:
    """The recipe that the options of `quoth train` describe."""
    values = _overridden(Recipe, read_recipe(name) if name else {}, model, tiny, sets)
    inherited = _inherited(values.get("model", ""))
    was_bidaf = inherited.get("architecture") == "bidaf"
    if values.get("architecture", inherited.get("architecture")) != "bidaf":
        if was_bidaf or values.get("vectors"):
            raise InputError("Word vectors and BiDAF models go with --recipe paper-01 alone.")
        return Recipe.checked(inherited | values, "The recipe")
    if not was_bidaf:
        if values.pop("model", "default") != "default":
            warn("BiDAF has no pre-trained encoder, so the model that was named is not used.")
        values["vectors"] = values.get("vectors") or (LEARNED if tiny else GLOVE)
    values = _shipped("paper-01") | (inherited if was_bidaf else {}) | values
    recipe = Recipe.checked(values, "The recipe")
    if recipe.classifier or recipe.head_layers > 1 or recipe.last_layers > 1:
        raise InputError("BiDAF takes no classifier, head_layers or last_layers. Leave them out.")
    return recipe


def resolve_pretraining(model: str | None, tiny: bool, sets: Iterable[str]) -> PretrainingRecipe:
    """The recipe that the options of `quoth pretrain` describe."""
    values = _overridden(PretrainingRecipe, {}, model, tiny, sets)
    return PretrainingRecipe.checked(values, "The recipe")
