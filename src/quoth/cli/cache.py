"""`quoth cache`."""

import shutil
from typing import Literal

from quoth.graph.cache import graphs_folder
from quoth.search.parse_cache import documents_folder


def run(action: Literal["show", "clear"] = "show", /) -> None:
    """Show or clear the parsed documents and prepared models that Quoth keeps.

    Both are made again when needed. Downloaded models stay in Hugging Face's own cache.

    Example: `quoth cache clear`
    """
    for name, folder in {
        "Parsed documents": documents_folder(),
        "Prepared models": graphs_folder(),
    }.items():
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if action == "clear" and folder.exists():
            shutil.rmtree(folder)
        print(
            f"{name}: {size / 1e6:,.1f} MB {'cleared from' if action == 'clear' else 'in'} {folder}"
        )
