"""A recipe: every setting of a run. docs/training.md says what each one does."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from quoth.errors import InputError


class Schedule(BaseModel):
    """The settings that fine-tuning and pre-training share."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: str = "default"
    seed: int = Field(0, ge=0, lt=2**32)
    epochs: float = Field(3, gt=0, le=10_000)
    max_steps: int | None = Field(None, ge=1)
    batch_size: int = Field(16, ge=1)
    accumulation: int | None = Field(None, ge=1)
    optimizer: Literal["adamw", "adadelta"] = "adamw"
    learning_rate: float = Field(5e-5, gt=0, le=100)
    decay: Literal["linear", "none"] = "linear"
    warmup: float = Field(0.1, ge=0, le=1)
    weight_decay: float = Field(0.01, ge=0)
    gradient_clip: float = Field(1, gt=0)
    moving_average: float = Field(0, ge=0, lt=1)
    dropout: float | None = Field(None, ge=0, lt=1)
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    window: int = Field(384, ge=32)
    max_examples: int | None = Field(None, ge=1)
    validation_share: float = Field(0.1, ge=0, le=0.5)
    keep_best: bool = True
    patience: int | None = Field(3, ge=1)

    @classmethod
    def checked(cls, settings: Mapping[str, Any], where: str) -> Self:
        """The recipe with these settings, or an error that names the first bad one."""
        for key in settings.keys() - cls.model_fields.keys():
            close = get_close_matches(key, cls.model_fields, n=1, cutoff=0.5)
            advice = f"The settings are: {', '.join(cls.model_fields)}."
            raise InputError(
                f"{where}: there is no setting '{key}'. "
                + (f"Did you mean '{close[0]}'?" if close else advice)
            )
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            flaw = error.errors()[0]
            raise InputError(
                f"{where}: '{flaw['loc'][0]}' cannot be {flaw['input']!r}. {flaw['msg']}."
            ) from None


def _whole(value: object) -> object:
    return int(value) if isinstance(value, str) and value.isdecimal() else value


class Recipe(Schedule):
    """The settings of `quoth train`."""

    architecture: Literal["transformers", "bidaf"] = "transformers"
    head_layers: Annotated[Literal[1, 3, 6], BeforeValidator(_whole)] = 1
    last_layers: int = Field(1, ge=1)
    classifier: bool = False
    unanswerable_share: float | None = Field(None, ge=0, le=0.9)
    longest_question: int | None = Field(None, ge=1)
    longest_answer: int = Field(64, ge=1)
    fit_threshold: bool = True
    vectors: str | None = None


class PretrainingRecipe(Schedule):
    """The settings of `quoth pretrain`, with BERT's own optimiser by default."""

    model: str = "google-bert/bert-base-uncased"
    learning_rate: float = Field(1e-4, gt=0, le=100)
    window: int = Field(128, ge=32)
    masked_share: float = Field(0.15, gt=0, lt=1)
