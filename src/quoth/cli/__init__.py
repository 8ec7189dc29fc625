"""The `quoth` command. Each subcommand is the `run` of one module here, imported on demand."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from quoth.errors import QuothError, QuothWarning
from quoth.progress import say

COMMANDS = {
    "ask": "Quote the words that answer a question.",
    "table": "Ask every question of every file.",
    "predict": "Answer every question of a data set.",
    "score": "Score predictions against a data set's labels.",
    "report": "Write an error analysis as one HTML file.",
    "calibrate": "Fit the confidence to your labelled questions.",
    "train": "Fine-tune a reader.",
    "prune": "Make a faster copy of a reader.",
    "runs": "List and compare training runs.",
    "pretrain": "Adapt an encoder to your documents.",
    "attention": "Show where a model attends, as one HTML file.",
    "serve": "Serve the HTTP API and the web page.",
    "cache": "Show or clear Quoth's caches.",
}


def _app(arguments: Sequence[str]) -> App:
    app = App(
        name="quoth",
        help="Answer questions by quoting your documents.\n\n"
        'Example: `quoth ask "When does the lease end?" lease.pdf`',
        version=lambda: version("quoth"),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        # The summary spares `quoth --help` the import, but would hide the command's own help.
        shown = None if name in arguments[:1] else summary
        app.command(f"quoth.cli.{name}:run", name=name, help=shown, sort_key=order)
    return app


def _say(label: str, message: object) -> None:
    say(f"{label}: {message}")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status: 2 for bad input, 130 when interrupted."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    with warnings.catch_warnings():
        warnings.simplefilter("default", QuothWarning)
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        try:
            _app(arguments)(arguments, exit_on_error=False, print_error=False)
            sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes standard output again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except (QuothError, CycloptsError) as error:
            _say("error", error)
            return 2
        except OSError as error:
            named = error.filename and error.strerror
            _say("error", f"{error.filename}: {error.strerror}." if named else error)
            return 2
        except MemoryError:
            _say("error", "There is not enough memory. Read fewer or smaller files at a time.")
            return 2
        except KeyboardInterrupt:
            return 130
    return 0
