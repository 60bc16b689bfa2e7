import re
import unittest

from program import FORMULA, HOSTILE, STUDY, ProgramTest, best_of

# On the sphere with a short budget, a population of 100 costs much and the bounds nothing.
KNOWN_CAUSE = """
[[problem]]
functions = [1]
dimension = 2
budget = 300

[tuning]
tuners = ["random"]
evaluations = 120

[space]
base = "default"
lambda = [20, 100]
bound_correction = ["mirror", "toroidal"]
"""


class Explain(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.results = cls.tune("study", STUDY)

    def test_finds_a_known_cause_and_agrees_with_the_validation(self):
        (result,) = self.tune("known", KNOWN_CAUSE)
        text = self.succeed("explain", "known.h5")
        default, first, last = map(float, re.findall(r"  (0\.\d{4}) ±", text))
        self.assertAlmostEqual(default, result["default_auc"], delta=0.004)
        self.assertAlmostEqual(last, result["validated_auc"], delta=0.004)
        self.assertAlmostEqual(first, default, delta=0.01)
        self.assertRegex(text, r"lambda +20 .* -0\.[1-9]\d+ ± 0\.00\d+ \*\n")
        self.assertRegex(text, r"interactions\n +lambda +(9\d|100)\.\d%")

    def test_takes_the_best_repetition_of_each_problem_or_the_one_chosen(self):
        text = self.succeed("explain", "study.h5")
        for problem in HOSTILE, FORMULA:
            best = best_of(self.results, problem)
            origin = f"{best['tuner']}, repetition {best['repetition']}"
            self.assertIn(f"{problem}: settings tuned by {origin}\n", text)
        choice = ["--problem", FORMULA, "--tuner", "Random", "--repetition", 2]
        text = self.succeed("explain", "study.h5", *choice, "--scores", 3)
        self.assertTrue(text.startswith(f"{FORMULA}: settings tuned by random, rep"))
        self.assertIn("repetition 2\n", text)
        self.assertIn("(12 fresh runs each)", text)

    def test_candidates_with_few_runs_do_not_spoil_the_model(self):
        self.tune(
            "race",
            "[[problem]]\nfunctions = [20]\ndimension = 2\nbudget = 1000\n[tuning]\n"
            "tuners = ['random', 'race']\nevaluations = 300\nvalidations = 1\n",
        )
        words = ["explain", "race.h5", "--scores", 2]
        both, alone = (
            float(re.search(r"R² (\S+)\)", self.succeed(*words, *more))[1])
            for more in ([], ["--tuner", "random"])
        )
        self.assertGreater(both, max(alone - 0.25, 0.5))

    def test_is_the_same_on_any_number_of_threads(self):
        texts = [self.succeed("explain", "study.h5", "--threads", n) for n in (1, 3)]
        self.assertEqual(*texts)

    def test_refuses_what_the_file_does_not_hold(self):
        for option, value, allowed in [
            ("--problem", "f9", HOSTILE),
            ("--tuner", "smac", "cmawm, cmawm-default, random"),
            ("--repetition", "3", "0 to 2"),
            ("--scores", "1", "from 2"),
        ]:
            self.assert_refused(["explain", "study.h5", option, value], option, allowed)

    def test_runs_a_users_objective_only_when_asked(self):
        mark = self.tune_own_objective()
        self.assertIn("--run-objective", self.succeed("explain", "own.h5"))
        self.assertFalse(mark.exists())
        text = self.succeed("explain", "own.h5", "--run-objective", "--scores", 2)
        self.assertIn("(default settings)", text)
        self.assertTrue(mark.exists())


if __name__ == "__main__":
    unittest.main()
