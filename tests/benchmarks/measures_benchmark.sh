#!/bin/bash
# Tunes some problems for each measure, and scores every answer on all measures, on fresh runs.
# Usage: measures_benchmark.sh PROGRAM [REPETITIONS CANDIDATES]
set -euo pipefail
program=$(realpath "$1")
repetitions=${2:-3}
candidates=${3:-5000}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

compare() {
  local functions=$1 dimension=$2 budget=$3 instances=$4 runs=$5
  for measure in auc log_auc final; do
    cat >e.toml <<END
[[problem]]
functions = "$functions"
dimension = $dimension
budget = $budget
instances = "$instances"
runs = $runs
measure = "$measure"
[tuning]
tuners = "race"
repetitions = $repetitions
evaluations = $candidates
traces = "candidates"
[space]
base = "extended"
END
    rm -f "$measure.h5"
    "$program" tune e.toml --output "$measure.h5" >/dev/null 2>&1
  done
  for settings in default auto auc.h5 log_auc.h5 final.h5; do
    printf '%-8s %2s-D %-11s' "$functions" "$dimension" "$settings"
    for measure in auc log_auc final; do
      "$program" score --function "$functions" --dimension "$dimension" --budget "$budget" \
        --instances "$instances" --runs $((200 * runs)) --measure "$measure" --settings "$settings" |
        awk -F, 'NR == 1 { name = $1 } NR == 2 { printf "  %s %.4f +-%.4f", name, $1, $2 }'
    done
    echo
  done
}

compare 15 2 1000 1-4 24
compare 1-24 5 1000 1-4 1
compare ma-bbob 5 1000 1-96 1
