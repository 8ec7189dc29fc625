"""What every route's request and error bodies share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from quoth.spans.questions import MOST_CHARACTERS

# A length limit also makes pydantic refuse lone surrogates, which no tokenizer can read.
Question = Annotated[str, Field(min_length=1, max_length=MOST_CHARACTERS)]
Id = Annotated[str, Field(max_length=100)]


class Body(BaseModel):
    """A request. An unknown field is an error, since ignoring it could give a wrong answer."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)

    @field_validator("*", mode="before")
    @classmethod
    def _whole_numbers(cls, value: Any) -> Any:
        """In JSON, 3.0 is the integer 3."""
        return int(value) if isinstance(value, float) and value.is_integer() else value


class Error(BaseModel):
    """Any refusal."""

    error: str
