#!/bin/bash
# Starts a real SLURM of one node, in a network namespace of its own, and runs the batch scripts of
# jobs/ on it with srun and with mpirun. Ends with status 77, a skip, where it cannot start one.
#
#   slurm_test.sh CMATUNE
set -euo pipefail
# shellcheck source=tests/jobs/common.sh
source "$(dirname "$0")/common.sh"

if [[ ${1:-} != --inside ]]; then
  for program in slurmctld slurmd munged mungekey sbatch ip unshare; do
    command -v "$program" >/dev/null || skip "no $program; install slurm-wlm, munge and iproute2"
  done
  ((EUID == 0)) || skip "SLURM needs root"
  unshare --net true || skip "no network namespace can be made"
  exec unshare --net "$0" --inside "$(realpath "$1")"
fi

export CMATUNE=$2
jobs=$(cd "$(dirname "$0")/../../jobs" && pwd)
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
daemons=()

clean_up() {
  local status=$?
  ((status == 0)) || tail -n 20 ./*.log || true
  timeout 5 scancel --user=root --signal=KILL --full 2>/dev/null || true
  sleep 0.5
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap clean_up EXIT

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
job_has() { [[ $(scontrol show job "$1") == *"$2"* ]]; }
has_progress() { [[ $("$CMATUNE" show "$1" --json 2>/dev/null) == *'"best": {'* ]]; }

start_slurm() {
  ip link set lo up
  # With no address but 127.0.0.1, getaddrinfo takes the machine to have no IPv4.
  ip address add 127.0.0.2/8 dev lo
  mkdir state spool
  export SLURM_CONF=$work/slurm.conf
  cat >slurm.conf <<CONFIGURATION
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.sock,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
TmpFS=$work
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MailProg=/bin/true
ReturnToService=2
KillWait=5
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=16000
PartitionName=debug Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONFIGURATION
  mungekey --create --keyfile=munge.key
  munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.sock" \
    --pid-file="$work/munged.pid" --seed-file="$work/munge.seed" >munged.log 2>&1 &
  daemons+=($!)
  within 10 test -S munge.sock || skip "munged does not start"
  slurmctld -D -c >slurmctld.log 2>&1 &
  daemons+=($!)
  slurmd -D -N localhost >slurmd.log 2>&1 &
  daemons+=($!)
  within 30 node_is_idle || skip "SLURM does not start"
}

# submit SCRIPT NAME LAUNCHER MINUTES prints the job's number.
submit() {
  CMATUNE_LAUNCHER=$3 sbatch --parsable --ntasks=2 --time="$4" --output="$2.log" \
    "$jobs/$1" "my experiment.toml" "$2.h5"
}

# Rank 0 of that job, which holds its journal open.
rank_zero() {
  local pid
  for pid in $(scontrol listpids "$1" | awk 'NR > 1 { print $1 }'); do
    if [[ -n $(find "/proc/$pid/fd" -lname "$work/$2.h5.journal" 2>/dev/null) ]]; then
      echo "$pid"
    fi
  done
}

# USR1 is bit 9 of the pending signals. The rank may be gone already: SLURM sends CONT before its
# signal, and mpirun passes that on too.
signal_has_reached() { ! grep -qs '^ShdPnd:.*[014589cd]..$' "/proc/$1/status"; }

export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl=self,vader
# Open MPI names its files by job number, which another test cluster would share.
export TMPDIR=$work OMPI_MCA_btl_vader_backing_directory=$work
# Long enough to be caught while it runs, yet short in a slow build: a second or two.
for ((evaluations = 36, milliseconds = 0; milliseconds < 1000; evaluations *= 2)); do
  cat >"my experiment.toml" <<EXPERIMENT
[[problem]]
name = "f4"
functions = [4]
dimension = 2
budget = 500
runs = 10
[tuning]
evaluations = $evaluations
repetitions = 2
validations = 2
EXPERIMENT
  rm -f unbroken.h5
  start=$(date +%s%3N)
  "$CMATUNE" tune "my experiment.toml" --output unbroken.h5 >unbroken.log 2>&1
  milliseconds=$(($(date +%s%3N) - start))
done
start_slurm

# SLURM looks at time limits every 30 s, and with a limit of two minutes it sends the scripts'
# signal at its next look. Until then rank 0 is frozen, so that the job lasts without costing.
declare -A launchers=([srun]="srun --mpi=pmix" [mpirun]="mpirun --oversubscribe --bind-to none")
declare -A numbers frozen
for script in study tune; do
  for launcher in srun mpirun; do
    name=$script-$launcher
    numbers[$name]=$(submit "$script.slurm" "$name" "${launchers[$launcher]}" 2)
    within 30 has_progress "$name.h5"
    frozen[$name]=$(rank_zero "${numbers[$name]}" "$name")
    kill -STOP "${frozen[$name]}"
  done
done
for name in "${!frozen[@]}"; do
  within 70 signal_has_reached "${frozen[$name]}"
  kill -CONT "${frozen[$name]}" 2>/dev/null || true
done

for launcher in srun mpirun; do
  name=tune-$launcher
  within 30 job_has "${numbers[$name]}" ExitCode=75:0
  numbers[$name]=$(submit tune.slurm "$name" "${launchers[$launcher]}" 60)
done
for name in "${!numbers[@]}"; do
  within 90 job_has "${numbers[$name]}" JobState=COMPLETED
  [[ $name == tune-* ]] || grep -q Requeueing "$name.log"
  grep -q "Stopped by signal USR1" "$name.log"
  grep -q "Resuming at .* on 2 ranks" "$name.log"
  h5diff unbroken.h5 "$name.h5" /results
  [[ ! -e $name.h5.journal ]]
  echo "$name: stopped by its signal, resumed, and ended with the same bits"
done

status=0
srun --mpi=none --ntasks=2 "$CMATUNE" tune "my experiment.toml" --output none.h5 2>none.log ||
  status=$?
((status == 2))
[[ $(grep -c "use srun --mpi=pmix" none.log) == 1 ]]

cat >p.toml <<'PROBLEM'
[[problem]]
command = ["bash", "model.sh"]
dimension = 2
lower = -5
upper = 5
budget = 12
PROBLEM

# A command may start an MPI of its own.
mpicc -x c -o uses-mpi - <<'PROGRAM'
#include <mpi.h>
int main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }
PROGRAM
cat >model.sh <<'MODEL'
OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl=self ./uses-mpi >&2 || exit
while read -r x _; do echo "$x"; done
MODEL
srun --mpi=pmix --ntasks=2 "$CMATUNE" minimize p.toml --settings default >uses-mpi.log 2>&1

# srun passes on the status of a job that ends while a rank is frozen.
cat >model.sh <<'MODEL'
while read -r x _; do
  ((SLURM_PROCID == 0)) || kill -STOP $PPID
  echo "$x"
done
MODEL
timeout 120 srun --mpi=pmix --ntasks=2 "$CMATUNE" minimize p.toml --settings default >frozen.log 2>&1
grep -q "Rank 1 on .* has not answered" frozen.log

# Commands typed in a shell run alone, and mpirun works there. `script` provides the terminal.
sed -i /STOP/d model.sh
cat >typed <<'COMMANDS'
for i in 1 2; do "$CMATUNE" minimize p.toml || exit; done
"$CMATUNE" tune "my experiment.toml" --dry-run || exit
mpirun --oversubscribe -np 2 "$CMATUNE" minimize p.toml </dev/null || exit
touch "typed-$SLURM_JOB_ID"
COMMANDS
for options in "--mpi=pmix --ntasks=1" "--mpi=pmix --ntasks=2" "--mpi=none --ntasks=2"; do
  timeout 120 script --quiet --return --command "srun $options --pty bash --norc" shell.log \
    <<<'source typed; exit' >/dev/null
  rm typed-*
done
