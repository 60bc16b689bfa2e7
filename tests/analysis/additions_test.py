"""What users add to a file with h5py is still there when a job has written it anew."""

import subprocess
import unittest

import h5py
import numpy as np
from program import ProgramTest

EXPERIMENT = """
[[problem]]
name = "p"
functions = [8]
dimension = 2
budget = {budget}
runs = 1

[tuning]
evaluations = {evaluations}
validations = 2
"""
REPETITION = "results/p/cmawm/0"


def names(file):
    found = set()
    file.visit(found.add)
    return found


class Additions(ProgramTest):
    def setUp(self):
        for path in self.folder.iterdir():
            path.unlink()

    def job(
        self, command, *options, budget=30, evaluations=18, output="r.h5", status=0
    ):
        text = EXPERIMENT.format(budget=budget, evaluations=evaluations)
        (self.folder / "e.toml").write_text(text)
        ending = self.call(command, "e.toml", "--output", output, *options)
        self.assertEqual(ending.returncode, status, ending.stderr)
        return ending.stderr

    def open(self, mode="r", name="r.h5"):
        return h5py.File(self.folder / name, mode)

    def stop_a_longer_job(self):
        self.job("tune", "--time-limit", "0.001s", evaluations=1000000, status=75)

    def test_every_kind_at_any_depth(self):
        self.job("tune")
        places = [
            "/",
            "provenance",
            "summary/best",
            REPETITION,
            f"{REPETITION}/validation",
        ]
        with self.open("r+") as file:
            for group in (file[place] for place in places):
                options = {
                    "fletcher32": True,
                    "compression": "lzf",
                    "track_order": True,
                }
                group.create_dataset("mine", data=[1.5, 2], **options)
                group["größe/deep/text"] = ["a", "bc"]
                group["soft"] = h5py.SoftLink("/summary/gain")
                group["far"] = h5py.ExternalLink("other.h5", "/x")
                group["type"] = np.dtype("i2")
                group.copy(file["summary/gain"], "gain_before")
                for i in range(12):
                    group.attrs[f"note {i}"] = "text" * i
                    group["mine"].attrs[f"note {i}"] = [i, i]
                group.attrs["nothing"] = h5py.Empty("f")
            file["summary/gain"].attrs["unit"] = "AUC"
            file["größe/deep/loop"] = file["größe"]
            file.attrs["version"] = "edited"
            gain = file["summary/gain"][0]

        for evaluations in 36, 54:
            self.job("tune", evaluations=evaluations)
        with self.open() as file:
            for group in (file[place] for place in places):
                self.assertEqual(list(group["mine"]), [1.5, 2])
                self.assertEqual(list(group["größe/deep/text"]), [b"a", b"bc"])
                self.assertEqual(group.get("soft", getlink=True).path, "/summary/gain")
                self.assertEqual(group.get("far", getlink=True).filename, "other.h5")
                self.assertEqual(group["type"].dtype, "i2")
                self.assertEqual(group["gain_before"][0], gain)
                self.assertEqual(group.attrs["note 11"], "text" * 11)
                self.assertEqual(list(group["mine"].attrs["note 11"]), [11, 11])
                self.assertEqual(group.attrs["nothing"], h5py.Empty("f"))
            self.assertEqual(file["summary/gain"].attrs["unit"], "AUC")
            self.assertEqual(file["größe/deep/loop"], file["größe"])
            self.assertNotEqual(file.attrs["version"], "edited")
            self.assertEqual(len(file[f"{REPETITION}/candidates/auc"]), 54)
            self.assertNotIn("detached", file)

    def test_references_and_dimension_scales_point_to_the_same_paths(self):
        self.job("tune")
        auc = f"/{REPETITION}/candidates/auc"
        with self.open("r+") as file:
            file["notes/label"] = [7]
            file["notes/label"].make_scale("label")
            file["summary/gain"].dims[0].attach_scale(file["notes/label"])
            file.create_dataset("notes/to", (2,), h5py.ref_dtype)[0] = file[auc].ref
            file.attrs["some"] = file[auc].regionref[2:5]
            some = list(file[auc][2:5])
        self.job("tune", evaluations=36)
        with self.open() as file:
            scale = file["summary/gain"].dims[0][0]
            self.assertEqual(scale.name, "/notes/label")
            self.assertEqual(
                file[scale.attrs["REFERENCE_LIST"][0][0]].name, "/summary/gain"
            )
            self.assertEqual(file[file["notes/to"][0]].name, auc)
            self.assertFalse(file["notes/to"][1])
            self.assertEqual(list(file[auc][file.attrs["some"]]), some)

    def test_a_record_of_minimize(self):
        self.job("minimize", "--settings", "default")
        with self.open("r+") as file:
            file["evaluations/mine"] = [1]
            file["best"].attrs["note"] = "good"
        (self.folder / "r.h5").chmod(0o600)
        self.job("minimize", budget=60)
        self.assertEqual((self.folder / "r.h5").stat().st_mode & 0o777, 0o600)
        with self.open() as file:
            self.assertEqual(len(file["evaluations/value"]), 60)
            self.assertEqual(list(file["evaluations/mine"]), [1])
            self.assertEqual(file["best"].attrs["note"], "good")

    def test_a_dropped_validation_stays_dropped_and_its_notes_are_detached(self):
        self.job("tune")
        validation = f"{REPETITION}/validation"
        with self.open("r+") as file:
            file[f"{validation}/notes/mine"] = [1]
            file[f"{validation}/auc"].attrs["note"] = "low"
        self.stop_a_longer_job()
        self.succeed("show", "r.h5")
        with self.open() as file:
            self.assertNotIn(validation, file)
            self.assertNotIn("confirmation", file)
            kept = file[f"detached/{validation}"]
            self.assertEqual(names(kept), {"auc", "notes", "notes/mine"})
            self.assertEqual(kept["auc"].attrs["note"], "low")

    def test_nothing_is_detached_unless_a_user_added_it_even_after_h5repack(self):
        for steps in "mv made.h5 r.h5", "h5repack made.h5 r.h5":
            with self.subTest(steps):
                self.setUp()
                self.job("tune", output="made.h5")
                subprocess.run(steps.split(), cwd=self.folder, check=True)
                self.stop_a_longer_job()
                with self.open() as file:
                    self.assertNotIn(f"{REPETITION}/validation", file)
                    self.assertNotIn("confirmation", file)
                    self.assertNotIn("detached", file)

    def test_a_name_that_the_new_file_needs(self):
        self.job("tune")
        with self.open("r+") as file:
            file["results/p/cmawm/1"] = [1]
        text = (self.folder / "e.toml").read_text()
        self.tune("r", text + "repetitions = 2\n")
        with self.open() as file:
            self.assertIn("candidates", file["results/p/cmawm/1"])
            self.assertEqual(list(file["detached/results/p/cmawm/1"]), [1])

    def test_what_cannot_be_copied_is_named_and_nothing_is_lost(self):
        self.job("tune")
        with self.open("r+") as file:
            file.create_dataset("notes/text", data=["a", "b"], compression="lzf")
        before = (self.folder / "r.h5").read_bytes()
        self.assertIn(
            "/notes cannot be copied", self.job("tune", evaluations=36, status=1)
        )
        self.assertEqual((self.folder / "r.h5").read_bytes(), before)
        with self.open("r+") as file:
            del file["notes"]
        self.assertIn("Resuming at 100%", self.job("tune", evaluations=36))


if __name__ == "__main__":
    unittest.main()
