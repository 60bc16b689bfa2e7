"""`auto` and tuned settings on BBOB, beside the optimisers of tests/data/rivals.csv.

    against_rivals.py CMATUNE untuned [FIGURE.svg]    the figure needs matplotlib
    against_rivals.py CMATUNE tuned
    against_rivals.py CMATUNE ablation

All runs are on instances from 101 on, which play no part in any tuning.
"""

import csv
import json
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from statistics import mean

RIVALS = {"pycma": "pycma", "lq": "lq-CMA-ES", "bobyqa": "BOBYQA", "slsqp": "SLSQP"}
BUDGETS = (10, 25, 50, 100, 200, 500, 1000)
CMATUNE = str(Path(sys.argv[1]).resolve())


def read_rivals():
    """[rival, dimension, evaluations per dimension][function] = (share, AUC)"""
    rivals = defaultdict(dict)
    with open(Path(__file__).parents[1] / "data" / "rivals.csv") as file:
        for row in csv.DictReader(file):
            d = int(row["dimension"])
            figures = float(row["share"]), float(row["auc"])
            rivals[row["rival"], d, int(row["budget"]) // d][int(row["function"])] = (
                figures
            )
    return dict(rivals)


KNOWN = read_rivals()


def rival_shares(d, budget):
    known = {name: KNOWN.get((name, d, budget)) for name in RIVALS}
    return {
        name: mean(s for s, _ in rows.values()) for name, rows in known.items() if rows
    }


def best_share(d, budget):
    return max(rival_shares(d, budget).values())


def cmatune(folder, *arguments):
    command = [CMATUNE, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, check=True, capture_output=True, text=True
    ).stdout


class Hits:
    """The hitting times of some runs."""

    def __init__(self, rows):
        cells = [
            value
            for row in rows
            for key, value in row.items()
            if key.startswith("hit_")
        ]
        self.pairs = len(cells)
        self.times = sorted(int(cell) for cell in cells if cell)

    def share(self, evaluations):
        return bisect_right(self.times, evaluations) / self.pairs

    def auc(self, budget):
        return (
            sum(max(0, budget + 1 - time) for time in self.times) / budget / self.pairs
        )

    def time_to(self, share):
        index = int(share * self.pairs)
        return self.times[index] if index < len(self.times) else float("inf")


def benchmark(folder, *arguments):
    """The summary's results, and one row for each run."""
    with tempfile.TemporaryDirectory() as own:
        summary = cmatune(
            folder, "benchmark", *arguments, "--output", f"{own}/b.h5", "--json"
        )
        cmatune(own, "export", "b.h5", "--format", "csv", "--output", "b.csv")
        with open(f"{own}/b.csv") as file:
            return json.loads(summary)["results"], list(csv.DictReader(file))


def on_bbob(d, *more):
    return [
        "--dimension",
        d,
        "--budget-per-dimension",
        1000,
        "--instances",
        "101-115",
        *more,
    ]


def auto_with(folder, d, budget, changes):
    """Writes a settings file for each entry of `changes`, and gives the options that name them."""
    small = ["--dimension", d, "--budget-per-dimension", budget, "--function", 1]
    auto = benchmark(folder, *small, "--settings", "auto")[0][0]["parameters"]
    options = []
    for number, (name, change) in enumerate(changes.items()):
        lines = [
            line for line in auto.splitlines() if line.split(" =")[0] not in change
        ]
        lines += [f"{key} = {json.dumps(value)}" for key, value in change.items()]
        (folder / f"{number}.toml").write_text("\n".join(lines))
        options += ["--settings", f"{name}={number}.toml"]
    return options


def untuned(folder, figure=None):
    print(
        "Shares at",
        BUDGETS,
        "evaluations per dimension; then the evaluations to reach the best",
    )
    print("rival's shares at 100 and at 1,000, as fractions of those")
    curves = {}
    for d in (2, 5, 10, 20):
        changes = {"auto": {}, "no coordinate search": {"coordinate_search": False}}
        _, rows = benchmark(
            folder, *on_bbob(d, "--runs", 2), *auto_with(folder, d, 1000, changes)
        )
        print(f"{d}-D {'best rival':20}", *(f"{best_share(d, b):.3f}" for b in BUDGETS))
        for name in changes:
            hits = Hits([row for row in rows if row["settings"] == name])
            curves[d, name] = hits
            ratios = (
                f"{hits.time_to(best_share(d, b)) / (b * d):.2f}" for b in (100, 1000)
            )
            print(
                f"{d}-D {name:20}",
                *(f"{hits.share(b * d):.3f}" for b in BUDGETS),
                "|",
                *ratios,
            )
    if figure:
        draw(curves, figure)


