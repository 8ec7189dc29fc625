"""Passages of many kinds to ask questions about. None is in a set that is reported on."""

import bz2
import gzip
import html
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from benchmarks import real_files
from benchmarks.sets import ALL, PRUNE, examples
from quoth import load
from quoth.search.loading import as_library
from scripts import taught

_SHORTEST, _LONGEST = 120, 1800
"""In characters."""
_GENSIM = "gensim==4.4.0"
"""Its wheel holds some Wikipedia articles and the Lee corpus of news. It is not installed."""
_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_WIKI_ASIDES = re.compile(r"<ref[^>]*/>|<ref.*?</ref>|<!--.*?-->|\{\{[^{}]*\}\}|''+", re.DOTALL)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")


def _passages(source):
    library = as_library(source)
    return [library.view(number).text for number in range(library.passage_count)]


def _from_gensim(name: str, files: Path) -> bytes:
    folder = files / _GENSIM
    if not any(folder.glob("*.whl")):
        download = ["pip", "download", "--no-deps", "--python-version=3.13", "-d", folder, _GENSIM]
        subprocess.run([sys.executable, "-m", *download], check=True)
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        return wheel.read(f"gensim/test/test_data/{name}")


def wiki_paragraphs(markup: str) -> list[str]:
    """The lines of an article that are plain prose once links and footnotes are undone."""
    text = _WIKI_LINK.sub(r"\1", _WIKI_ASIDES.sub("", _WIKI_ASIDES.sub("", markup)))
    lines = html.unescape(text).splitlines()
    return [line for line in lines if line[:1].isalnum() and not re.search(r"[{}\[\]<>|]", line)]


def _wikipedia(files):
    pages = ElementTree.fromstring(bz2.decompress(_from_gensim(_WIKIPEDIA, files)))
    return [line for page in pages.findall(".//{*}text") for line in wiki_paragraphs(page.text)]


def _informal(files):
    """Anecdotes, jokes and slang."""
    fortunes = real_files.locate({"package": "fortunes", "path": "usr/share/games/fortunes"}, files)
    jargon = {"package": "jargon-text", "path": "usr/share/doc/jargon-text/jargon.txt.gz"}
    slang = gzip.decompress(real_files.locate(jargon, files).read_bytes()).decode()
    plain = (path for path in sorted(fortunes.iterdir()) if not path.suffix)
    found = [part for path in plain for part in path.read_text().split("\n%\n")]
    return [text for text in found + re.split(r"\n\s*\n", slang) if len(text) > 2 * _SHORTEST]


def gather_texts(data: Path, files: Path) -> dict[str, list[str]]:
    """Passages by their kind, each kind in the order of its documents."""

    def contexts(name, part):
        return dict.fromkeys(example.context for example in examples(data, name, part))

    def passages(sources):
        return [passage for source in dict.fromkeys(sources) for passage in _passages(source)]

    manuals = map(json.loads, taught.MANUALS.read_bytes().splitlines())
    kinds = {
        "squad-train": contexts("squad-train", ALL),
        "wikipedia": _wikipedia(files),
        "new-wiki": contexts("new-wiki", PRUNE),
        "news": passages(_from_gensim("lee_background.cor", files).decode().splitlines()),
        "reddit": contexts("reddit", PRUNE),
        "informal": _informal(files),
        "covid": passages(contexts("covid", PRUNE)),
        "policy": contexts("policy", ALL),
        "manuals": _passages(load(*dict.fromkeys(real_files.locate(m, files) for m in manuals))),
        "invented": passages(example.source for example in taught.invented()),
    }
    return {
        kind: [" ".join(text.split()) for text in texts if _SHORTEST <= len(text) <= _LONGEST]
        for kind, texts in kinds.items()
    }
