"""The options that every reading command shares."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from quoth.records import Options

if TYPE_CHECKING:
    from quoth.reader import Reader

Reading = Annotated[Options, Parameter(name="*", group="Reading")]
DEFAULTS = Options()


def open_reader(options: Options) -> Reader:
    """The reader that the options describe."""
    from quoth.reader import Reader

    return Reader(**asdict(options))
