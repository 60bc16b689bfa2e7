"""CPU time per evaluation of `auto`, beside pycma and its lq-CMA-ES, on a cheap objective.

    auto_speed.py CMATUNE

Needs numpy, cma and a C compiler. Starting the program is left out of a run's time.
"""

import ctypes
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
warnings.simplefilter("ignore")

CMATUNE = str(Path(sys.argv[1]).resolve())
# A narrow valley with steps, on which a local search soon hands over to the surrogate.
OBJECTIVE = """
#include <math.h>
#include <stddef.h>
int cmatune_evaluate(int instance, size_t d, size_t count, const double* x, double* values) {
  for (size_t i = 0; i < count; ++i, x += d) {
    double run = 0, sum = 0;
    for (size_t j = 0; j < d; ++j) {
      run += x[j] - 1;
      sum += run * run * (j + 1);
    }
    values[i] = 1 + (float)(sum * (1 + 0.02 * sin(1e6 * run)));
  }
  return 0;
}
"""


def timed_command(folder, *arguments):
    def children():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = children()
    command = [CMATUNE, *map(str, arguments), "--threads", "1", "--json"]
    done = subprocess.run(
        command, cwd=folder, check=True, capture_output=True, text=True
    )
    return json.loads(done.stdout), children() - before


def write_problem(folder, d, budget):
    (folder / "p.toml").write_text(
        f"[[problem]]\nlibrary = './f.so'\ndimension = {d}\nlower = -5\nupper = 5\n"
        f"budget = {budget}\noptimum = 0\ninstances = [1]\nruns = 64\n"
    )


def one_run(folder, d, budget):
    write_problem(folder, d, 1)
    _, start = timed_command(folder, "minimize", "p.toml")
    write_problem(folder, d, budget)
    result, seconds = timed_command(folder, "minimize", "p.toml")
    return (seconds - start) / result["evaluations"]


def scoring(folder, d, budget):
    write_problem(folder, d, budget)
    output = f"{d}.h5"
    _, seconds = timed_command(
        folder, "benchmark", "p.toml", "--settings", "auto", "--output", output
    )
    return seconds / (64 * budget)


def pycma(folder, d, budget, surrogate=False):
    import cma

    evaluate = ctypes.CDLL(str(folder / "f.so")).cmatune_evaluate
    value = ctypes.c_double()
    count = 0

    def objective(x):
        nonlocal count
        count += 1
        sizes = ctypes.c_size_t(d), ctypes.c_size_t(1)
        evaluate(1, *sizes, ctypes.c_void_p(x.ctypes.data), ctypes.byref(value))
        return value.value

    options = {
        "bounds": [-5, 5],
        "verbose": -9,
        "verb_log": 0,
        "seed": 1,
        "maxfevals": budget,
    }
    before = time.process_time()
    (cma.fmin_lq_surr2 if surrogate else cma.fmin2)(
        objective, [0] * d, 2, options, restarts=9
    )
    return (time.process_time() - before) / count


def row(what, d, ours, theirs):
    print(
        f"{what:32} {d:3}-D {ours * 1e6:8.2f} us {theirs * 1e6:8.0f} us {theirs / ours:7.1f} times"
    )


with tempfile.TemporaryDirectory() as scratch:
    here = Path(scratch)
    (here / "f.c").write_text(OBJECTIVE)
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", "f.c", "-o", "f.so", "-lm"],
        cwd=here,
        check=True,
    )
    for d in (5, 10, 14, 20):
        lq = pycma(here, d, min(100 * d, 1000), surrogate=True)
        if d <= 10:
            row("scoring, against lq-CMA-ES", d, scoring(here, d, 100 * d), lq)
        row("one run, against lq-CMA-ES", d, one_run(here, d, 100 * d), lq)
    for d in (5, 14, 40, 100, 500):
        plain = pycma(here, d, 5000)
        if d > 20:
            row("one run, against pycma", d, one_run(here, d, 100 * d), plain)
        if d < 100:
            row("100,000·d, against pycma", d, one_run(here, d, 100_000 * d), plain)
