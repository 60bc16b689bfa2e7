"""Logs in COCO's and IOHprofiler's formats, written and read."""

import json
import unittest

from benchmarks import SMALL, BenchmarkTest, result_of

NAME = "../it's, indicator 'x'"

# In each dialect, one run hits 1 at evaluation 4 and 1e-8 at 30. The other hits 1 at 6, and ends
# at 100.
COCO = {
    "a/x.info": "suite = 'bbob', funcId = 1, DIM = 2, algId = 'them, too', settings = ''\n"
    "% \ndata/x.dat, 1:30|1e-9, 2:100|5.0e-01",
    "a/data/x.dat": "% f evaluations | g evaluations\n1 0 +5.0e+00 1 1\n4 0 +1.0e+00 1 1\n"
    "30 0 +1.0e-09 1 1\n% f evaluations\n1 0 5 1 1\n6 0 0.5 1 1\n100 0 0.5 1 1\n",
}
OLD_COCO_ON_WINDOWS = {
    "x.info": "\ufeff\r\nfuncId = 1, DIM = 2, algId = 'them, too'\r\n% note\r\n"
    "data\\x.dat, 1:30|1e-9, data\\y.dat, 2:100|5.0e-01, 3\r\n\r\n",
    "._x.info": "\0\5",
    "data/x.dat": "% header\r\n1 5 5\r\n4 1 1\r\n\r\n30 1e-9 1e-9\r\n",
    "data/y.dat": "% header\r\n1 5 5\r\n6 0.5 0.5\r\n% header\r\n",
}
IOH_INDEX = """{"suite": "unknown_suite", "function_id": 1, "function_name": "Sphere",
"maximization": false, "algorithm": {"name": "them, too", "info": "\\" inf"},
"scenarios": [{"dimension": 2, "path": "x.dat", "runs": [
{"instance": 1, "evals": 30, "best": {"y": -inf}}, {"instance": 2, "evals": 100, "y": nan}]}]}"""
IOH = {
    "IOHprofiler_f1_Sphere.json": IOH_INDEX,
    "x.dat": "evaluations sigma raw_y\n1 0 nan\n4 0 1\n5 0 80\n30 0 0.0000000010\n"
    "evaluations sigma raw_y\n1 0 5\n6 0 0.5\n",
}
OLD_IOH = {
    "IOHprofiler_f1_Sphere.info": 'suite = "unknown_suite", funcId = 1, funcName = "Sphere", '
    'DIM = 2, maximization = "F", algId = "them, too"\n%\nx.dat, 1:30|1e-9, 2:6|0.5',
    "x.dat": '"function evaluation" "current f(x)" "best-so-far f(x)"\n1 5 5\n4 1 1\n'
    '30 1e-9 1e-9\n"function evaluation"\n1 5 5\n6 0.5 0.5\n100 9 0.5\n',
}


