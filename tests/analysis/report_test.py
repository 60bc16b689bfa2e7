import json
import re
import unittest
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

import h5py
from program import FORMULA, HOSTILE, STUDY, ProgramTest, best_of

COMMON = {"progress", "mean-progress", "validated", "optimism", "time", "ecdf"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses, self.figures = set(), [], [], {}
        self.feed(html)
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        self.addresses += [attributes[k] for k in ("href", "src") if k in attributes]
        if "download" in attributes:
            svg = unquote(attributes["href"].split(",", 1)[1])
            self.figures[attributes["download"].removesuffix(".svg")] = svg

    def handle_data(self, data):
        self.texts.append(data)

    def labels(self, figure):
        root = ElementTree.fromstring(self.figures[figure])
        return [text.text for text in root.findall(".//{*}text")]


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
        more = {"held-out", "p-values", "ablation", "losses", "importance"}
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
        self.assertNotIn("race", page.labels("progress"))
        self.assertIn("The tuner race is left out", page.text)
        self.assertIn("race", page.labels("mean-progress"))
        alone = self.report("race.h5", "--tuner", "race")
        self.assertEqual(COMMON - set(alone.figures), {"progress"})

    def test_suits_an_unfinished_file(self):
        (self.folder / "long.toml").write_text(STUDY.replace("= 70", "= 900000"))
        self.call("tune", "long.toml", "--output", "long.h5", "--time-limit", "0.3s")
        page = self.report("long.h5")
        self.assertIn("Unfinished:", page.text)
        self.assertIn("not validated yet", page.text)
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
        self.assertIn("evaluations (2 tuning runs)", page.labels("ecdf"))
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
