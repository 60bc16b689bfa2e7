#!/bin/bash
# jobs/packages.sh on a release without toml++, played by stand-ins for apt and dpkg.
set -euo pipefail

script=$(realpath "$(dirname "$0")/../../jobs/packages.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
stand_in() { printf '#!/bin/bash\n%s\n' "$2" >"$1" && chmod +x "$1"; }
stand_in dpkg-query 'exit 1'
stand_in sudo 'exec "$@"'
stand_in apt-get 'echo "$@" >>calls'
# shellcheck disable=SC2016
stand_in apt-cache '[[ $2 != "$LACKING" ]] && echo "Package: $2"'
PATH=$work:$PATH

status=0
LACKING=libtomlplusplus-dev "$script" 2>message || status=$?
((status == 1))
grep -q "no package libtomlplusplus-dev" message
grep -q "micromamba create --file jobs/environment.yml" message
[[ $(<calls) == update ]]

LACKING='' "$script"
grep -q "^install .*libtomlplusplus-dev" calls
