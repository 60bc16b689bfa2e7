"""Evaluations that `minimize` and pycma need on problems with active bounds or integers.

    against_pycma.py CMATUNE [SEEDS]

Needs numpy and cma. pycma gets the same box, a first step of a fifth of its width, IPOP restarts,
and the better of two first means: the centre, or anywhere. A run that fails counts as infinite.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

BUDGET = 60_000
PRECISION = 1e-8


@dataclass
class Problem:
    function: Callable
    dimension: int
    lower: object
    upper: object
    optimum: float = 0
    integers: int = 0  # The first so many variables.

    def box(self):
        return [np.zeros(self.dimension) + bound for bound in (self.lower, self.upper)]


def spread(dimension, condition):
    return condition ** np.linspace(0, 1, dimension)


def quadratic(dimension, condition, on_bounds, seed, gradient=1.0):
    """Rotated, on [0, 1]^d; the first variables of the optimum press against a bound."""
    random = np.random.default_rng(seed)
    turn = np.linalg.qr(random.normal(size=(dimension, dimension)))[0]
    hessian = turn * spread(dimension, condition) @ turn.T
    best = random.uniform(0.1, 0.9, dimension)
    best[:on_bounds] = random.integers(0, 2, on_bounds)
    slope = np.zeros(dimension)
    slope[:on_bounds] = gradient * (1 - 2 * best[:on_bounds])
    return Problem(
        lambda x: (x - best) @ hessian @ (x - best) + slope @ (x - best),
        dimension,
        0,
        1,
    )


def nonnegative_least_squares():
    random = np.random.default_rng(5)
    design = random.normal(size=(30, 12))
    data = design @ (random.uniform(0.5, 4, 12) * (np.arange(12) % 3 > 0))
    return Problem(lambda x: np.sum((design @ x - data) ** 2), 12, 0, 10)


def knapsack_like():
    worth = 1 + np.arange(30) ** 1.5
    return Problem(lambda x: worth @ (1 - x), 30, 0, 1, integers=30)


def rosenbrock(x):
    return np.sum(100 * (x[:-1] ** 2 - x[1:]) ** 2 + (x[:-1] - 1) ** 2)


def mixed_rotated():
    turn = np.linalg.qr(np.random.default_rng(9).normal(size=(8, 8)))[0]
    best = np.array([3, -7, 12, 0, 0.3, -4.6, 9.1, 2.2])
    return Problem(
        lambda x: spread(8, 30) @ (turn @ (x - best)) ** 2, 8, -20, 20, integers=4
    )


EVEN = np.arange(10) % 2 == 0
CENTRE = np.resize([3.3, 11], 20)

# `auto` was developed on these, and on others like them.
DEVELOPMENT = {
    "sphere, half on bounds": Problem(
        lambda x: x @ x, 10, np.where(EVEN, 1, -3), 3, optimum=5
    ),
    "linear slope": Problem(lambda x: spread(10, 10) @ (5 - x), 10, -5, 5),
    "ellipsoid, half on bounds": Problem(
        lambda x: spread(20, 1000) @ (x - CENTRE) ** 2,
        20,
        0,
        10,
        optimum=spread(20, 1000)[1::2].sum(),
    ),
    "LeadingOnes": Problem(lambda x: 40 - np.cumprod(x).sum(), 40, 0, 1, integers=40),
    "integer ellipsoid": Problem(
        lambda x: spread(20, 1e6) @ (x - np.resize([3, -2, 0, 7], 20)) ** 2,
        20,
        -10,
        10,
        integers=20,
    ),
}

# These were written down first, and run only once `auto` was settled.
HELD_OUT = {
    "rotated quadratic, 3 of 8 on bounds": quadratic(8, 1e4, 3, seed=1),
    "rotated quadratic, 12 of 16 on bounds": quadratic(16, 100, 12, 2, gradient=10),
    "Rosenbrock, optimum in a corner": Problem(rosenbrock, 6, 0, 1),
    "non-negative least squares": nonnegative_least_squares(),
    "exponentials, 10 of 25 on bounds": Problem(
        lambda x: np.sum(np.exp(x) - np.resize([0.5, 2, 3, 0.9, 5], 25) * x),
        25,
        0,
        3,
        optimum=5 * (2 + sum(a - a * np.log(a) for a in (2, 3, 5))),
    ),
    "cone, just inside the bounds": Problem(
        lambda x: np.linalg.norm(x - [1e-3, 0.999, 0.01, 0.5, 0.9999]), 5, 0, 1
    ),
    "weighted OneMax": knapsack_like(),
    "integer absolute values": Problem(
        lambda x: np.abs(x - np.resize([0, 37, 100, 81, 5], 15)).sum(),
        15,
        0,
        100,
        integers=15,
    ),
    "rotated quadratic, half integers": mixed_rotated(),
    "bits and a sphere": Problem(
        lambda x: np.sum(1 - x[:10]) + np.sum((x[10:] - 0.3) ** 2),
        20,
        0,
        1,
        integers=10,
    ),
}
PROBLEMS = DEVELOPMENT | HELD_OUT


def serve(name):
    for line in sys.stdin:
        x = np.array(line.split(), dtype=float)
        print(float(PROBLEMS[name].function(x)), flush=True)


def ours(program, name, seed):
    problem = PROBLEMS[name]
    lower, upper = problem.box()
    target = float(problem.optimum + PRECISION)
    reals = problem.dimension - problem.integers
    keys = {
        "command": [sys.executable, str(Path(__file__).resolve()), "--serve", name],
        "dimension": problem.dimension,
        "lower": lower.tolist(),
        "upper": upper.tolist(),
        "variables": ["integer"] * problem.integers + ["real"] * reals,
        "budget": BUDGET,
        "targets": [target],
    }
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        print("[[problem]]", *lines, sep="\n", file=file, flush=True)
        words = [program, "minimize", file.name, f"--seed={seed}", "--threads=1"]
        ending = subprocess.run([*words, "--json"], capture_output=True, check=True)
    result = json.loads(ending.stdout)
    return result["evaluations"] if result["value"] <= target else np.inf


def pycma(name, seed, from_centre):
    warnings.simplefilter("ignore")
    import cma

    problem = PROBLEMS[name]
    lower, upper = problem.box()
    random = np.random.default_rng(seed)
    values = []

    def function(x):
        x = np.array(x)
        x[: problem.integers] = np.round(x[: problem.integers])
        values.append(problem.function(np.clip(x, lower, upper)))
        return values[-1]

    def first_mean():
        if from_centre and not values:
            return (lower + upper) / 2
        return random.uniform(lower, upper)

    # Each level of an integer gets a cell of the same width.
    room = 0.49 * (np.arange(problem.dimension) < problem.integers)
    options = {
        "bounds": [lower - room, upper + room],
        "CMA_stds": (upper - lower) / 5,
        "integer_variables": list(range(problem.integers)),
        "ftarget": problem.optimum + PRECISION,
        "maxfevals": BUDGET,
        "seed": seed,
        "verbose": -9,
        "verb_log": 0,
    }
    cma.fmin2(function, first_mean, 1, options, restarts=9)
    hits = np.flatnonzero(np.array(values) <= problem.optimum + PRECISION)
    return hits[0] + 1 if hits.size else np.inf


def main(program, count=15):
    seeds = range(1, int(count) + 1)
    for title, problems in ("Development", DEVELOPMENT), ("Held out", HELD_OUT):
        print(f"{title:40} {'cmatune':>8} {'pycma':>8} {'ratio':>6}")
        ratios = []
        for name in problems:
            mine = np.median([ours(program, name, seed) for seed in seeds])
            theirs = min(
                np.median([pycma(name, seed, centre) for seed in seeds])
                for centre in (True, False)
            )
            ratio = mine / theirs
            # Where only pycma fails, there is no ratio to take a mean of.
            ratios += [ratio] if ratio > 0 else []
            print(f"{name:40} {mine:8.0f} {theirs:8.0f} {ratio:6.2f}", flush=True)
        print(f"{'geometric mean':58} {np.exp(np.mean(np.log(ratios))):6.2f}\n")


if __name__ == "__main__":
    serve(sys.argv[2]) if sys.argv[1] == "--serve" else main(*sys.argv[1:])
