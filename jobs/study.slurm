#!/bin/bash
# A study longer than one time limit. It stops shortly before each and puts itself back in the
# queue, until it is complete.
#
#   sbatch [--ntasks N --time T ...] study.slurm EXPERIMENT.toml OUTPUT.h5
#
# CMATUNE is the program and CMATUNE_LAUNCHER starts its ranks; "mpirun" works too. Give mpirun
# "--timeout SECONDS", a minute short of the time limit, or it may wait for a node that is lost.
#SBATCH --job-name=cmatune-study
#SBATCH --ntasks=128
#SBATCH --time=4:00:00
#SBATCH --mem-per-cpu=500M
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
#SBATCH --requeue
set -uo pipefail

read -ra launcher <<<"${CMATUNE_LAUNCHER:-srun --mpi=pmix}"
experiment=${1:?name the experiment file}
output=${2:?name the output file}

# In the background, since the shell runs no trap while it waits for a command in the foreground.
"${launcher[@]}" "${CMATUNE:-cmatune}" tune "$experiment" --output "$output" &
job=$!
trap 'echo "The time limit is near." >&2; interrupted=1; kill -USR1 "$job"' USR1

# A trap ends `wait` early, so wait again for the job's own status.
interrupted=1
while ((interrupted)); do
  interrupted=0
  wait "$job"
  status=$?
done

if ((status == 75)); then
  echo "Requeueing job $SLURM_JOB_ID." >&2
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
