#!/bin/bash
# Installs the Debian or Ubuntu packages that are missing, as root or with sudo.
#
#   jobs/packages.sh [--tests] [PACKAGE...]
#
# Without arguments: what the program needs. --tests adds what the tests need.
set -euo pipefail

packages=(
  cmake g++ ninja-build pkg-config
  libboost-dev libboost-mpi-dev libcli11-dev libdeflate-dev libeigen3-dev libfmt-dev libhdf5-dev
  libhwy-dev libopenmpi-dev libtomlplusplus-dev nlohmann-json3-dev openmpi-bin
)
test_packages=(
  dpkg-dev file fonts-dejavu-core fonts-liberation hdf5-tools libbenchmark-dev libgmock-dev
  libgtest-dev librsvg2-bin poppler-utils python3-h5py python3-pandas strace
)
# Reports are tested in any Chromium that there is. Ubuntu's has another name than Debian's.
if ! command -v chromium chromium-browser google-chrome >/dev/null; then
  if grep -qsx ID=ubuntu /etc/os-release; then
    test_packages+=(chromium-browser)
  else
    test_packages+=(chromium)
  fi
fi

for argument in "$@"; do
  case $argument in
    --tests) packages+=("${test_packages[@]}") ;;
    -*) echo "usage: $0 [--tests] [PACKAGE...]" >&2 && exit 2 ;;
    *) packages+=("$argument") ;;
  esac
done

give_up() {
  cat >&2 <<ADVICE
$1
This script needs Debian 12, Ubuntu 24.04 or later. On any other Linux, take the libraries from
conda-forge, as docs/clusters.md describes:
  micromamba create --file jobs/environment.yml && micromamba activate cmatune
  cmake -B build -G Ninja && cmake --build build
ADVICE
  exit 1
}

if ! command -v apt-get >/dev/null; then
  give_up "This is not Debian or Ubuntu."
fi

missing=()
for package in "${packages[@]}"; do
  state=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null || true)
  grep -qx installed <<<"$state" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Missing packages: ${missing[*]}" >&2
    echo "Install them as root, or see docs/clusters.md for a way without root." >&2
    exit 1
  fi
  as_root=(sudo "${as_root[@]}")
fi
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update >&2
# Older releases lack toml++, and their Highway is of no use either.
for package in "${missing[@]}"; do
  [[ $(apt-cache show "$package" 2>/dev/null) ]] || give_up "This system has no package $package."
done
"${as_root[@]}" apt-get install --yes --no-install-recommends "${missing[@]}" >&2
