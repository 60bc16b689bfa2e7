#!/bin/bash
# Runs the example that tunes pycma, with a small budget, and gives its answer to pycma.
# CMATUNE_PYCMA may name an environment whose python3 has it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/jobs/common.sh
source "$here/common.sh"
cmatune=$1
PATH=${CMATUNE_PYCMA:+$CMATUNE_PYCMA/bin:}$PATH
export OPENBLAS_NUM_THREADS=1
python3 -c 'import cma' 2>/dev/null || skip "python3 lacks pycma"

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cp "$here"/../../jobs/pycma/{*.py,*.toml} "$folder"
cd "$folder"
sed -i 's/^evaluations = .*/evaluations = 20\nvalidations = 2/' pycma.toml
"$cmatune" tune pycma.toml --output pycma.h5
options=$("$cmatune" show pycma.h5 --json | python3 options.py)
python3 -c "import cma; assert cma.CMAEvolutionStrategy([0] * 4, 1, $options).popsize == ${options}['popsize']"
