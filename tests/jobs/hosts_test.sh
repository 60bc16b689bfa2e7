#!/bin/bash
# Runs jobs across two hosts, which are network namespaces of its own, while a rank is frozen or the
# link is cut. Ends with status 77, a skip, where it cannot make them.
#
#   hosts_test.sh CMATUNE
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/jobs/common.sh
source "$here/common.sh"

if [[ ${1:-} != --inside ]]; then
  for program in ip unshare nsenter; do
    command -v "$program" >/dev/null || skip "no $program; install iproute2 and util-linux"
  done
  # All processes end with their namespace, frozen ones too.
  isolate=(unshare --net --uts --pid --fork --mount-proc --kill-child)
  ((EUID == 0)) || isolate+=(--map-root-user)
  "${isolate[@]}" true || skip "no namespace can be made"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  "${isolate[@]}" "$0" --inside "$(realpath "$1")" "$work"
  exit
fi

cmatune=$2
cd "$3"
trap '(($? == 0)) || tail -n 20 ./*.log' EXIT

# This namespace is the host `near`, with ranks 0 and 1. The host `far` has ranks 2 and 3.
hostname near
unshare --net --uts sh -c 'hostname far && touch far.up && exec sleep infinity' &
far=$!
within 60 test -e far.up
ip link add wire type veth peer name wire netns "$far" || skip "no veth link can be made"
ip address add 10.77.0.1/24 dev wire
nsenter --target "$far" --net ip address add 10.77.0.2/24 dev wire
for link in lo wire; do
  ip link set "$link" up
  nsenter --target "$far" --net ip link set "$link" up
done
mkdir near far
export TMPDIR=$PWD/near
cat >like-ssh <<AGENT
#!/bin/sh
shift
TMPDIR=$PWD/far exec nsenter --target $far --net --uts sh -c "\$*"
AGENT
chmod +x like-ssh
across=(timeout 150 mpirun --host "10.77.0.1:2,10.77.0.2:2" -np 4 --bind-to none
  --mca plm_rsh_agent "$PWD/like-ssh" --mca pml ob1 --mca btl "tcp,self"
  --mca btl_tcp_if_include 10.77.0.0/24 --mca oob_tcp_if_include 10.77.0.0/24)

# At the first point that rank 3 is given, the model causes the mishap in the file of that name.
cat >model.sh <<'MODEL'
while read -r x y; do
  if [[ -e mishap ]] && grep -qzx PMIX_RANK=3 "/proc/$PPID/environ"; then
    mv mishap happened
    source happened
  fi
  printf '%.0f\n' "${x#-}e6"
done
MODEL
cat >p.toml <<'PROBLEM'
[[problem]]
command = ["bash", "model.sh"]
dimension = 2
lower = -5
upper = 5
budget = 30
runs = 1
[tuning]
evaluations = 20
validations = 2
# Whole generations, so that every rank gets points.
[space]
surrogate = "none"
local_search = "none"
PROBLEM

declare -A compared=([tune]="/results /summary /pilot /targets" [minimize]="/evaluations /best")
# same_bits COMMAND NAME: as on one thread.
same_bits() {
  for group in ${compared[$1]}; do
    # h5diff passes over datasets whose shapes differ, but says so.
    differences=$(h5diff "$1.h5" "$2.h5" "$group")
    [[ -z $differences ]]
  done
  within 30 cmp -s "$1.out" "$2.out"
}

for command in tune minimize; do
  "$cmatune" "$command" p.toml --output "$command.h5" --threads 1 >"$command.out" 2>"$command.log"
  name=$command-frozen
  # shellcheck disable=SC2016
  echo 'kill -STOP $PPID' >mishap
  "${across[@]}" "$cmatune" "$command" p.toml --output "$name.h5" >"$name.out" 2>"$name.log"
  [[ $(grep -c "has not answered" "$name.log") == 1 ]]
  grep -q "Rank 3 on far has not answered" "$name.log"
  same_bits "$command" "$name"
  echo "$command: ended with the same bits while a rank was frozen"
done
# It was the pilot that met the frozen rank.
sed '/^Tuning:/q' tune-frozen.log | grep -q "Rank 3 on far"

# mpirun waits for the lost host for many minutes, so only the results are awaited.
echo 'ip link set wire down' >mishap
"${across[@]}" "$cmatune" minimize p.toml --output cut.h5 >cut.out 2>cut.log &
within 120 grep -qs "MPI is told to abort" cut.log
grep -q "Rank 2 on far has not answered" cut.log
grep -q "Rank 3 on far has not answered" cut.log
same_bits minimize cut
echo "minimize: gave the same bits after the link was cut"
