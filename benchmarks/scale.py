"""How time and memory grow with a folder of PDFs."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cyclopts

from benchmarks.sets import examples, spread
from benchmarks.writing import WRITERS, draw_pages
from quoth import Reader, load


def command(*arguments):
    """The seconds and peak megabytes of one `quoth` command."""
    # A child's peak memory starts at its parent's, so a small process stands between.
    program = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    began = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", program, sys.executable, "-m", "quoth", *arguments]
    )
    return f"{time.perf_counter() - began:.2f} s, {int(peak) / 1024:.0f} MB"


def main(data: Path, *, pages: str = "1000,10000", pages_per_file: int = 50):
    """Print the first and second `quoth ask`, and questions to loaded documents, for each size.

    Args:
        data: The folder of public data sets.
        pages: The sizes of folder to try.
        pages_per_file: How long each PDF is.
    """
    found = examples(data, "squad-train")
    paragraphs = list(dict.fromkeys(example.context for example in found))
    questions = [example.question for example in spread(found, 50)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QUOTH_CACHE"] = scratch
        reader = Reader()
        reader.ask(questions[0], "\n\n".join(paragraphs[:20]))  # prepares both models
        print("one paragraph:", command("ask", "Who is the tenant?", "--text=Mira is the tenant."))
        for count in map(int, pages.split(",")):
            folder = Path(scratch, str(count))
            folder.mkdir()
            for number in range(count // pages_per_file):
                drawn = draw_pages(paragraphs, pages_per_file, number)
                WRITERS["pdf"](folder / f"file{number:05}.pdf", drawn)
            time.sleep(0.1)  # a file is not cached in the moment that it changes
            first, second = (command("ask", question, folder) for question in questions[:2])
            documents, seconds = load(folder), []
            for question in questions:
                began = time.perf_counter()
                reader.ask(question, documents)
                seconds.append(time.perf_counter() - began)
            print(
                f"{count} pages: first ask {first}; second ask {second}; loaded, median "
                f"{statistics.median(seconds):.3f} s and slowest {max(seconds):.3f} s",
                flush=True,
            )


if __name__ == "__main__":
    cyclopts.run(main)