class Logs(BenchmarkTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        names = ["--settings", "auto", "--settings", f"{NAME}=default"]
        # In 20 dimensions, some first values lie above all targets.
        cls.ours = cls.benchmark("b.h5", *SMALL, "--dimension", "2,20", *names)

    def compare(self, folder):
        return json.loads(self.succeed("show", "b.h5", "--json", "--compare", folder))

    def write(self, files):
        folder = self.folder / f"logs{len(list(self.folder.iterdir()))}"
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        return folder

    def test_exports_come_back_with_the_same_figures(self):
        for form in "coco", "ioh":
            for replay in [], ["--run-objective"]:
                folder = self.folder / f"{form}{len(replay)}"
                export = ["export", "b.h5", "--format", form, "--output", folder]
                ending = self.call(*export, *replay)
                self.assertEqual((ending.returncode, ending.stderr), (0, ""))
                parts = sorted(part.name for part in folder.iterdir())
                self.assertEqual(parts, ["auto", "it_s_indicator_x"])
                for name, part in zip(["auto", NAME], parts):
                    theirs = self.compare(f"copy={folder / part}")
                    for problem in "2-D", "20-D":
                        copy = result_of(theirs, "copy", problem)
                        original = result_of(self.ours, name, problem)
                        for one in *copy["functions"], *original["functions"]:
                            one.pop("table", None)
                        self.assertEqual(copy["functions"], original["functions"])

    def test_a_replay_has_every_improvement_and_the_best_point(self):
        export = ["export", "b.h5", "--format", "ioh", "--problem", "2-D", "--output"]
        self.succeed(*export, "quick")
        self.succeed(*export, "exact", "--run-objective")
        index = "auto/IOHprofiler_f1_Sphere.json"
        quick, exact = (
            json.loads((self.folder / name / index).read_text())["scenarios"][0]["runs"]
            for name in ("quick", "exact")
        )
        for a, b in zip(quick, exact, strict=True):
            self.assertEqual((a["evals"], a["best"]["y"]), (b["evals"], b["best"]["y"]))
            self.assertEqual((len(a["best"]["x"]), len(b["best"]["x"])), (0, 2))

    def test_dialects(self):
        for files in COCO, OLD_COCO_ON_WINDOWS, IOH, OLD_IOH:
            folder = self.write(files)
            result = result_of(self.compare(folder), "them, too", "2-D")
            (sphere,) = result["functions"]
            self.assertEqual([sphere["ert"][i] for i in (10, 50)], [5, 130], files)
            # It lacks the other functions.
            self.assertNotIn("auc", result)
        self.assertIn(
            "lacks functions", self.succeed("show", "b.h5", "--compare", folder)
        )

    def test_linked_folders_count_once(self):
        logs, links = self.write(COCO), self.write({"notes.txt": ""})
        for name, target in ("one", logs), ("again", logs), ("loop", links):
            (links / name).symlink_to(target)
        self.assertEqual(self.compare(links), self.compare(logs))

    def test_like_names_stay_apart(self):
        names = [f"--settings={name}=default" for name in ("a+", "a-", "A")]
        self.benchmark("like.h5", *SMALL, "--dimension", 2, *names)
        self.succeed("export", "like.h5", "--format", "coco", "--output", "like")
        parts = sorted(part.name for part in (self.folder / "like").iterdir())
        self.assertEqual(parts, ["A_3", "a", "a_2"])
        results = self.compare("like")["results"]
        logs = {one["settings"] for one in results if one["origin"] == "log"}
        self.assertEqual(sorted(logs), parts)

    def test_bad_logs(self):
        index, data = "IOHprofiler_f1_Sphere.json", "a/data/x.dat"
        for files, text in [
            ({"notes.txt": ""}, "holds no logs"),
            ({"x.info": "Hello"}, "line 1: funcId is missing"),
            ({"x.info": "funcId = 1, DIM = 2\n%"}, "lacks the line"),
            ({"a/x.info": COCO["a/x.info"]}, "cannot read the log"),
            (COCO | {data: "%\n1 0 5\n"}, 'the run "2:100'),
            (COCO | {data: "%\n1 0 5\n7 0\n"}, "x.dat, line 3"),
            (COCO | {data: "%\n9 0 5\n7 0 1\n"}, "9 or more"),
            (COCO | {"a/x.info": COCO["a/x.info"].replace("bbob", "toy")}, "no run"),
            (IOH | {index: IOH_INDEX[:80]}, "not an index"),
            (IOH | {index: IOH_INDEX.replace("Sphere", "Mine")}, "no run"),
            (IOH | {index: IOH_INDEX.replace("false", "true")}, "no run"),
            (IOH | {"x.dat": "evaluations raw_y\n1 1\n"}, "lists 2 runs"),
        ]:
            self.assert_refused(["show", "b.h5", "--compare", self.write(files)], text)
        self.assert_refused(["show", "b.h5", "--compare", "b.h5"], "unpack")


if __name__ == "__main__":
    unittest.main()
