#!/bin/bash
# The parts that serve every target must not know the CMA-ES that is tuned.
set -euo pipefail
cd "$(dirname "$0")/../../src"
general=(base input process parallel space target runner tuning study worker master storage analysis
  logs)

parameters=$(grep -oP '<&S::\K\w+' cma/parameters.cpp | paste -sd'|')
[[ $parameters == *sigma0* ]]
# Names with an underscore or a digit, unlike "active", are no ordinary words.
unusual=$(tr '|' '\n' <<<"$parameters" | grep '[_0-9]' | paste -sd'|')
# The tuner cmawm is itself a CMA-ES, and smac draws from the same Sobol sequence.
! grep -rnE --include='*pp' --exclude=cmawm.cpp --exclude=smac.cpp \
  -e '\bSettings\b[&{ ]*[a-z_]*[;,){=]' -e "\"($parameters)\"" -e "\b($unusual)\b" \
  -e '#include "(cma|cma_target|problems|scoring)/' "${general[@]}"
