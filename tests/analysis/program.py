"""Runs the real program, which is on the path, in a folder that the tests of a class share."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py

HOSTILE = "</script><b>"
FORMULA = '=1+1,"&amp;%41#/..'

STUDY = f"""
[[problem]]
name = '{HOSTILE}'
functions = [1, 8]
instances = [1, 2]
test_instances = [7]
dimension = 2
budget = 120
runs = 2

[[problem]]
name = '{FORMULA}'
functions = [8]
dimension = 2
budget = 60
runs = 1

[tuning]
tuners = ["cmawm", "cmawm-default", "random"]
evaluations = 70
repetitions = 3
validations = 4
"""

# The model leaves a mark when it is started, and its targets come from a pilot.
OWN_OBJECTIVE = """
[[problem]]
name = "own"
command = ["bash", "model.sh"]
dimension = 2
lower = [10, 20]
upper = [11, 22]
budget = 12
instances = [3]
runs = 2

[tuning]
evaluations = 20
validations = 2
"""
MODEL = """touch started
while read -r x y; do printf '%.0f\\n' "${x}e6"; done
"""


# As long as names may be, and alike but for their ends.
LONG_NAMES = [f"{'Wing flutter at cruising speed, ' * 3}no {end}" for end in "AB"]

RUNNER = """
[[problem]]
name = "de"
runner = ["bash", "runner.sh"]
instances = "1-2"
test_instances = [3]

[space]
the_rate_at_which_a_member_of_the_population_mutates = { min = 1, max = 90, integer = true }
strategy = ["rand", "current-to-pbest/1/bin with <an> archive & no more", "", "=1+1"]
share = { min = 0, max = 1, when = { strategy = "rand" } }
spread = { min = 1e-9, max = 1e9, log = true, optional = true }

[tuning]
tuners = ["cmawm", "race"]
evaluations = 40
validations = 3
"""


DIMENSIONS = """
[[problem]]
name = "wide"
functions = [1]
dimension = [2, 3]
test_dimensions = [5, 10]
budget_per_dimension = 40
runs = 2

[[problem]]
name = "narrow"
functions = [1]
dimension = 2
test_dimensions = [3, 5]
budget_per_dimension = 40
runs = 2
measure = "final"

[tuning]
evaluations = 60
validations = 4
"""


def make_auto_lose(path):
    """Lets the tuned settings of a brief study stand, however strong auto is."""
    with h5py.File(path, "r+") as file:
        for group in file["confirmation"].values():
            for name in group:
                if name.endswith("auto_auc"):
                    group[name][...] = 0


def many_problems(count):
    return (
        "".join(
            f"[[problem]]\nname = 'p{i}'\nfunctions = [{i % 24 + 1}]\ndimension = 2\n"
            "budget = 30\nruns = 2\n"
            for i in range(count)
        )
        + "[tuning]\ntuners = ['cmawm', 'random']\nevaluations = 12\nvalidations = 3\n"
    )


class ProgramTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    @classmethod
    def call(cls, *words):
        command = ["cmatune", *map(str, words)]
        return subprocess.run(
            command,
            cwd=cls.folder,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    @classmethod
    def succeed(cls, *words):
        ending = cls.call(*words)
        assert ending.returncode == 0, (ending.returncode, ending.stderr)
        return ending.stdout

    @classmethod
    def tune(cls, name, experiment):
        (cls.folder / f"{name}.toml").write_text(experiment)
        cls.succeed("tune", f"{name}.toml", "--output", f"{name}.h5")
        return json.loads(cls.succeed("show", f"{name}.h5", "--json"))["results"]

    @classmethod
    def tune_own_objective(cls):
        """Writes own.h5, and returns the mark that its objective would leave."""
        (cls.folder / "model.sh").write_text(MODEL)
        cls.tune("own", OWN_OBJECTIVE)
        (cls.folder / "started").unlink()
        return cls.folder / "started"

    @classmethod
    def tune_runner(cls):
        """Writes runner.h5."""
        (cls.folder / "runner.sh").write_text("echo $(($6 * 10 + ${#8} + $3 % 7))")
        return cls.tune("runner", RUNNER)

    def assert_refused(self, words, *texts):
        ending = self.call(*words)
        self.assertEqual((ending.returncode, ending.stdout), (2, ""), ending.stderr)
        self.assertEqual(ending.stderr.count("\n"), 1, ending.stderr)
        for text in texts:
            self.assertIn(text, ending.stderr)


def best_of(results, problem):
    mine = [result for result in results if result["problem"] == problem]
    return max(mine, key=lambda result: result["validated_auc"])
