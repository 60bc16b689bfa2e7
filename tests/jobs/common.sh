# shellcheck shell=bash
# For the tests that start a cluster of their own.

PATH=$PATH:/usr/sbin:/sbin
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ASAN_OPTIONS=detect_leaks=0

skip() { echo "Skipped: $1" && exit 77; }

# within SECONDS COMMAND...: repeats the command until it succeeds.
within() {
  local end=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < end)) || { echo "Timed out: ${*:2}" && return 1; }
    sleep 0.05
  done
}
