#!/bin/bash
# One tuning job. If time runs out it stops with status 75; submit it again to go on.
#
#   sbatch [--ntasks N --time T ...] tune.slurm EXPERIMENT.toml OUTPUT.h5
#
# CMATUNE is the program and CMATUNE_LAUNCHER starts its ranks; "mpirun" works too. Give mpirun
# "--timeout SECONDS", a minute short of the time limit, or it may wait for a node that is lost.
#SBATCH --job-name=cmatune
#SBATCH --ntasks=16
#SBATCH --time=1:00:00
#SBATCH --mem-per-cpu=500M
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -euo pipefail

read -ra launcher <<<"${CMATUNE_LAUNCHER:-srun --mpi=pmix}"
# With exec, the signal for this script reaches the launcher, which passes it to the ranks.
exec "${launcher[@]}" "${CMATUNE:-cmatune}" tune "${1:?name the experiment file}" \
  --output "${2:?name the output file}"
