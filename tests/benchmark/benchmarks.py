"""What the tests of benchmarks share."""

import json

import h5py
from program import ProgramTest

SMALL = ["--function", "1,2,8,15,21", "--instances", "1-9"]
SMALL += ["--budget-per-dimension", "150"]
BOTH = ["--settings", "auto", "--settings", "default"]

# Its targets come from a pilot. It is maximised, and it counts its starts.
OWN = """
[[problem]]
name = "hill/1"
command = ["python3", "hill.py"]
dimension = 2
lower = -1
upper = 2
maximize = true
budget = 60
instances = [1, 2]
test_instances = [5]
runs = 2
"""
HILL = """import sys
open("starts", "a").write("x")
for line in sys.stdin:
    print(7 - sum(float(x) ** 2 for x in line.split()), flush=True)
"""

DIMENSIONS = """
[[problem]]
name = "wide"
functions = [1, 8]
dimensions = [2, 3]
test_dimensions = [4, 6]
budget_per_dimension = 60
runs = 1

[tuning]
evaluations = 12
validations = 2
"""


class BenchmarkTest(ProgramTest):
    @classmethod
    def benchmark(cls, file, *words):
        return json.loads(cls.succeed("benchmark", *words, "--output", file, "--json"))

    @classmethod
    def write_own_objective(cls):
        (cls.folder / "own.toml").write_text(OWN)
        (cls.folder / "hill.py").write_text(HILL)

    def runs_in(self, file):
        """Every dataset of runs, as bytes."""
        found = {}

        def visit(name, item):
            if name.startswith(("results", "held_out")) and hasattr(item, "dtype"):
                found[name] = item[()].tobytes()

        with h5py.File(self.folder / file) as opened:
            opened.visititems(visit)
        self.assertTrue(found)
        return found


def result_of(document, settings, problem, held_out=False):
    (result,) = [
        one
        for one in document["results"]
        if (one["settings"], one["problem"], one["held_out"])
        == (settings, problem, held_out)
    ]
    return result
