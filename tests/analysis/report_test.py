import csv
import json
import math
import re
import unittest
from collections import Counter
from xml.etree import ElementTree

import h5py
from parsed_page import Page
from program import (
    DIMENSIONS,
    FORMULA,
    HOSTILE,
    LONG_NAMES,
    STUDY,
    ProgramTest,
    best_of,
    many_problems,
)

COMMON = {"progress", "mean-progress", "validated", "optimism", "time", "ecdf"}


class Report(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.results = cls.tune("study", STUDY)
        cls.succeed("report", "study.h5", "--output", "a.html", "--figures", "figures")
        cls.html = (cls.folder / "a.html").read_text()
        cls.page = Page(cls.html)

    def report(self, *words):
        page = Page(self.succeed("report", *words, "--output", "-"))
        for svg in page.figures.values():
            ElementTree.fromstring(svg)
            self.assertIsNone(re.search(r"nan\b|inf\b", svg))
        return page

    def test_has_every_figure_also_as_a_file(self):
        more = {"held-out", "p-values", "held-out-p-values"}
        more |= {"ablation", "losses", "importance"}
        self.assertLess(COMMON | more, set(self.page.figures))
        files = {f.stem: f.read_text() for f in (self.folder / "figures").iterdir()}
        self.assertEqual(files, self.page.figures)
        self.assertEqual(len(files), len(COMMON | more) + 2 * 3)

    def test_needs_nothing_else_and_keeps_names_as_text(self):
        self.assertNotIn("script", self.page.tags)
        self.assertNotIn(HOSTILE, self.html)
        for address in self.page.addresses:
            self.assertTrue(address.startswith(("#", "data:")), address)
        for name in HOSTILE, FORMULA:
            self.assertIn(name, self.page.texts)
            self.assertIn(name, self.page.labels("progress"))

    def test_begins_with_the_best_validated_settings(self):
        answer = self.page.text.split("The AUC, from 0 to 1")[0]
        winners = json.loads(self.succeed("show", "study.h5", "--json"))["winners"]
        for problem, winner in zip([HOSTILE, FORMULA], winners, strict=True):
            best = best_of(self.results, problem)
            self.assertIn(f"{winner['mean_auc']:.4f}", answer)
            self.assertIn(winner["verdict"], answer)
            self.assertIn(f"{best['tuner']}, repetition {best['repetition']}", answer)

    def test_p_values_say_that_the_row_is_better(self):
        (self.folder / "p.h5").write_bytes((self.folder / "study.h5").read_bytes())
        with h5py.File(self.folder / "p.h5", "r+") as file:
            file["summary/validated_auc"][...] = [0.9 - i / 100 for i in range(18)]
        labels = self.report("p.h5", "--problem", FORMULA).labels("p-values")
        self.assertEqual(
            labels[-6:], ["0.050", "0.050", "1.000", "0.050", "1.000", "1.000"]
        )

    def test_is_the_same_on_any_number_of_threads(self):
        html = self.succeed("report", "study.h5", "--output", "-", "--threads", 3)
        self.assertEqual(html, self.html)

    def test_suits_the_smallest_experiment(self):
        problem = "[[problem]]\nfunctions = [1]\ndimension = 2\nbudget = 1\nruns = 1\n"
        self.tune("tiny", problem + "[tuning]\nevaluations = 1\nvalidations = 1")
        page = self.report("tiny.h5")
        self.assertLess(COMMON, set(page.figures))
        self.assertIn("Too few validations", page.text)

    def test_suits_a_tuner_that_gives_candidates_few_runs(self):
        self.tune("race", STUDY.replace("cmawm-default", "race"))
        page = self.report("race.h5")
        for figure in "validated", "progress", "mean-progress":
            self.assertIn("race", page.labels(figure))
        self.assertIn("The tuner race gives each candidate only a few runs", page.text)
        self.assertLess(COMMON, set(self.report("race.h5", "--tuner", "race").figures))

    def test_says_which_tuner_won_and_how_surely(self):
        self.tune("won", STUDY.replace("repetitions = 3", "repetitions = 5"))
        # The three tuners in turn, on the first problem.
        scores = [0.5, 0.52, 0.54, 0.56, 0.58, 0.3, 0.31, 0.32, 0.33, 0.34]
        scores += [0.51, 0.53, 0.55, 0.57, 0.59]
        with h5py.File(self.folder / "won.h5", "r+") as file:
            file["summary/validated_auc"][:15] = scores
            file["summary/test_validated_auc"][:15] = [1 - one for one in scores]
        text = self.report("won.h5", "--problem", HOSTILE).text
        self.assertIn(
            "On fresh runs, random did best. It is clearly ahead of cmawm-default "
            "(p-value 0.004). Its lead over cmawm (p-value 0.345) may be chance.",
            text,
        )
        self.assertIn("On held-out cases, cmawm-default did best. It is clearly", text)

    def test_says_what_was_selected(self):
        text = self.report("study.h5", "--repetition", 2, "--problem", HOSTILE).text
        self.assertIn("18 of 18 repetitions complete", text)
        self.assertIn(f"only 3 of them: the problem {HOSTILE}, repetition 2.", text)
        self.assertNotIn("This page shows only", self.page.text)

    def test_tells_long_names_apart(self):
        text = STUDY.replace(HOSTILE, LONG_NAMES[0]).replace(FORMULA, LONG_NAMES[1])
        self.tune("names", text.replace("repetitions = 3", "repetitions = 1"))
        page = self.report("names.h5")
        for figure in COMMON:
            for name in LONG_NAMES:
                self.assertIn(name, " ".join(page.labels(figure)))

    def test_begins_with_an_overview_of_many_problems(self):
        results = self.tune("many", many_problems(14))
        winners = json.loads(self.succeed("show", "many.h5", "--json"))["winners"]
        page = self.report("many.h5")
        self.assertEqual(next(iter(page.figures)), "overview")
        for verdict, count in Counter(one["verdict"] for one in winners).items():
            self.assertIn(f"{verdict} {count} of 14", page.text)
        winners.sort(key=lambda one: -one[f"gain_over_{one['rival']}"])
        names = [
            label for label in page.labels("overview") if re.fullmatch(r"p\d+", label)
        ]
        self.assertEqual(sorted(names), sorted(one["problem"] for one in winners))
        self.assertEqual(names[0], winners[0]["problem"])
        with h5py.File(self.folder / "many.h5") as file:
            means = [
                file["results/{problem}/{tuner}/0/validation/auc".format(**one)][
                    :
                ].mean()
                for one in results
            ]
        first = sum(a > b for a, b in zip(means[::2], means[1::2], strict=True))
        second = sum(a < b for a, b in zip(means[::2], means[1::2], strict=True))
        wins, games = max(first, second), first + second
        p = sum(math.comb(games, k) for k in range(wins, games + 1)) / 2**games
        self.assertIn(f" {wins} {games - wins} {p:.3f}", page.text)
        self.assertEqual(page.text.count("the ablation path is left out"), 1)
        self.assertIn("ablation", self.report("many.h5", "--problem", "p0").figures)

    def test_names_each_problems_own_measure(self):
        text = STUDY.replace("runs = 2", "runs = 2\nmeasure = 'final'")
        self.tune("mixed", text.replace("runs = 1", "runs = 1\nmeasure = 'log_auc'"))
        page = self.report("mixed.h5")
        labels = page.labels("validated")
        self.assertLess({"validated final score", "validated log AUC"}, set(labels))
        self.assertIsNone(re.search("(?<![Ll]og )AUC", page.text))
        alone = self.report("mixed.h5", "--problem", HOSTILE)
        self.assertIn("Validated final score", alone.labels("validated"))
        self.assertNotIn("AUC", alone.text.split("Provenance")[1])
        self.assertNotIn(
            "AUC", self.succeed("explain", "mixed.h5", "--problem", HOSTILE)
        )

    def test_gives_the_gain_in_each_dimension(self):
        self.tune("wide", DIMENSIONS)
        page = self.report("wide.h5", "--problem", "wide")
        shown = self.succeed("show", "wide.h5").split("narrow")[0]
        rows = re.findall(
            r"^ +(\d+(?:, held out)?) .* (\S+) \(95% interval (.*)\)",
            shown,
            re.MULTILINE,
        )
        self.assertEqual(
            [row[0] for row in rows], ["2", "3", "5, held out", "10, held out"]
        )
        for row in rows:
            self.assertIn(" ".join(row), page.text)
        self.assertIn("Held out: dimensions 5,10, budget 40 per dimension", page.text)
        self.assertLess({"2", "10", "gain in AUC"}, set(page.labels("dimensions")))
        self.assertIn("Runs in several dimensions are pooled", page.text)
        self.assertNotIn("mean height", page.text)
        self.assertNotIn("dimensions", self.page.figures)
        table = self.succeed("export", "wide.h5", "--format", "csv", "--output", "-")
        rows = list(csv.DictReader(table.splitlines()))
        self.assertEqual(
            {(row["problem"], row["problem_measure"]) for row in rows},
            {("wide", "auc"), ("narrow", "final")},
        )
        (self.folder / "wide.csv").write_text(table)
        self.succeed(
            "score", "--function", 1, "--dimension", 2, "--budget", 9, "wide.csv"
        )
        self.succeed(
            "minimize", "wide.toml", "--problem", "narrow", "--output", "one.h5"
        )
        self.assertIn(
            "Distance from the optimum", self.report("one.h5").labels("convergence")
        )

    def test_suits_an_unfinished_file(self):
        (self.folder / "long.toml").write_text(STUDY.replace("= 70", "= 900000"))
        self.call("tune", "long.toml", "--output", "long.h5", "--time-limit", "0.3s")
        page = self.report("long.h5")
        self.assertIn("Unfinished:", page.text)
        self.assertIn("not validated yet", page.text)
        self.assertNotIn("est validated", page.text)
        self.assertIn("Tuned settings so far", page.text)
        self.assertIn("progress", page.figures)
        self.assertNotIn("validated", page.figures)

    def test_does_not_start_long_work_unasked(self):
        (self.folder / "slow.h5").write_bytes((self.folder / "study.h5").read_bytes())
        with h5py.File(self.folder / "slow.h5", "r+") as file:
            file["provenance/repetitions/scoring_seconds"][...] = 3600
        page = self.report("slow.h5")
        self.assertNotIn("ablation", page.figures)
        self.assertIn("it would take long", page.text)
        self.assertIn("ablation", self.report("slow.h5", "--run-objective").figures)

    def test_runs_a_users_objective_only_when_asked(self):
        mark = self.tune_own_objective()
        (self.folder / "elsewhere").mkdir()
        page = self.report("own.h5")
        self.assertFalse(mark.exists())
        self.assertIn("does not run your objective unasked", page.text)
        self.assertRegex(" ".join(page.labels("ecdf")), r"\(\d+ tuning runs\)")
        (self.folder / "own.h5").rename(self.folder / "elsewhere/own.h5")
        self.assertLess(COMMON, set(self.report("elsewhere/own.h5").figures))
        page = self.report(
            "elsewhere/own.h5", "--run-objective", "--objective-folder", "."
        )
        self.assertTrue(mark.exists())
        self.assertIn("ablation", page.figures)

    def test_replaces_nothing_unasked(self):
        report = ["report", "study.h5", "--output"]
        self.assert_refused([*report, "a.html"], "a.html", "--force")
        self.assert_refused([*report, "b.html", "--figures", "figures"], "--force")
        self.assertFalse((self.folder / "b.html").exists())


if __name__ == "__main__":
    unittest.main()
