"""The options that spread `predict` and `table` over a Ray cluster."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from quoth.errors import InputError

if TYPE_CHECKING:
    from quoth.bulk.cluster import Cluster

Ray = Annotated[
    list[str] | None,  # a list, so that the value may be left out
    Parameter(
        group="Ray",
        consume_multiple=(0, 1),
        allow_repeating=False,
        help="Run on Ray Data: local (or no value) starts a cluster; HOST:PORT or auto joins one.",
    ),
]
Workers = Annotated[
    int | None,
    Parameter(group="Ray", help="Ray workers, each with --threads cores; by default one per core."),
]


def cluster_of(ray: list[str] | None, workers: int | None) -> Cluster | None:
    """The cluster that the options describe, if any."""
    from quoth.bulk.cluster import LOCAL, Cluster

    if ray is not None:
        return Cluster(ray[0] if ray else LOCAL, workers)
    if workers is not None:
        raise InputError("--workers counts Ray's workers. Add --ray, or use --threads.")
    return None
