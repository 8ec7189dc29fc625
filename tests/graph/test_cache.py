import subprocess
import sys

import pytest

from quoth.errors import QuothWarning
from quoth.graph.cache import KEPT_GRAPHS, cached_graph, graphs_folder

BUILDER = """
import sys, time
from pathlib import Path
from quoth.graph.cache import cached_graph

def write(path):
    path.write_text("half")
    print("building", flush=True)
    time.sleep(float(sys.argv[2]))
    path.write_text("whole")

print(cached_graph([Path(sys.argv[1])], "int8", write).read_text())
"""


@pytest.fixture
def weights(tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "weights").write_text("first")
    return tmp_path / "weights"


def build(weights, builds, variant="int8"):
    return cached_graph(
        [weights], variant, lambda path: builds.append(path.write_text(weights.read_text()))
    )


def start(weights, seconds):
    command = [sys.executable, "-c", BUILDER, weights, str(seconds)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_a_graph_is_built_once_and_again_for_new_weights(weights):
    builds = []
    assert build(weights, builds) == build(weights, builds)
    assert len(builds) == 1
    weights.write_text("second")
    assert build(weights, builds).read_text() == "second"


@pytest.mark.parametrize("damage", [lambda p: p.write_text("fir5t"), lambda p: p.unlink()])
def test_a_damaged_graph_is_rebuilt(weights, damage):
    damage(build(weights, []))
    assert build(weights, []).read_text() == "first"


def test_two_processes_build_once(weights):
    outputs = [process.communicate()[0] for process in [start(weights, 0.5), start(weights, 0.5)]]
    assert sorted(outputs) == ["building\nwhole\n", "whole\n"]


def test_a_killed_builder_leaves_nothing_that_is_used(weights):
    with start(weights, 60) as process:
        assert process.stdout.readline() == "building\n"
        process.kill()
    assert build(weights, []).read_text() == "first"
    assert not list(graphs_folder().glob(".*"))


def test_a_cache_that_cannot_be_written_is_done_without(weights, monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE", str(weights / "below-a-file"))
    with pytest.warns(QuothWarning, match="Cannot write to the cache"):
        assert build(weights, []).read_text() == "first"


def test_the_cache_is_bounded(weights):
    for number in range(KEPT_GRAPHS + 3):
        build(weights, [], str(number))
    assert sum(path.is_dir() for path in graphs_folder().iterdir()) == KEPT_GRAPHS
