#!/usr/bin/env bash
# Installs what is missing from the named lists in deploy/packages, as root or through sudo:
#   deploy/install-packages.sh build run
set -euo pipefail
cd "$(dirname "$0")/packages"

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Brume needs the equivalents of the packages in $PWD." >&2
    exit 0
fi

# A package also counts as installed when another provides it, as NodeSource's nodejs does npm.
installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}, ${Provides}\n' |
    sed -n 's/^installed //p' | tr -s ', ' '\n')
wanted=$(cat "${@/%/.txt}")
mapfile -t missing < <(comm -23 <(sort -u <<<"$wanted") <(sort -u <<<"$installed"))
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}"
root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || root=(sudo "${root[@]}")
apt=("${root[@]}" apt-get -qq -o DPkg::Lock::Timeout=600 -o Acquire::Retries=3)
# One unreachable source among many fails the update, and need not fail the installation.
"${apt[@]}" update || true
"${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null

# The tests want these packages' programs, not the daemons that Debian starts with them.
for package in "${missing[@]}"; do
    if [[ -d /run/systemd/system && $package =~ ^(haproxy|prometheus)$ ]]; then
        "${root[@]}" systemctl disable --now "$package"
    fi
done
