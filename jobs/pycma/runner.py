"""A runner for cmatune that runs pycma, and stays alive between runs.

Each line of input is one run: CONFIGURATION_ID INSTANCE_ID SEED INSTANCE, then pycma's options as
switches. The answer is the least value found. An instance such as "ellipsoid-5-1" is a function, its
dimension, and a number that decides its shift and rotation.
"""

import contextlib
import json
import math
import shlex
import sys
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

import cma

EVALUATIONS_PER_VARIABLE = 60
SIGMA0 = 2


def objective(instance: str) -> tuple[Callable[[Any], float], int]:
    name, size, _ = instance.split("-")
    dimension = int(size)
    random = np.random.RandomState(zlib.crc32(instance.encode()))
    optimum = random.uniform(-4, 4, dimension)
    rotation, _ = np.linalg.qr(random.standard_normal((dimension, dimension)))
    ramp = np.linspace(0, 1, dimension)
    terms: dict[str, Callable[[Any], Any]] = {
        "sphere": lambda z: z**2,
        "ellipsoid": lambda z: 1e4**ramp * z**2,
        "powers": lambda z: abs(z) ** (2 + 4 * ramp),
        "rosenbrock": lambda z: (
            100 * (z[:-1] * (z[:-1] + 2) - z[1:]) ** 2 + z[:-1] ** 2
        ),
    }
    return lambda x: float(terms[name](rotation @ (x - optimum)).sum()), dimension


def least_value(instance: str, seed: int, options: dict[str, Any]) -> float:
    function, dimension = objective(instance)
    budget = EVALUATIONS_PER_VARIABLE * dimension
    quiet = {"seed": seed, "verbose": -9, "verb_log": 0, "signals_filename": ""}
    strategy = cma.CMAEvolutionStrategy(np.zeros(dimension), SIGMA0, options | quiet)
    values: list[float] = []
    while len(values) < budget:
        points = strategy.ask()
        values += [function(x) for x in points]
        try:
            strategy.tell(points, values[-len(points) :])
        except (ValueError, RuntimeError):  # Extreme learning rates break pycma.
            return math.inf
    # A large last generation must not earn extra evaluations.
    return min(values[:budget])


if __name__ == "__main__":
    for line in sys.stdin:
        _, _, seed_text, instance_name, *words = shlex.split(line)
        switches = zip(words[::2], words[1::2], strict=True)
        given = {name.removeprefix("--"): json.loads(value) for name, value in switches}
        # pycma prints some warnings, and standard output is for the costs alone.
        with contextlib.redirect_stdout(sys.stderr):
            cost = least_value(instance_name, int(seed_text), given)
        print(cost, flush=True)
