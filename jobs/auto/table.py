"""Prints the rows of auto's table from `cmatune show --json` of jobs/auto/auto.toml.

A row is the geometric mean of the settings that were tuned on the two sets of functions.
"""

import json
import sys
from collections import defaultdict
from statistics import geometric_mean

COLUMNS = ("lambda", "surrogate_tolerance", "archive", "trust_radius", "local_share")


def main() -> None:
    tuned: dict[tuple[str, str], list[dict[str, float]]] = defaultdict(list)
    for problem in json.load(sys.stdin)["results"]:
        dimension, budget, _ = problem["problem"].split()
        tuned[dimension, budget].append(problem["best"])
    for (dimension, budget), answers in tuned.items():
        means = [geometric_mean(answer[name] for answer in answers) for name in COLUMNS]
        values = [str(round(means[0]))] + [
            f"{float(f'{mean:.2g}'):g}" for mean in means[1:]
        ]
        print(f"    {{{dimension}, {budget}, {', '.join(values)}}},")


if __name__ == "__main__":
    main()
