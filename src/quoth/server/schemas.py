"""What every route's request and error bodies share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from quoth.spans.questions import MOST_CHARACTERS

# A length limit also makes pydantic refuse lone surrogates, which no tokenizer can read.
Question = Annotated[str, Field(min_length=1, max_length=MOST_CHARACTERS)]
Id = Annotated[str, Field(max_length=100)]


class Body(BaseModel):
    """A request. An unknown field is an error, since ignoring it could give a wrong answer."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class Error(BaseModel):
    """Any refusal."""

    error: str
