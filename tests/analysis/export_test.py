import csv
import io
import json
import os
import shutil
import signal
import subprocess
import unittest

import h5py
import numpy as np
import pandas as pd
from program import FORMULA, HOSTILE, STUDY, ProgramTest, best_of, make_auto_lose

TARGETS = 10 ** np.linspace(8, -8, 81)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def ioh_runs(folder):
    """Each run's entry in the index, and its rows of evaluations and values."""
    for path in sorted(folder.glob("*.json")):
        (scenario,) = json.loads(path.read_text())["scenarios"]
        parts = (folder / scenario["path"]).read_text().split("evaluations raw_y\n")
        for entry, rows in zip(scenario["runs"], parts[1:], strict=True):
            yield entry, np.loadtxt(io.StringIO(rows), ndmin=2)


def contents(folder):
    return {
        path.relative_to(folder): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


class Export(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.results = cls.tune("study", STUDY)
        cls.file = h5py.File(cls.folder / "study.h5")
        cls.addClassCleanup(cls.file.close)
        cls.group = cls.file["results/<%2Fscript><b>"]

    def export(self, format, *words, file="study.h5"):
        return self.succeed("export", file, "--format", format, "--output", "-", *words)

    def test_csv_holds_every_candidate_exactly(self):
        rows = table(self.export("csv"))
        self.assertEqual(len(rows), 2 * 3 * 3 * 70)
        self.assertEqual({row["problem"] for row in rows}, {HOSTILE, "'" + FORMULA})
        choice = ["--problem", HOSTILE, "--tuner", "random", "--repetition", 1]
        rows = table(self.export("csv", *choice))
        stored = self.group["random/1/candidates"]
        for column, name in [("observed_auc", "auc"), ("c1", "c1"), ("lambda",) * 2]:
            self.assertEqual([float(row[column]) for row in rows], list(stored[name]))
        weights = stored["weights"].asstr()[:]
        self.assertEqual([row["weights"] for row in rows], list(weights))

    def assert_numeric_but_for(self, text, words):
        frame = pd.read_csv(io.StringIO(text))
        self.assertEqual(set(frame.select_dtypes(exclude=["number", "bool"])), words)
        return frame

    def test_pandas_loads_numbers_as_numbers(self):
        # These defaults are no numbers, since they depend on the population.
        space = "[space]\n" + "".join(f"{name} = 'default'\n" for name in ("c1", "cmu"))
        results = self.tune("rates", STUDY + space)
        best = results[0]["best"]
        words = {key for key, value in best.items() if isinstance(value, str)}
        words -= {"c1", "cmu", "damping"}
        text = self.export("csv", file="rates.h5")
        frame = self.assert_numeric_but_for(text, words | {"problem", "tuner"})
        self.assertTrue(frame["c1"].isna().all())
        self.assert_numeric_but_for(self.export("trace", "--problem", FORMULA), set())

    def test_pandas_loads_a_runners_numbers_and_its_words_stay_text(self):
        self.tune_runner()
        text = self.export("csv", file="runner.h5")
        frame = self.assert_numeric_but_for(text, {"problem", "tuner", "strategy"})
        self.assertEqual(
            list(frame["share"].notna()), list(frame["strategy"] == "rand")
        )
        self.assertIn("'=1+1", set(frame["strategy"]))

    def test_pandas_loads_a_benchmarks_numbers(self):
        words = (
            "--function 1,20 --dimension 2 --budget-per-dimension 50 --settings auto"
        )
        self.succeed("benchmark", *words.split(), "--output", "b.h5")
        self.assert_numeric_but_for(
            self.export("csv", file="b.h5"), {"settings", "problem"}
        )

    def test_score_reads_the_csv(self):
        self.succeed("export", "study.h5", "--format", "CSV", "--output", "all.csv")
        problem = ["--function", 8, "--dimension", 2, "--budget", 60, "--runs", 1]
        scored = table(self.succeed("score", *problem, "all.csv"))
        for before, after in zip(table(self.export("csv")), scored, strict=True):
            self.assertLess(before.items(), after.items())

    def test_toml_gives_minimize_the_settings_that_the_results_do(self):
        shutil.copy(self.folder / "study.h5", self.folder / "won.h5")
        make_auto_lose(self.folder / "won.h5")
        text = self.export("toml", "--problem", FORMULA, file="won.h5")
        best = best_of(self.results, FORMULA)
        self.assertIn(f"\nc1 = {best['best']['c1']}\n", text)
        (self.folder / "tuned.toml").write_text(text)
        (self.folder / "p.toml").write_text(
            f"[[problem]]\nname = '{FORMULA}'\nfunctions = [8]\ninstances = [1]\n"
            "dimension = 2\nbudget = 60"
        )
        minima = [
            self.succeed("minimize", "p.toml", "--json", "--settings", settings)
            for settings in ("tuned.toml", "won.h5")
        ]
        self.assertEqual(*minima)

    def test_ioh_runs_give_the_validated_aucs(self):
        ending = self.call("export", "study.h5", "--format", "ioh", "--output", "ioh")
        self.assertEqual((ending.returncode, ending.stderr), (0, ""))
        best = best_of(self.results, HOSTILE)
        validation = self.group[f"{best['tuner']}/{best['repetition']}/validation"]
        for part, name in [
            ("tuned", "auc"),
            ("default", "default_auc"),
            ("tuned-held-out", "test_auc"),
            ("default-held-out", "test_default_auc"),
        ]:
            earned = []
            for entry, rows in ioh_runs(self.folder / "ioh/1_script_b" / part):
                self.assertEqual((rows[0, 0], rows[-1, 0]), (1, entry["evals"]))
                self.assertEqual(rows[-1, 1], entry["best"]["y"])
                self.assertEqual(entry["instance"] == 7, "held-out" in part)
                hits = [rows[rows[:, 1] <= target, 0] for target in TARGETS]
                earned += [121 - times[0] if times.size else 0 for times in hits]
            self.assertAlmostEqual(np.mean(earned) / 120, validation[name][0], 14)
        indexes = [
            json.loads(f.read_text()) for f in self.folder.glob("ioh/*/*/*.json")
        ]
        keys = {(index["algorithm"]["name"], index["function_id"]) for index in indexes}
        self.assertEqual((len(indexes), len(keys)), (10, 10))

    def test_ioh_has_infinity_for_no_value_and_instances_in_16_bits(self):
        (self.folder / "half.sh").write_text(
            "while read -r x y; do case $x in -*) echo nan;; *) echo $x;; esac; done"
        )
        self.tune(
            "half",
            "[[problem]]\nname = 'half'\ncommand = ['sh', 'half.sh']\ndimension = 2\n"
            "lower = -9\nupper = 5\nbudget = 3\ntargets = [1]\nruns = 10\n"
            "instances = [3, 65535, 65539, 70000]\n"
            "[tuning]\nevaluations = 1\nvalidations = 1",
        )
        words = ["--format", "ioh", "--output", "half", "--run-objective"]
        ending = self.call("export", "half.h5", *words)
        folder = self.folder / "half/1_half/default"
        runs = list(ioh_runs(folder))
        values = np.concatenate([rows[:, 1] for _, rows in runs])
        self.assertEqual(set(values[~(values <= 5)]), {np.inf})
        bests = [entry["best"]["y"] for entry, _ in runs]
        self.assertEqual(bests, [rows[-1, 1] for _, rows in runs])
        self.assertTrue(min(bests) < max(bests) == np.inf)
        self.assertEqual(
            {(entry["true_instance"], entry["instance"]) for entry, _ in runs},
            {(3, 3), (65535, 65535), (65539, 65533), (70000, 65534)},
        )
        self.assertIn("65533 for 65539", ending.stderr)

    def folder_commands(self, folder):
        yield f"cmatune export study.h5 --format ioh --output {folder}"
        yield f"cmatune report study.h5 --output {folder}/a.html --figures {folder}"

    def shell(self, command):
        return subprocess.Popen(
            ["bash", "-c", command], cwd=self.folder, stderr=subprocess.DEVNULL
        )

    def test_a_full_disk_leaves_a_folder_as_it_was(self):
        folder = self.folder / "full"
        for command in self.folder_commands("full"):
            self.assertEqual(self.shell(command).wait(), 0)
            whole = contents(folder)
            # The largest file is the only one that does not fit.
            room = (max(len(data or "") for data in whole.values()) - 1) // 1024
            cramped = f"ulimit -f {room}; {command}"
            self.assertEqual(self.shell(cramped + " --force").wait(), 1)
            self.assertEqual(contents(folder), whole)
            shutil.rmtree(folder)
            self.assertEqual(self.shell(cramped).wait(), 1)
            self.assertEqual(contents(folder), {})
            self.assertEqual(self.shell(command).wait(), 0)
            self.assertEqual(contents(folder), whole)
            shutil.rmtree(folder)

    def end_while_writing(self, command, folder, ending):
        """Freezes the command to see that it is half-way; if it is not, begins again."""

        def files():
            return sum(len(names) for _, _, names in os.walk(folder))

        self.assertEqual(self.shell(command).wait(), 0)
        whole, count = contents(folder), files()
        for _ in range(200):
            shutil.rmtree(folder)
            job = self.shell("exec " + command)
            events = os.WEXITED | os.WSTOPPED | os.WNOWAIT
            while not files() and not os.waitid(os.P_PID, job.pid, events | os.WNOHANG):
                pass
            os.kill(job.pid, signal.SIGSTOP)
            os.waitid(os.P_PID, job.pid, events)
            half_way = 0 < files() < count - 1
            if half_way:
                job.send_signal(ending)
            job.send_signal(signal.SIGCONT)
            job.wait()
            if half_way:
                return whole
        self.fail("it was never caught half-way")

    def test_an_interrupted_or_killed_command_can_fill_its_folder_again(self):
        folder = self.folder / "ended"
        for command in self.folder_commands("ended"):
            for ending in signal.SIGTERM, signal.SIGKILL:
                whole = self.end_while_writing(command, folder, ending)
                if ending == signal.SIGTERM:
                    self.assertEqual(contents(folder), {})
                self.assertEqual(self.shell(command).wait(), 0)
                self.assertEqual(contents(folder), whole)
                shutil.rmtree(folder)

    def test_trace_follows_the_stored_hitting_times(self):
        choice = ["--problem", HOSTILE, "--tuner", "cmawm", "--repetition", 2]
        for candidate, run in [(0, 0), (33, 5), (69, 7)]:
            address = ["--candidate", candidate, "--run", run]
            rows = table(self.export("trace", *choice, *address))
            times = self.group["cmawm/2/hitting_times"][candidate, run]
            for row in rows:
                hit = (times > 0) & (times <= int(row["evaluations"]))
                self.assertEqual(list(float(row["best_so_far"]) <= TARGETS), list(hit))
                self.assertEqual(int(row["targets_hit"]), hit.sum())
            stored = self.group["cmawm/2/candidates"]
            self.assertEqual(float(rows[0]["sigma"]), 10 * stored["sigma0"][candidate])
        self.assertEqual(
            table(self.export("trace", *choice, "--validation", 15))[0]["sigma"], "2"
        )

    def test_trace_shows_local_searches_which_have_no_generations(self):
        self.tune(
            "local",
            "[[problem]]\nfunctions = [8]\ndimension = 2\nbudget = 12\nruns = 1\n"
            "[tuning]\nevaluations = 1\nvalidations = 1\n"
            "[space]\nfirst = [{ local_search = 'first' }]",
        )
        rows = table(self.export("trace", file="local.h5"))
        with h5py.File(self.folder / "local.h5") as file:
            times = file["results/f8/cmawm/0/hitting_times"][0, 0]
        self.assertEqual((rows[0]["evaluations"], rows[0]["generation"]), ("1", ""))
        self.assertEqual(int(rows[-1]["targets_hit"]), (times > 0).sum())
        for row in rows:
            self.assertNotIn(None, [*row, *row.values()])
            hit = (times > 0) & (times <= int(row["evaluations"]))
            self.assertEqual(list(float(row["best_so_far"]) <= TARGETS), list(hit))

    def test_trace_replays_a_row_with_few_runs(self):
        self.tune("race", STUDY.replace("cmawm-default", "race"))
        choice = ["--problem", HOSTILE, "--tuner", "race", "--repetition", 0]
        rows = table(self.export("csv", *choice, file="race.h5"))
        row = min(rows, key=lambda row: int(row["candidate_runs"]))
        runs = int(row["candidate_runs"])
        self.assertLess(runs, 8)
        choice += ["--candidate", row["candidate"], "--run", runs - 1]
        self.assertIn("mean_1", self.export("trace", *choice, file="race.h5"))

    def test_trace_refuses_a_run_that_went_otherwise(self):
        for traces in "runs", "candidates":
            self.tune(traces, STUDY + f"traces = '{traces}'")
            choice = ["--problem", HOSTILE, "--tuner", "random", "--repetition", 0]
            self.assertIn("mean_1", self.export("trace", *choice, file=f"{traces}.h5"))
            with h5py.File(self.folder / f"{traces}.h5", "r+") as file:
                file["results/<%2Fscript><b>/random/0/candidates/stream"][...] = 999
            words = ["--format", "trace", "--output", "trace.csv", *choice]
            ending = self.call("export", f"{traces}.h5", *words)
            self.assertEqual(ending.returncode, 1)
            self.assertIn("differs", ending.stderr)
            self.assertEqual(list(self.folder.glob("*trace.csv*")), [])

    def test_runs_a_users_objective_only_when_asked(self):
        mark = self.tune_own_objective()
        words = ["export", "own.h5", "--output", "own-runs", "--format"]
        for format in "trace", "ioh":
            self.assert_refused([*words, format], "--run-objective")
        for format in "csv", "toml":
            self.export(format, file="own.h5")
        self.assertFalse(mark.exists())
        self.assertEqual(self.call(*words, "ioh", "--run-objective").stderr, "")
        entry, _ = next(ioh_runs(self.folder / "own-runs/1_own/tuned"))
        x, y = entry["best"]["x"]
        self.assertTrue(entry["instance"] == 3 and 10 <= x <= 11 and 20 <= y <= 22)

    def test_replaces_only_when_forced_and_never_results(self):
        (self.folder / "mine.csv").write_text("mine")
        words = ["export", "study.h5", "--format", "csv", "--output"]
        self.assert_refused([*words, "mine.csv"], "mine.csv", "--force")
        self.assertEqual((self.folder / "mine.csv").read_text(), "mine")
        self.succeed(*words, "mine.csv", "--force")
        self.assertEqual((self.folder / "mine.csv").read_text(), self.export("csv"))
        self.assert_refused([*words, "study.h5", "--force"], "never replaced")
        self.assert_refused([*words, "missing/a.csv"], "missing/a.csv")
        self.assert_refused([*words, ".", "--force"], "no plain file")

    def test_refuses_bad_options(self):
        trace = ["--format", "trace", "--problem", HOSTILE]
        for words, text in [
            (["--format", "xml"], "csv, toml, ioh, trace"),
            (["--format", "toml"], "--problem is missing"),
            (["--format", "csv", "--run", 1], "needs --format trace"),
            (["--format", "ioh"], "a folder"),
            ([*trace, "--candidate", 70], "0 to 69"),
            ([*trace, "--validation", 16], "0 to 15"),
            ([*trace, "--run", 8], "0 to 7"),
            ([*trace, "--candidate", 0, "--validation", 0], "not both"),
        ]:
            self.assert_refused(["export", "study.h5", "--output", "-", *words], text)


if __name__ == "__main__":
    unittest.main()