def draw(curves, path):
    import matplotlib.pyplot as plt

    plt.rcParams.update(
        {"font.size": 11, "svg.fonttype": "none", "svg.hashsalt": "fixed"}
    )
    figure, panels = plt.subplots(
        1, 2, figsize=(8.5, 3.6), sharey=True, layout="constrained"
    )
    colours = ("#999999", "#009E73", "#CC79A7", "#E69F00")
    for panel, d in zip(panels, (5, 10)):
        grid = [10 * 100 ** (i / 60) for i in range(61)]
        shares = [curves[d, "auto"].share(b * d) for b in grid]
        panel.plot(
            grid, shares, color="#0072B2", linewidth=2.8, label="cmatune, untuned"
        )
        for (name, label), colour, marker in zip(RIVALS.items(), colours, "os^D"):
            shares = [rival_shares(d, b)[name] for b in BUDGETS]
            panel.plot(
                BUDGETS, shares, color=colour, marker=marker, markersize=4, label=label
            )
        panel.set(xscale="log", xlabel="evaluations per variable", ylim=(0, 0.85))
        panel.set_title(f"24 BBOB functions of {d} variables", fontsize=11)
        panel.set_xticks([10, 100, 1000], ["10", "100", "1,000"])
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#eeeeee")
    panels[0].set_ylabel("share of targets reached")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5
    )
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def tuned(folder):
    for d in (5, 10):
        problems = "".join(
            f"[[problem]]\nfunctions = {f}\ndimension = {d}\nbudget = {100 * d}\n"
            "instances = 'INSTANCES'\nruns = RUNS\ntargets = { max = 100 }\n"
            for f in range(1, 25)
        )
        space = (Path(__file__).parent / "each_function.toml").read_text()
        training = problems.replace("INSTANCES", "1001-1032").replace("RUNS", "1")
        (folder / "train.toml").write_text(training + space)
        (folder / "test.toml").write_text(
            problems.replace("INSTANCES", "101-115").replace("RUNS", "4")
        )
        cmatune(folder, "tune", "train.toml", "--output", f"{d}.h5")
        _, rows = benchmark(folder, "test.toml", "--settings", f"tuned={d}.h5")
        pooled = Hits(rows)
        goal = best_share(d, 100)
        print(
            f"{d}-D: AUC {pooled.auc(100 * d):.3f}; the best rival's share of {goal:.3f}",
            end=" ",
        )
        print(f"with {pooled.time_to(goal) / (100 * d):.2f} of its evaluations")
        wins = 0
        for f in range(1, 25):
            ours = Hits([row for row in rows if row["function"] == str(f)]).auc(100 * d)
            theirs, name = max((KNOWN[name, d, 100][f][1], name) for name in RIVALS)
            wins += ours > theirs
            print(
                f"  f{f:<2} {ours:.4f} against {theirs:.4f} ({name})",
                "" if ours > theirs else "lost",
            )
        print(f"  ahead on {wins} of 24")


def ablation(folder):
    changes = {
        "auto": {},
        "no surrogate": {"surrogate": "none"},
        "no model optimum": {"trust_radius": 0},
        "no local search": {"local_search": "none"},
        "no coordinate search": {"coordinate_search": False},
        "no roughness test": {"roughness": 1e9},
        "no local restarts": {"local_share": 0},
        "no giving up": {"give_up": 0},
        "no decoding": {"decoding": 0},
        "random first mean": {"first_mean": "random"},
        "with rate adaptation": {"rate_adaptation": 0.3},
        "with a last local search": {"local_last": 0.1},
        "restarts at the best": {"restart_mean": "best"},
    }
    print(
        "Log AUC, and shares at 100 and 1,000 evaluations per dimension, with optima anywhere"
    )
    for d in (5, 20):
        for suite in (
            ["--function", "1-24"],
            ["--function", "ma-bbob", "--instances", "101-340"],
        ):
            options = on_bbob(d, "--optimum", "anywhere")
            if "--instances" in suite:
                del options[4:6]
            results, _ = benchmark(
                folder, *options, *suite, *auto_with(folder, d, 1000, changes)
            )
            print(f"{d}-D, {suite[1]}")
            for one in results:
                figures = one["log_auc"], one["share"]["100"], one["share"]["1000"]
                print(
                    f"  {one['settings']:26}", *(f"{figure:.3f}" for figure in figures)
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        task = {"untuned": untuned, "tuned": tuned, "ablation": ablation}[sys.argv[2]]
        task(Path(scratch), *sys.argv[3:])
