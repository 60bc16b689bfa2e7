"""A benchmark's report, as Chromium lays it out."""

import unittest
from pathlib import Path
from xml.etree import ElementTree

from benchmarks import BOTH, SMALL, BenchmarkTest, result_of
from browser import Browser
from program import HOSTILE, LONG_NAMES

ANALYSIS_TESTS = Path(__file__).parent.parent / "analysis"
FAULTS = (ANALYSIS_TESTS / "layout_faults.js").read_text()
# Width, medium, and the least size of a letter in pixels.
VIEWS = [(390, "screen", 10), (1280, "screen", 10), (726, "print", 9)]


class Page(BenchmarkTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, *words):
        self.browser.show(self.succeed("report", *words, "--output", "-"))
        self.browser.evaluate(
            "document.querySelectorAll('details').forEach(d => d.open = true)"
        )
        for width, media, least in VIEWS:
            self.browser.resize(width, media)
            found = self.browser.evaluate(f"({FAULTS})({least})")
            self.assertEqual(found["faults"], [], (width, media))
            self.assertGreater(found["labels"], 5)

    def texts(self, selector):
        return self.browser.evaluate(
            f"[...document.querySelectorAll('{selector}')].map(one => one.textContent)"
        )

    def test_of_bbob_with_another_optimiser(self):
        document = self.benchmark("b.h5", *SMALL, "--dimension", "2,3,5", *BOTH)
        self.succeed("export", "b.h5", "--format", "coco", "--output", "logs")
        self.show("b.h5", "--compare", "other=logs/default", "--figures", "figures")
        legend = ["auto", "default", "other", "best 2009", "the benchmark's budget"]
        self.assertEqual(
            [t.strip() for t in self.texts("#figure-ecdf .legend li")], legend
        )
        self.assertIn(
            f"{result_of(document, 'auto', '5-D')['auc']:.4f}", self.texts("td b")
        )
        # On paper, the tables of ERTs keep their columns.
        self.assertEqual(
            self.browser.evaluate(
                "getComputedStyle(document.querySelector('.folded tbody tr')).display"
            ),
            "table-row",
        )
        files = sorted((self.folder / "figures").iterdir())
        ecdfs = ["ecdf-1", "ecdf-2", "ecdf-3", "ecdf"]
        scalings = ["scaling-1-easy", "scaling-1-last", "scaling-1"]
        self.assertEqual([file.stem for file in files], ecdfs + scalings)
        for file in files:
            self.assertIn(
                "best 2009", "".join(ElementTree.parse(file).getroot().itertext())
            )

    def test_of_many_settings_with_awkward_names(self):
        names = [
            HOSTILE,
            *(name.replace("=", "") for name in LONG_NAMES),
            *"abcdefghijk",
        ]
        words = [word for name in names for word in ("--settings", f"{name}=default")]
        self.benchmark(
            "n.h5", "--function", "3,4", "--dimension", "2,7", "--budget", 1, *words
        )
        self.show("n.h5")
        self.assertIn(HOSTILE, self.texts("td"))
        self.assertEqual(self.texts("script"), [])

    def test_of_a_users_objective(self):
        self.write_own_objective()
        self.benchmark("own.h5", "own.toml", *BOTH)
        self.show("own.h5")
        self.assertNotIn("2009", "".join(self.texts("main")))
        self.assertIn("hill/1, held out", self.texts("#figure-ecdf text"))


if __name__ == "__main__":
    unittest.main()
