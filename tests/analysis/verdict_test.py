"""What the summary says of tuned settings, where a test must read or change the file."""

import json
import unittest

import h5py
import numpy as np
from program import ProgramTest, make_auto_lose

PROBLEM = "[[problem]]\nfunctions = 10\nbudget_per_dimension = 150\nruns = 4\n"


class Verdict(ProgramTest):
    def winner(self, name):
        return json.loads(self.succeed("show", name, "--json"))["winners"][0]

    def test_without_a_true_gain_tuning_seldom_helps(self):
        def summary(keys, repetitions):
            # A problem's name decides its streams, so each is a trial of its own.
            (self.folder / "null.toml").write_text(
                "".join(
                    f"[[problem]]\nname = 'p{i}'\nfunctions = [1]\ninstances = [1]\n"
                    f"dimension = 2\nbudget = 30\nruns = 4\n{keys}\n"
                    for i in range(500)
                )
                + "[tuning]\ntraces = 'candidates'\nevaluations = 1\nvalidations = 5\n"
                f"repetitions = {repetitions}\n[space]\nfirst = [{{}}]"
            )
            (self.folder / "null.h5").unlink(missing_ok=True)
            self.succeed("tune", "null.toml", "--output", "null.h5")
            make_auto_lose(self.folder / "null.h5")
            text = self.succeed("show", "null.h5")
            self.assertEqual(text.count("validated AUC"), 1000 if keys else 500)
            return text

        self.assertIn(summary("", 1).count("Tuning helped"), range(1, 21))
        contest = summary("", 8)
        self.assertLessEqual(contest.count("Tuning helped"), 20)
        self.assertGreaterEqual(
            contest.count("On average, tuning did not help with cmawm"), 475
        )
        held_out = summary("test_instances = [2]", 2)
        self.assertLessEqual(held_out.count("Tuning helped"), 20)

    def test_tells_of_a_loss_in_another_dimension(self):
        # These rates suit two dimensions, and wreck the covariance matrix in twenty.
        self.tune(
            "wide",
            PROBLEM + "dimension = 2\ntest_dimensions = [3, 20]\n"
            "[tuning]\nevaluations = 2\nvalidations = 4\n"
            "[space]\nbase = 'default'\nlambda = [6, 7]\nactive = true\n"
            "mirrored = true\nc1 = 0.25\ncmu = 0.35",
        )
        make_auto_lose(self.folder / "wide.h5")
        summary = self.succeed("show", "wide.h5")
        self.assertRegex(
            summary, r"\n    2  [ 0-9.]+\+0.*\n.*\n    20, held out [ 0-9.]+-0"
        )
        self.assertIn("cases in dimension 20", " ".join(summary.split()))
        winner = self.winner("wide.h5")
        self.assertEqual(winner["by_dimension"][-1]["dimension"], 20)
        self.assertLess(winner["by_dimension"][-1]["gain_over_default_high"], 0)
        self.assertEqual(winner["use"], "tuned")
        with h5py.File(self.folder / "wide.h5") as file:
            self.assertIn("results/f10/cmawm/0/validation/test_d20_default_auc", file)
        messages = {}
        for dimension in 2, 16:
            (self.folder / "p.toml").write_text(f"{PROBLEM}dimension = {dimension}")
            ending = self.call("minimize", "p.toml", "--settings", "wide.h5")
            messages[dimension] = ending.stderr
        self.assertNotIn("wide.h5", messages[2])
        self.assertIn("used in their place", messages[16])

    def test_the_gain_in_evaluations_is_that_of_the_hitting_times(self):
        self.tune(
            "pace",
            "[[problem]]\nfunctions = 1\ndimension = 3\nbudget = 900\nruns = 250\n"
            "[tuning]\nevaluations = 2\nvalidations = 2\n"
            "[space]\nfirst = [{}, { lambda = 4, elitist = true, mirrored = true }]",
        )
        make_auto_lose(self.folder / "pace.h5")
        with h5py.File(self.folder / "pace.h5") as file:
            times = file["results/f1/cmawm/0/hitting_times"][:].astype(int)
        # The two candidates are other runs of the settings that were validated.
        default, tuned = (np.sort(one[one > 0]) for one in times)
        both = min(len(default), len(tuned))
        ratio = tuned[:both].mean() / default[:both].mean()
        winner = self.winner("pace.h5")
        self.assertLess(ratio, 0.8)
        self.assertEqual(winner["rival"], "default")
        self.assertAlmostEqual(winner["evaluation_ratio"], ratio, delta=0.02)
        self.assertAlmostEqual(
            winner["shared_targets"], both / times[0].size, delta=0.01
        )
        said = f"the same targets in {winner['evaluation_ratio']:.2f} times"
        self.assertIn(said, self.succeed("show", "pace.h5"))
        self.assertIn(said, self.succeed("report", "pace.h5", "--output", "-"))


if __name__ == "__main__":
    unittest.main()
