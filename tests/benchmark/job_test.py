"""Running, stopping, resuming and extending a benchmark."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest

import h5py
from benchmarks import BOTH, DIMENSIONS, HILL, SMALL, BenchmarkTest, result_of

JOB = [*SMALL, "--dimension", "2,3", *BOTH]

# The job cannot get past its 500th point while the file "gate" is missing.
GATED = """
[[problem]]
command = ["python3", "gated.py"]
dimension = 2
lower = -1
upper = 2
optimum = 0
budget = 40
instances = [1]
runs = 150
"""
GATE = """import os, sys, time
for count, line in enumerate(sys.stdin):
    while count >= 500 and not os.path.exists("gate"):
        time.sleep(0.01)
    print(sum(float(x) ** 2 for x in line.split()), flush=True)
"""
NO_VALUE = """import sys
for line in sys.stdin:
    print("nan", flush=True)
"""


class SameBits(BenchmarkTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.whole = cls.benchmark("whole.h5", *JOB, "--threads", 1)

    def test_on_threads(self):
        self.assertEqual(self.benchmark("t.h5", *JOB, "--threads", 3), self.whole)
        self.assertEqual(self.runs_in("t.h5"), self.runs_in("whole.h5"))

    def test_on_ranks(self):
        root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-np", "3"]
        ending = subprocess.run(
            [*launcher, "cmatune", "benchmark", *JOB, "--output", "r.h5"],
            cwd=self.folder,
            env=os.environ | root | {"ASAN_OPTIONS": "detect_leaks=0"},
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertIn("180 runs on 3 ranks", ending.stderr)
        self.assertEqual(self.runs_in("r.h5"), self.runs_in("whole.h5"))

    def test_after_extensions(self):
        self.benchmark("e.h5", *SMALL, "--dimension", 3, "--settings", "default")
        with h5py.File(self.folder / "e.h5", "a") as file:
            file["notes"] = [4, 2]
        self.benchmark("e.h5", *SMALL, "--dimension", 3, "--settings", "AUTO")
        ending = self.call("benchmark", *JOB, "--output", "e.h5")
        self.assertIn(" 90 runs on ", ending.stderr)
        self.assertEqual(self.runs_in("e.h5"), self.runs_in("whole.h5"))
        with h5py.File(self.folder / "e.h5") as file:
            self.assertEqual(list(file["notes"]), [4, 2])

    def test_but_not_with_another_seed(self):
        self.benchmark("s.h5", *JOB, "--seed", 2)
        self.assertNotEqual(self.runs_in("s.h5"), self.runs_in("whole.h5"))

    def test_nothing_is_written_again(self):
        before = (self.folder / "whole.h5").read_bytes()
        ending = self.call("benchmark", *JOB, "--output", "whole.h5")
        self.assertIn("already holds", ending.stderr)
        self.assertIn("best 2009", ending.stdout)
        self.assertEqual((self.folder / "whole.h5").read_bytes(), before)

    def test_changes_are_refused(self):
        before = (self.folder / "whole.h5").read_bytes()
        (self.folder / "other.toml").write_text("lambda = 9")
        both = [*SMALL, "--dimension", "2,3"]
        for words, text in [
            ([*JOB, "--seed", 2], "seed was 1"),
            ([*JOB, "--runs", 2], 'runs of problem "2-D" was 1'),
            ([*JOB, "--optimum", "anywhere"], "optimum of"),
            ([*SMALL, "--dimension", 2, *BOTH], 'also has problem "3-D"'),
            ([*both, "--settings", "auto=other.toml"], "had other values"),
            ([*SMALL, "--dimension", "2-4", "--settings", "auto"], '"default" again'),
        ]:
            self.assert_refused(["benchmark", *words, "--output", "whole.h5"], text)
        (self.folder / "study.toml").write_text(DIMENSIONS)
        self.assert_refused(["tune", "study.toml", "--output", "whole.h5"], "whole.h5")
        self.assertEqual((self.folder / "whole.h5").read_bytes(), before)
        self.assertFalse((self.folder / "whole.h5.journal").exists())

    def test_damage_is_refused_or_harmless(self):
        data = (self.folder / "whole.h5").read_bytes()
        statuses = set()
        for place in range(100, len(data), len(data) // 25):
            damaged = data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]
            (self.folder / "damaged.h5").write_bytes(damaged)
            ending = self.call("show", "damaged.h5", "--json")
            statuses.add(ending.returncode)
            if ending.returncode == 0:
                self.assertEqual(json.loads(ending.stdout), self.whole)
        self.assertEqual(statuses - {0}, {2})


class Interruptions(BenchmarkTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.folder / "gated.toml").write_text(GATED)
        (cls.folder / "gated.py").write_text(GATE)
        (cls.folder / "gate").touch()
        cls.job = ["gated.toml", "--settings", "default", "--threads", "1"]
        cls.benchmark("whole.h5", *cls.job)

    def interrupt(self, file, how):
        """Once some runs are in the journal. Returns the exit status."""
        (self.folder / "gate").unlink()
        command = ["cmatune", "benchmark", *self.job, "--output", file]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE) as job:
            try:
                while job.poll() is None:
                    shown = self.call("show", file, "--json").stdout
                    if shown and json.loads(shown)["progress"] > 0:
                        break
                    time.sleep(0.05)
                self.assertTrue(json.loads(shown)["running"])
            finally:
                job.send_signal(how)
                job.wait()
                (self.folder / "gate").touch()
        return job.returncode

    def assert_resumes(self, file):
        self.assertIn("Stopped: ", self.succeed("show", file))
        self.assertIn("Stopped: ", self.succeed("report", file, "--output", "-"))
        ending = self.call("benchmark", *self.job, "--output", file)
        self.assertRegex(ending.stderr, r"Resuming at \d+%: 1[0-4]\d runs")
        self.assertEqual(self.runs_in(file), self.runs_in("whole.h5"))
        self.assertFalse((self.folder / f"{file}.journal").exists())

    def test_a_signal_leaves_a_file(self):
        self.assertEqual(self.interrupt("term.h5", signal.SIGTERM), 75)
        self.assertTrue(self.runs_in("term.h5"))
        self.assert_resumes("term.h5")

    def test_a_kill_leaves_a_journal(self):
        self.assertEqual(self.interrupt("kill.h5", signal.SIGKILL), -9)
        journal = self.folder / "kill.h5.journal"
        with journal.open("ab") as torn:
            torn.write(b"\xc3rec\x40\0")
        shutil.copy(journal, self.folder / "stale")
        self.assertIn("Stopped: ", self.succeed("show", journal))
        self.assert_resumes("kill.h5")
        # As if a job had been killed just after it wrote the file.
        shutil.copy(self.folder / "stale", journal)
        self.assertIn("Complete, ", self.succeed("show", "kill.h5"))


class Problems(BenchmarkTest):
    def test_of_a_user_have_a_pilot_and_are_checked(self):
        self.write_own_objective()
        document = self.benchmark("own.h5", "own.toml", "--settings", "auto")
        for held_out, runs in (False, 4), (True, 2):
            result = result_of(document, "auto", "hill/1", held_out)
            self.assertEqual(result["functions"][0]["runs"], runs)
            self.assertGreater(result["auc"], 0.05)
        with h5py.File(self.folder / "own.h5") as file:
            runs = file["results/hill%2F1/auto"]
            for i, (instance, value) in enumerate(
                zip(runs["instance"], runs["final_value"])
            ):
                self.assertTrue(6 < value <= 7)
                hit = list(runs["hitting_times"][i] > 0)
                self.assertEqual(hit, list(value >= runs["targets"][instance - 1]))

        starts = (self.folder / "starts").read_text()
        self.succeed("show", "own.h5", "--ert")
        self.succeed("report", "own.h5", "--output", "-")
        self.succeed("export", "own.h5", "--format", "ioh", "--output", "own")
        self.assertEqual((self.folder / "starts").read_text(), starts)

        (self.folder / "hill.py").write_text(HILL.replace("7", "8"))
        more = ["benchmark", "own.toml", *BOTH, "--output", "own.h5"]
        self.assert_refused(more, "has changed")
        (self.folder / "hill.py").write_text(HILL)
        self.succeed(*more)
        self.benchmark("both.h5", "own.toml", *BOTH)
        self.assertEqual(self.runs_in("own.h5"), self.runs_in("both.h5"))

    def test_a_broken_command_leaves_nothing(self):
        (self.folder / "broken.toml").write_text(GATED.replace("gated.py", "none.py"))
        ending = self.call("benchmark", "broken.toml", *BOTH, "--output", "broken.h5")
        self.assertEqual(ending.returncode, 1)
        self.assertEqual(list(self.folder.glob("broken.h5*")), [])

    def test_over_several_dimensions_are_split(self):
        self.tune("wide", DIMENSIONS)
        document = self.benchmark("w.h5", "wide.toml", "--settings", "tuned=wide.h5")
        ours = [one for one in document["results"] if one["settings"] == "tuned"]
        self.assertEqual(
            [(one["problem"], one["budget"], one["held_out"]) for one in ours],
            [(f"wide, {d}-D", 60 * d, d > 3) for d in (2, 3, 4, 6)],
        )
        replay = ["--format", "ioh", "--run-objective", "--output"]
        for file in "w.h5", "wide.h5":
            ending = self.call("export", file, *replay, f"ioh-{file}")
            self.assertEqual((ending.returncode, ending.stderr), (0, ""))
            self.assertTrue(list((self.folder / f"ioh-{file}").rglob("*f8_DIM6.dat")))
        trace = ["export", "wide.h5", "--format", "trace", "--output", "-"]
        self.assertIn("mean_2", self.succeed(*trace, "--validation", 0, "--run", 3))

    def test_tuned_settings_run_though_they_lost(self):
        fixed = "[space]\nlambda = 200\nsigma0 = { min = 0.1, max = 0.2 }\n"
        self.tune("lost", DIMENSIONS + fixed)
        self.assertIn("lost to", self.succeed("show", "lost.h5"))
        document = self.benchmark("l.h5", "lost.toml", "--settings", "lost.h5")
        result = result_of(document, "lost.h5", "wide, 2-D")
        self.assertIn("lambda = 200\n", result["parameters"])

    def test_runs_without_a_finite_value_are_pointed_out(self):
        (self.folder / "nan.toml").write_text(GATED.replace("gated.py", "nan.py"))
        (self.folder / "nan.py").write_text(NO_VALUE)
        text = self.succeed("benchmark", "nan.toml", *BOTH, "--output", "nan.h5")
        for shown in text, self.succeed("report", "nan.h5", "--output", "-"):
            self.assertIn("300 of 300 runs found no finite value", shown)

    def test_show_keeps_to_one(self):
        self.benchmark("two.h5", *JOB)
        text = self.succeed("show", "two.h5", "--problem", "3-D", "--ert")
        self.assertEqual(("2-D" in text, "3-D" in text), (False, True))
        self.assertNotIn("finite", text)

    def test_settings_are_stored_as_they_were(self):
        (self.folder / "a=b.toml").write_text("lambda = 9")
        names = ["--settings", "a=b.toml", "--settings", "same=a=b.toml"]
        self.benchmark("n.h5", *SMALL, "--dimension", 2, *names)
        (self.folder / "a=b.toml").unlink()
        document = json.loads(self.succeed("show", "n.h5", "--json"))
        first, second = (result_of(document, n, "2-D") for n in ("a=b.toml", "same"))
        self.assertIn("lambda = 9\n", first["parameters"])
        self.assertEqual(first["functions"], second["functions"])

    def test_other_suites_have_no_reference(self):
        size = ["--dimension", 2, "--budget", 100, *BOTH]
        plain = self.benchmark("plain.h5", *size)
        self.assertEqual(len(plain["results"]), 3)
        moved = self.benchmark("moved.h5", *size, "--optimum", "anywhere")
        mixed = self.benchmark("mixed.h5", *size, "--function", "ma-bbob")
        self.assertEqual([len(moved["results"]), len(mixed["results"])], [2, 2])
        self.assertEqual(
            len({d["results"][0]["auc"] for d in (plain, moved, mixed)}), 3
        )
        for file in "moved.h5", "mixed.h5":
            export = ["export", file, "--output", f"{file}-logs", "--format"]
            self.assert_refused([*export, "coco"], "COCO's own BBOB")
            self.succeed(*export, "ioh")
            self.succeed("show", file, "--compare", f"{file}-logs")
            self.assert_refused(
                ["show", "plain.h5", "--compare", f"{file}-logs"], "no run"
            )

    def test_bad_options(self):
        size = ["--dimension", 2, "--budget", 10]
        (self.folder / "plain").write_text("lambda = 9")
        for words, text in [
            (size, "--settings is required"),
            (["--budget", 10, *BOTH], "--dimension"),
            (["--dimension", 2, *BOTH], "--budget-per-dimension"),
            ([*size, "--budget-per-dimension", 5, *BOTH], "either"),
            (["--dimension", "1,2", "--budget", 10, *BOTH], "--dimension is"),
            ([*size, "--function", 25, *BOTH], "--function is"),
            ([*size, *BOTH, "--settings", "Auto"], "twice"),
            ([*size, "--settings", "x="], "--settings is"),
            ([*size, "--settings", "a\nb=auto"], "--settings is"),
            ([*size, "--settings", "none.toml"], "none.toml"),
            (["any.toml", *size, *BOTH], "not both"),
            ([*size, "--settings", "auto", "default"], '"default" is not meant'),
            ([*size, "--settings", "auto,default"], "a --settings of its own"),
            ([*size, "--settings", "plain"], "ends in .toml"),
            ([*size, "--settings", "a=auto", "--settings", "a =default"], "twice"),
            (["--dimension", "2-4", "--budget", 10, "--runs", 926, *BOTH], "allowed"),
        ]:
            self.assert_refused(["benchmark", *words, "--output", "bad.h5"], text)
        self.assertEqual(list(self.folder.glob("bad.h5*")), [])


if __name__ == "__main__":
    unittest.main()
