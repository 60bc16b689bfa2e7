"""Reports as Chromium lays them out and prints them, and as librsvg draws their figures."""

import subprocess
import unittest
from pathlib import Path

from browser import Browser
from program import DIMENSIONS, LONG_NAMES, STUDY, ProgramTest, many_problems

FAULTS = (Path(__file__).parent / "layout_faults.js").read_text()
OPEN_ALL = "document.querySelectorAll('details').forEach(one => one.open = true)"
# Width, medium, and the least size of a letter in pixels. A4 less its margins is 726 wide.
VIEWS = [
    (390, "screen", 10),
    (768, "screen", 10),
    (1280, "screen", 10),
    (726, "print", 9),
]

EVERY_TUNER = "".join(
    f"[[problem]]\nname = '{name}'\nfunctions = [1]\ntest_instances = [7]\n"
    "dimension = 2\nbudget = 40\nruns = 2\n"
    for name in LONG_NAMES
) + (
    "[tuning]\nevaluations = 30\nrepetitions = 2\nvalidations = 3\n"
    "tuners = ['cmawm', 'cmawm-default', 'random', 'race', 'smac', 'tpe']\n"
)


def text_in(pdf):
    command = ["pdftotext", "-layout", "-", "-"]
    return " ".join(subprocess.check_output(command, input=pdf).decode().split())


class Layout(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        cls.tune("study", STUDY)

    def show(self, *words):
        self.browser.show(self.succeed("report", *words, "--output", "-"))

    def assert_readable(self, unfolded=True):
        if unfolded:
            self.browser.evaluate(OPEN_ALL)
        for width, media, least in VIEWS if unfolded else VIEWS[:1]:
            self.browser.resize(width, media)
            found = self.browser.evaluate(f"({FAULTS})({least})")
            self.assertEqual(found["faults"], [], (width, media))
            self.assertGreater(found["labels"], 15)

    def test_of_every_tuner_on_problems_with_long_names(self):
        self.tune("tuners", EVERY_TUNER)
        self.show("tuners.h5")
        self.assert_readable()
        columns = self.browser.evaluate(
            "[...document.querySelector('#figure-p-values .panels > svg')"
            ".querySelectorAll('text')].map(text => text.textContent)"
        )
        for tuner in "cmawm", "default", "random", "race", "smac", "tpe":
            self.assertEqual(columns.count(tuner), 2, tuner)

    def test_of_problems_in_several_dimensions(self):
        self.tune("wide", DIMENSIONS)
        self.show("wide.h5")
        self.assert_readable()

    def test_of_a_runner(self):
        self.tune_runner()
        self.show("runner.h5", "--run-objective")
        self.assert_readable()

    def test_of_a_record_of_minimize(self):
        (self.folder / "f.toml").write_text(
            "[[problem]]\nfunctions = [15]\ndimension = 3\nbudget = 5000"
        )
        self.succeed("minimize", "f.toml", "--output", "f.h5")
        self.show("f.h5")
        self.assert_readable()

    def test_of_a_benchmark(self):
        words = (
            "--function 1,20 --dimension 2,3 --instances 1-3 --budget-per-dimension 300"
        )
        settings = "--settings auto --settings default --output b.h5"
        self.succeed("benchmark", *words.split(), *settings.split())
        self.show("b.h5")
        self.assert_readable()

    def test_of_many_problems_begins_with_the_overview_alone(self):
        self.tune("many", many_problems(40))
        self.show("many.h5")
        self.assert_readable(unfolded=False)
        shown = self.browser.evaluate(
            "[...document.querySelectorAll('figure')]"
            ".filter(one => one.offsetWidth).map(one => one.id)"
        )
        self.assertEqual(shown, ["figure-overview"])

    def test_the_check_notices_what_is_unreadable(self):
        self.show("study.h5", "--tuner", "random")
        self.browser.resize(390)
        self.browser.evaluate(
            "document.querySelector('.panels > svg').style.width = '150px';"
            "document.querySelector('td').style.minWidth = '500px'"
        )
        faults = " ".join(self.browser.evaluate(f"({FAULTS})(10)")["faults"])
        self.assertIn("too small", faults)
        self.assertIn("beyond the page", faults)

    def test_print_has_whole_tables_and_what_is_folded_away(self):
        self.show("study.h5")
        self.browser.resize(1280)
        rows = self.browser.evaluate(
            "[...document.querySelector('table').rows].map(row => row.innerText)"
        )
        on_screen = self.browser.evaluate("document.body.innerText")
        printed = text_in(self.browser.print_on_a4())
        self.assertEqual(len(rows), 1 + 2 * (1 + 3))
        for row in rows:
            self.assertIn(" ".join(row.split()), printed)
        self.assertEqual(on_screen.count("Which values the tuner tried"), 1)
        self.assertEqual(printed.count("Which values the tuner tried"), 2 * 3)
        self.assertNotIn("validations = 4", on_screen)
        self.assertIn("validations = 4", printed)

    def test_saved_figures_explain_themselves_after_conversion(self):
        self.succeed("report", "study.h5", "--output", "-", "--figures", "figures")
        texts = {
            path.stem: text_in(
                subprocess.check_output(["rsvg-convert", "-f", "pdf", path])
            )
            for path in (self.folder / "figures").iterdir()
        }
        for name, text in texts.items():
            self.assertRegex(text, r"</script><b>|=1\+1", name)
        self.assertNotIn("validated", texts["held-out"])
        self.assertEqual(texts["held-out"].count("AUC on held-out cases"), 2)
        for name in "p-values", "held-out-p-values":
            self.assertIn("Mann–Whitney", texts[name])
            self.assertIn("than this one?", texts[name])
        movement = texts["movement_1_script_b_random"]
        self.assertRegex(movement, r"Where random, repetition \d, looked on </script>")
        self.assertIn("inner runs spent", movement)


if __name__ == "__main__":
    unittest.main()
