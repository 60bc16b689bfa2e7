"""Files of format version 1 stay readable, and give the values that h5py finds in them."""

import csv
import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import h5py
import tomllib
from program import ProgramTest

DATA = Path(__file__).parent.parent / "data"
TUNERS = ["cmawm", "random"]


class Format1(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for path in DATA.glob("format_1*"):
            shutil.copy(path, cls.folder)
        cls.file = h5py.File(DATA / "format_1.h5")
        cls.addClassCleanup(cls.file.close)
        validated = cls.file["summary/validated_auc"][:]
        cls.best_auc = f"{validated.max():.4f}"
        cls.best = cls.file[f"results/f8/{TUNERS[validated.argmax()]}/0"]

    def export(self, *words):
        return self.succeed("export", "format_1.h5", "--format", *words)

    def candidates(self, name):
        text = self.succeed("export", name, "--format", "csv", "--output", "-")
        return list(csv.DictReader(text.splitlines()))

    def test_show(self):
        results = json.loads(self.succeed("show", "format_1.h5", "--json"))["results"]
        self.assertEqual([result["tuner"] for result in results], TUNERS)
        for key in "observed_auc", "validated_auc", "gain_low", "test_validated_auc":
            stored = list(self.file["summary"][key])
            self.assertEqual([result[key] for result in results], stored)
        self.assertIn(self.best_auc, self.succeed("show", "format_1.h5"))

    def test_no_gain_is_stated_from_the_runs_that_chose_the_winner(self):
        text = self.succeed("show", "format_1.h5").split("Best validated")[1]
        self.assertIn("no fresh runs have confirmed it", text)
        self.assertNotIn("interval", text)
        self.assertNotIn("Tuning helped", text)

    def test_a_finished_job_is_shown_again(self):
        for name in "format_1", "format_1_pilot":
            before = (self.folder / f"{name}.h5").read_bytes()
            text = self.succeed("tune", f"{name}.toml", "--output", f"{name}.h5")
            self.assertIn("validated AUC", text)
            self.assertIn(text, self.succeed("show", f"{name}.h5"))
            self.assertEqual((self.folder / f"{name}.h5").read_bytes(), before)

    def test_a_pilots_targets_and_the_extended_space_stay_those_that_ran(self):
        with h5py.File(DATA / "format_1_pilot.h5") as file:
            last = file["targets/own"][0, -1]
            validation = file["results/own/cmawm/0/validation"]
            means = [validation[name][:].mean() for name in ("auc", "default_auc")]
            tuned = file["results/own/cmawm/0/generations/mean"].shape[1]
        for name in "format_1_pilot.h5", "format_1_pilot_killed.h5":
            text = " ".join(self.succeed("show", name).split())
            self.assertIn(f"last target, which is {last} on instance 1", text)
            self.assertIn(
                "validated AUC {:.4f} default AUC {:.4f}".format(*means), text
            )
            page = self.succeed("report", name, "--output", "-")
            figure = page.split("id='figure-movement")[1].split("</figcaption>")[1]
            named = set(re.findall(r">(\w+)</text>", figure))
            every = json.loads(self.succeed("show", name, "--json"))["results"][0][
                "best"
            ]
            self.assertEqual(len(named & set(every)), tuned)

    def test_a_journal_holds_what_its_file_would(self):
        self.assertEqual(
            self.candidates("format_1_pilot_killed.h5"),
            self.candidates("format_1_pilot.h5"),
        )

    def test_a_killed_job_resumes_to_the_same_bits(self):
        saved = self.candidates("format_1_killed.h5")
        self.assertIn("1 of 2 repetitions", self.succeed("show", "format_1_killed.h5"))
        for name in "format_1_killed.h5", "anew.h5":
            self.succeed("tune", "format_1_killed.toml", "--output", name)
        self.assertEqual(len(saved), 24)
        self.assertEqual(saved, self.candidates("anew.h5"))
        # Format 1 has no place for these.
        with h5py.File(self.folder / "anew.h5", "r+") as file:
            names = []
            file.visit(names.append)
            for name in names:
                if name.endswith("ecdf"):
                    del file[name]
        for group in "/results", "/confirmation":
            command = ["h5diff", "format_1_killed.h5", "anew.h5", group]
            self.assertEqual(subprocess.check_output(command, cwd=self.folder), b"")

    def test_report_and_explain(self):
        page = self.succeed("report", "format_1.h5", "--output", "-")
        self.assertIn(f"Validated AUC <b>{self.best_auc}</b>", page)
        self.assertIn("measured for this report", page)
        c1 = tomllib.loads(self.best.attrs["best"])["c1"]
        self.assertIn(f"{c1:.4g}", self.succeed("explain", "format_1.h5"))

    def test_export_of_candidates(self):
        rows = list(csv.DictReader(self.export("csv", "--output", "-").splitlines()))
        for tuner in TUNERS:
            for column, name in ("observed_auc", "auc"), ("c1", "c1"):
                self.assertEqual(
                    [float(row[column]) for row in rows if row["tuner"] == tuner],
                    list(self.file[f"results/f8/{tuner}/0/candidates/{name}"]),
                )

    def test_settings_for_export_and_minimize(self):
        self.export("toml", "--output", "tuned.toml")
        text = (self.folder / "tuned.toml").read_text()
        exported = tomllib.loads(text)
        stored = tomllib.loads(self.best.attrs["best"])
        self.assertEqual({name: exported[name] for name in stored}, stored)
        words = ["minimize", "format_1.toml", "--settings"]
        self.assertEqual(
            self.succeed(*words, "format_1.h5"), self.succeed(*words, "tuned.toml")
        )

    def test_export_of_runs(self):
        self.export("ioh", "--output", "ioh")
        self.assertTrue(list((self.folder / "ioh").rglob("*.dat")))
        words = ["--format", "trace", "--candidate", 3, "--output", "-"]
        trace = self.succeed("export", "format_1.h5", *words).splitlines()
        self.assertEqual(
            int(list(csv.DictReader(trace))[-1]["targets_hit"]),
            (self.best["hitting_times"][3, 0] > 0).sum(),
        )

    def test_results_of_other_numerics_are_not_extended(self):
        for name in "format_1", "format_1_pilot":
            text = (DATA / f"{name}.toml").read_text()
            more = text.replace("[tuning]", "[tuning]\nrepetitions = 2")
            (self.folder / "more.toml").write_text(more)
            words = ["tune", "more.toml", "--output", f"{name}.h5"]
            self.assert_refused(words, "numerics differ", "another --output")

    def test_minimize_takes_its_values_from_the_record(self):
        with h5py.File(self.folder / "format_1_minimize.h5", "r+") as record:
            record["evaluations/value"][39] = -1e6
            x = list(record["evaluations/x"][39])
        words = ["format_1.toml", "--output", "format_1_minimize.h5", "--json"]
        best = json.loads(self.succeed("minimize", *words))
        self.assertEqual((best["x"], best["value"], best["found_at"]), (x, -1e6, 40))

    def test_a_killed_minimize_goes_on_and_tries_the_start_that_it_had_skipped(self):
        name = "format_1_model_killed.h5"
        words = ["format_1_model.toml", "--output", name, "--json"]
        best = json.loads(self.succeed("minimize", *words))
        self.assertEqual((best["x"], best["found_at"]), ([1.01, 2], 27))
        with h5py.File(self.folder / name) as record:
            x = record["evaluations/x"][:]
            values = record["evaluations/value"][:]
        self.assertEqual(len(x), 60)
        errors = (x - [1, 2]) ** 2 @ [1, 10] - values
        self.assertLess(abs(errors).max(), 1e-12)
        # Two recorded points show that the model is the same.
        calls = (self.folder / "calls").read_text().splitlines()
        self.assertEqual(len(calls), 60 - 26 + 2)


if __name__ == "__main__":
    unittest.main()
