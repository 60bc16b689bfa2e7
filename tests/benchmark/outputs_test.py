"""What the outputs of jobs say of themselves."""

import json
import os
import subprocess
import unittest

import h5py
from program import ProgramTest

SPHERE = "[[problem]]\nfunctions = [1]\ndimension = 2\nbudget = 5000\n"

# It gives twenty values, says so through a pipe, and hangs.
HANGING = """
[[problem]]
command = ["python3", "hanging.py"]
dimension = 2
lower = -1
upper = 2
budget = 100
"""
HANG = """import sys
for count, line in enumerate(sys.stdin):
    if count == 20:
        open("pipe", "w").close()
    if count < 20:
        print(sum(float(x) ** 2 for x in line.split()), flush=True)
"""


class Outputs(ProgramTest):
    def assert_complete(self, record, complete):
        with h5py.File(self.folder / record) as file:
            self.assertEqual(list(file["provenance/complete"]), [complete])
        shown = json.loads(self.succeed("show", record, "--json"))
        self.assertIs(shown["complete"], complete)
        self.assertLess(shown["evaluations"], shown["budget"])

    def test_a_run_that_ends_on_target_is_complete(self):
        (self.folder / "sphere.toml").write_text(SPHERE)
        self.succeed("minimize", "sphere.toml", "--output", "early.h5")
        self.assert_complete("early.h5", True)

    def test_a_stopped_run_is_not(self):
        (self.folder / "hanging.toml").write_text(HANGING)
        (self.folder / "hanging.py").write_text(HANG)
        os.mkfifo(self.folder / "pipe")
        command = ["cmatune", "minimize", "hanging.toml", "--threads", "1"]
        with subprocess.Popen(
            [*command, "--output", "stopped.h5"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as job:
            (self.folder / "pipe").read_text()
            job.terminate()
        self.assertEqual(job.returncode, 75)
        self.assert_complete("stopped.h5", False)

    def test_a_command_for_studies_names_what_it_was_given(self):
        (self.folder / "sphere.toml").write_text(SPHERE)
        self.succeed("minimize", "sphere.toml", "--output", "m.h5")
        self.succeed("benchmark", "sphere.toml", "--settings=default", "--output=b.h5")
        for file, kind in ("m.h5", "a record of minimize"), ("b.h5", "a benchmark"):
            self.assert_refused(["explain", file], f"it is {kind}")
            self.assert_refused(["tune", "sphere.toml", "--output", file], kind)

    def test_an_output_is_no_journal_and_no_stream(self):
        (self.folder / "sphere.toml").write_text(SPHERE)
        for command in ["tune"], ["minimize"], ["benchmark", "--settings=default"]:
            for name, text in ("x.h5.journal", "give x.h5 to"), ("-", "a file's name"):
                self.assert_refused([*command, "sphere.toml", "--output", name], text)
                self.assertFalse((self.folder / name).exists())


if __name__ == "__main__":
    unittest.main()
