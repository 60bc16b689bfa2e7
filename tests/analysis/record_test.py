"""show, report and export of what minimize records."""

import io
import json
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from parsed_page import Page
from program import HOSTILE, ProgramTest

DATA = Path(__file__).parent.parent / "data"

# It answers with its argument, in terms of x and of s, the squared distance from (1, 1).
# At the point whose number is in the file `hold`, it says so through that file and waits.
MODEL = """import os, random, sys, time
random.seed(1)
hold = int(open("hold").read()) if os.path.exists("hold") else 0
for number, line in enumerate(sys.stdin, 1):
    x = [float(word) for word in line.split()]
    s = (x[0] - 1) ** 2 + (x[1] - 1) ** 2
    if number == hold:
        with open("held", "w") as held:
            held.write("now")
        time.sleep(100)
    print(eval(sys.argv[1]), flush=True)
"""


class Record(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.folder / "model.py").write_text(MODEL)

    def write_problem(self, name, formula, keys="", budget=300):
        command = json.dumps([sys.executable, "-S", "model.py", formula])
        (self.folder / f"{name}.toml").write_text(
            f"[[problem]]\nname = '{HOSTILE}'\ncommand = {command}\ndimension = 2\n"
            f"lower = -5\nupper = 5\nbudget = {budget}\n{keys}"
        )
        return ["minimize", f"{name}.toml", "--output", f"{name}.h5", "--threads", "1"]

    def minimize(self, *problem):
        return json.loads(self.succeed(*self.write_problem(*problem), "--json"))

    def shown(self, file):
        return json.loads(self.succeed("show", file, "--json"))

    def report(self, file):
        page = Page(self.succeed("report", file, "--output", "-"))
        for name, svg in page.figures.items():
            self.assertTrue(page.labels(name))
            self.assertIsNone(re.search(r"='[^']*(nan|inf)", svg))
        return page

    def evaluations(self, file):
        text = self.succeed("export", file, "--format", "csv", "--output", "-")
        frame = pd.read_csv(io.StringIO(text), float_precision="round_trip")
        self.assertEqual(list(frame.select_dtypes("number")), list(frame))
        return frame

    def test_a_maximum_among_failures_and_values_that_are_not_finite(self):
        formula = "'oops' if x[0] < -1 else 'inf' if x[1] < 0 else 7 - s"
        keys = "maximize = true\nfailures = 'worst'\nretries = 0\noptimum = 7.5"
        answer = self.minimize("most", formula, keys)
        shown = self.shown("most.h5")
        self.assertLess(answer.items(), shown.items())
        self.assertEqual((shown["maximize"], shown["optimum"]), (True, 7.5))
        frame = self.evaluations("most.h5")
        with h5py.File(self.folder / "most.h5") as file:
            for column in "value", "failed", "restarts":
                np.testing.assert_array_equal(
                    frame[column], file["evaluations"][column]
                )
            np.testing.assert_array_equal(frame[["x_1", "x_2"]], file["evaluations/x"])
        finite = frame["value"].where(np.isfinite(frame["value"]))
        np.testing.assert_array_equal(frame["best_so_far"], finite.cummax().ffill())
        self.assertEqual(shown["not_finite"], np.isinf(frame["value"]).sum())
        self.assertGreater(min(shown["not_finite"], shown["failed"]), 0)
        page = self.report("most.h5")
        self.assertEqual(
            set(page.figures), {"convergence", "missing-values", "variables"}
        )
        labels = set(page.labels("convergence"))
        self.assertLess(
            {"value (higher is better)", "Distance from the optimum"}, labels
        )
        self.assertNotIn("script", page.tags)
        for text in page.text, self.succeed("show", "most.h5"):
            for part in HOSTILE, str(answer["value"]), "0.5 below it", '"oops"':
                self.assertIn(part, text)

    def test_a_noisy_answer_is_the_mean_that_minimize_gave(self):
        answer = self.minimize("noisy", "s + random.gauss(0, 1)")
        self.assertLess(answer.items(), self.shown("noisy.h5").items())
        page = self.report("noisy.h5")
        self.assertIn(f"standard error of {answer['stderr']:.2g}", page.text)
        self.assertIn("best single value so far", page.labels("convergence"))

    def test_a_running_job_and_then_a_killed_one(self):
        self.minimize("killed", "s + random.gauss(0, 1)", "", 30)
        words = self.write_problem("killed", "s + random.gauss(0, 1)", "", 2000)
        (self.folder / "hold").write_text("900")
        self.addCleanup((self.folder / "hold").unlink)
        subprocess.run(["mkfifo", "held"], cwd=self.folder, check=True)
        command = ["cmatune", *words, "--same-objective"]
        with subprocess.Popen(
            command, cwd=self.folder, stderr=subprocess.DEVNULL
        ) as job:
            try:
                (self.folder / "held").read_text()
                self.assertTrue(self.shown("killed.h5")["running"])
            finally:
                job.kill()
        before = (self.folder / "killed.h5.journal").read_bytes()
        shown = self.shown("killed.h5")
        self.assertEqual(self.shown("killed.h5.journal"), shown)
        self.assertEqual((shown["running"], shown["complete"]), (False, False))
        self.assertEqual(shown["budget"], 2000)
        frame = self.evaluations("killed.h5")
        self.assertEqual(len(frame), shown["evaluations"])
        self.assertGreater(len(frame), 30)
        true = sum((one - 1) ** 2 for one in shown["x"])
        self.assertLess(abs(shown["value"] - true), 4 * shown["stderr"])
        self.assertGreater(shown["value"], frame["value"].min() + 1)
        self.assertIn(
            "The same minimize command resumes", self.report("killed.h5").text
        )
        self.assertEqual((self.folder / "killed.h5.journal").read_bytes(), before)

    def test_no_finite_value_one_value_and_values_of_any_size(self):
        self.call(*self.write_problem("none", "'nan'", budget=20))
        self.assertIsNone(self.shown("none.h5")["x"])
        self.assertNotIn("convergence", self.report("none.h5").figures)
        for name, formula, budget in [
            ("one", "s", 1),
            ("flat", "0", 20),
            ("huge", "1.7e308 if x[0] < 0 else -1.7e308 / (1 + s)", 40),
            ("tiny", "1e-320 * s", 40),
        ]:
            self.minimize(name, formula, "", budget)
            self.assertIn("convergence", self.report(f"{name}.h5").figures)

    def test_the_page_of_a_long_record_is_small(self):
        (self.folder / "long.toml").write_text(
            "[[problem]]\nfunctions = [24]\ndimension = 5\nbudget = 200000"
        )
        self.succeed("minimize", "long.toml", "--output", "long.h5", "--threads", 1)
        self.assertEqual(self.shown("long.h5")["evaluations"], 200000)
        self.assertLess(len(self.succeed("report", "long.h5", "--output", "-")), 300000)

    def test_exported_settings_give_the_same_run(self):
        answer = self.minimize("again", "s", "[space]\nlambda = 9", 60)
        self.succeed("export", "again.h5", "--format", "toml", "--output", "s.toml")
        self.write_problem("plain", "s", budget=60)
        again = self.succeed("minimize", "plain.toml", "--settings", "s.toml", "--json")
        self.assertEqual(json.loads(again), answer)
        self.assertEqual(self.shown("again.h5")["settings"]["lambda"], 9)
        export = ["export", "again.h5", "--output", "x", "--format"]
        self.assert_refused([*export, "ioh"], "csv, toml")
        self.assert_refused([*export, "csv", "--tuner", "race"], "--tuner")

    def test_format_1(self):
        for name in "format_1_minimize.h5", "format_1_model_killed.h5.journal":
            shutil.copy(DATA / name, self.folder)
            shown, frame = self.shown(name), self.evaluations(name)
            best = frame.loc[frame["value"].idxmin()]
            self.assertEqual(shown["x"], [best["x_1"], best["x_2"]])
            self.assertEqual(shown["found_at"], best["evaluation"])
            self.assertIsNone(shown["budget"])
            self.assertIn("convergence", self.report(name).figures)
        self.assertEqual((len(frame), shown["complete"]), (26, False))

    def test_damage_gives_one_message(self):
        self.minimize("whole", "s", "", 30)
        for name, data in (
            ("evaluations/x", np.zeros((30, 3))),
            ("best/x", [1.0]),
            ("job", [b"?"]),
        ):
            shutil.copy(self.folder / "whole.h5", self.folder / "bad.h5")
            with h5py.File(self.folder / "bad.h5", "r+") as file:
                del file[name]
                file[name] = np.array(data)
            self.assert_refused(
                ["report", "bad.h5", "--output", "-"], "bad.h5", "damaged"
            )


if __name__ == "__main__":
    unittest.main()
