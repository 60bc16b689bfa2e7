#!/bin/bash
# Runs the commands of docs/guide.md on a smaller budget, in a copy of the example: from a checkout
# and from an installation, with the library and with the command.
#
#   guide_test.sh BUILD_FOLDER
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/usr" >/dev/null
mkdir -p "$work/checkout/build"
cp "$1/cmatune" "$work/checkout/build"
cp -r "$root/include" "$work/checkout"

# follow_guide PROGRAM_FOLDER EXAMPLE
follow_guide() {
  PATH=$1:$PATH
  cd "$(mktemp -d -p "$work")"
  cp "$2"/*.{toml,cpp,hpp} .
  rm -f tuned.toml
  sed -i 's/^budget = .*/budget = 40/; s/^evaluations = .*/evaluations = 18/; s/^validations = .*/validations = 2/' servo.toml
  local fence='```'
  sed -n "/^${fence}sh/,/^$fence/{/^$fence/!p}" "$root/docs/guide.md" | bash -euxo pipefail
  grep -q '^lambda = ' tuned.toml
}
follow_guide "$work/checkout/build" "$root/jobs/servo"
follow_guide "$work/usr/bin" "$work/usr/share/cmatune/jobs/servo"

sed 's/^library = .*# or: //' servo.toml >command.toml
grep -q '^command = ' command.toml
cmatune tune command.toml --output command.h5
h5diff servo.h5 command.h5 /results
