"""Turning a template into one HTML file. Templates extend `page.html` and inline all they need."""

from pathlib import Path

import jinja2

from quoth.errors import InputError
from quoth.storage import write_whole


def check_page_path(out: Path) -> None:
    """Refuse a path that is not for a page, such as an input's, before any work is done."""
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise InputError(f"Cannot write a page to {out}. Name a file that ends in .html.")


def write_page(template: str, out: Path, **values: object) -> None:
    """Fill a template, with every value escaped, and write it whole or not at all."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("quoth.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    page = environment.get_template(template).render(values)
    write_whole(out, page.encode(errors="replace").decode())  # a file's name may not be Unicode
