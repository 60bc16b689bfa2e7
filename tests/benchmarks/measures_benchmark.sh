#!/bin/bash
# Tunes some problems for each measure, and scores every answer on all measures, on fresh runs.
# Usage: measures_benchmark.sh PROGRAM [CANDIDATES]
set -euo pipefail
program=$(realpath "$1")
candidates=${2:-3000}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

problem() {
  cat <<END
[[problem]]
functions = "$1"
dimension = $2
budget = 1000
instances = "$3"
runs = $4
targets = { max = 100 }
END
}

compare() {
  rm -f ./*.h5
  for measure in auc log_auc final; do
    {
      problem "$@"
      printf 'measure = "%s"\n[tuning]\ntuners = "race"\ntraces = "candidates"\n' "$measure"
      printf 'evaluations = %s\nvalidations = 5\n' "$candidates"
    } >e.toml
    "$program" tune e.toml --output "$measure.h5" >/dev/null 2>&1
  done
  problem "$1" "$2" "$3" $((200 * $4)) >fresh.toml
  "$program" benchmark fresh.toml --settings default --settings auc.h5 --settings log_auc.h5 \
    --settings final.h5 --output fresh.h5 --json 2>/dev/null | python3 -c '
import json, sys
for r in json.load(sys.stdin)["results"]:
    if r["origin"] == "benchmark":
        print(r["problem"], r["settings"], *(f"{k} {r[k]:.4f}" for k in ("auc", "log_auc", "final", "auc_stderr")))'
}

compare 15 2 1-4 24
compare 1-24 5 1-4 1
compare ma-bbob 5 1-96 1
