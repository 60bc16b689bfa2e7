"""What show and export say, against NumPy on the stored hitting times."""

import io
import json
import re
import unittest

import h5py
import numpy as np
import pandas as pd
from benchmarks import BOTH, SMALL, BenchmarkTest, result_of

ONE_RUN = "[[problem]]\nfunctions = [1]\ndimension = 2\nbudget = 50\n"


class Figures(BenchmarkTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.document = cls.benchmark("b.h5", *SMALL, "--dimension", "2,3", *BOTH)
        with h5py.File(cls.folder / "b.h5") as file:
            cls.runs = {k: v[()] for k, v in file["results/3-D/auto"].items()}
        cls.times = cls.runs["hitting_times"][:, 30:]
        cls.result = result_of(cls.document, "auto", "3-D")

    def test_shares_and_areas(self):
        np.testing.assert_allclose(self.result["targets"], np.logspace(2, -8, 51))
        hit = self.times > 0
        self.assertEqual(list(self.result["share"]), ["10", "25", "50", "100", "150"])
        for budget, share in self.result["share"].items():
            self.assertAlmostEqual(
                share, np.mean(hit & (self.times <= 3 * int(budget)))
            )
        areas = (hit * (451 - self.times) / 450).mean(axis=1)
        self.assertAlmostEqual(self.result["auc"], areas.mean())
        variances = areas.reshape(5, 9).var(axis=1, ddof=1) / 9
        self.assertAlmostEqual(self.result["auc_stderr"], np.sqrt(variances.sum()) / 5)
        logs = hit * np.log(451 / np.maximum(self.times, 1)) / np.log(451)
        self.assertAlmostEqual(self.result["log_auc"], logs.mean())
        self.assertAlmostEqual(self.result["solved"], hit[:, -1].mean())
        separable = self.result["groups"][0]
        self.assertEqual(separable["name"], "f1-2, separable")
        self.assertAlmostEqual(separable["auc"], areas[:18].mean())

    def test_restarts_reach_every_target_that_any_run_hit(self):
        ever = (self.times > 0).reshape(5, 9, 51).any(axis=1).mean()
        self.assertGreater(ever, self.result["share"]["150"] + 0.05)
        self.assertAlmostEqual(self.result["ecdf"]["10000000"], ever)

    def test_erts(self):
        for function in self.result["functions"]:
            rows = self.runs["function"] == function["function"]
            times = self.times[rows]
            spent = np.where(times > 0, times, self.runs["evaluations"][rows, None])
            hits = (times > 0).sum(axis=0)
            erts = [s / n if n else None for s, n in zip(spent.sum(axis=0), hits)]
            self.assertEqual(
                (function["ert"], function["successes"]), (erts, list(hits))
            )

    def test_final_values_agree_with_the_hits(self):
        reached = self.runs["final_value"][:, None] <= self.runs["targets"]
        np.testing.assert_array_equal(reached, self.runs["hitting_times"] > 0)

    def test_text(self):
        text = self.succeed("show", "b.h5", "--ert").split("3-D: ")[1]
        shares = [f"{share:.3f}" for share in self.result["share"].values()]
        self.assertEqual(
            text.splitlines()[2].split()[:7],
            ["auto", *shares, f"{self.result['auc']:.4f}"],
        )
        sphere = text.split("f1 Sphere\n")[1].splitlines()[0].split()
        cell = self.result["functions"][0]["table"][2]
        self.assertEqual(cell["target_index"], 15)
        printed = re.match(r"([\d.]+)\(([\d.]+)\)", sphere[3]).groups()
        for number, key in zip(printed, ["ert", "dispersion"]):
            self.assertAlmostEqual(float(number), cell[key], delta=0.5)

    def test_csv(self):
        export = ["export", "b.h5", "--format", "csv", "--output", "-"]
        table = pd.read_csv(io.StringIO(self.succeed(*export, "--problem", "3-D")))
        ours = table[table["settings"] == "auto"]
        self.assertEqual((len(table), len(ours)), (90, 45))
        np.testing.assert_array_equal(ours.filter(like="hit_").fillna(0), self.times)
        np.testing.assert_allclose(ours["final_error"], self.runs["final_value"])


class KindsOfFile(BenchmarkTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.tune("study", ONE_RUN + "[tuning]\nevaluations = 8\nvalidations = 2\n")
        cls.succeed(
            "minimize", "study.toml", "--settings=default", "--output=record.h5"
        )
        cls.benchmark("bench.h5", "study.toml", *BOTH)

    def test_each_is_read(self):
        for file in "study.h5", "record.h5", "bench.h5":
            self.assertIsInstance(
                json.loads(self.succeed("show", file, "--json")), dict
            )
            self.assertIn("<svg", self.succeed("report", file, "--output", "-"))
        export = ["--format", "csv", "--output", "-"]
        self.assertEqual(self.succeed("export", "record.h5", *export).count("\n"), 51)
        self.assertEqual(self.succeed("export", "bench.h5", *export).count("\n"), 201)

    def test_options_of_another_kind_are_refused(self):
        out = ["--output", "-"]
        for words, text in [
            (["show", "study.h5", "--ert"], "--ert does not apply"),
            (["show", "study.h5", "--problem", "f1"], "only for a benchmark"),
            (["report", "study.h5", *out, "--compare", "."], "no benchmark"),
            (["report", "bench.h5", *out, "--tuner", "cmawm"], "a benchmark"),
            (["report", "bench.h5", *out, "--problem", "f2"], '"f1"'),
            (["report", "record.h5", *out, "--problem", "f1"], "record of minimize"),
            (["export", "bench.h5", *out, "--format", "toml"], "coco, ioh, csv"),
            (["benchmark", "study.toml", *BOTH, "--output", "study.h5"], "not a bench"),
            (
                ["benchmark", "study.toml", *BOTH, "--output", "record.h5"],
                "not a bench",
            ),
        ]:
            self.assert_refused(words, text)


if __name__ == "__main__":
    unittest.main()
