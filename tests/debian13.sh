#!/usr/bin/env bash
# Runs the README's command in a fresh Debian 13 root, and then tests what it built:
#   tests/debian13.sh [PYTEST_ARGUMENT...]
# The tests and their peers run on this system, and only Brume runs in the root. It needs root.
set -euo pipefail
cd "$(dirname "$0")/.."

# The mounts exist only in a child's namespace, so removing the root cannot reach through them.
if [[ ! -v BRUME_DEBIAN_ROOT ]]; then
    BRUME_DEBIAN_ROOT=$(mktemp -d /var/tmp/brume-debian13-XXXXXX)
    trap 'rm -rf --one-file-system "$BRUME_DEBIAN_ROOT"' EXIT
    # shellcheck disable=SC2016  # the variable is apt's
    read -r mirror < <(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian')
    mmdebstrap --quiet --variant=apt --aptopt='Acquire::Retries 3' --dpkgopt=force-unsafe-io \
        trixie "$BRUME_DEBIAN_ROOT" "$mirror"
    export BRUME_DEBIAN_ROOT
    unshare --mount tests/debian13.sh "$@"
    exit
fi
root=$BRUME_DEBIAN_ROOT

share() {
    mkdir -p "$root$1"
    mount --rbind "$1" "$root$1"
}

share /dev
share /proc
share /sys
mkdir "$root/src" "$root/launcher"
cp -r CMakeLists.txt cmake deploy docs render server shaders tests "$root/src"
chroot "$root" /src/deploy/run.sh --help >"$root/log" || {
    cat "$root/log"
    exit 1
}
# The other package lists must hold there too.
sort deploy/packages/*.txt |
    xargs chroot "$root" apt-get install --simulate --no-install-recommends >/dev/null

# The files that tests name on the command line.
for folder in /tmp "$PWD" /usr/share/assimp "${BRUME_CORPUS:-}"; do
    [[ ! -d $folder ]] || share "$folder"
done
cat >"$root/launcher/brume" <<END
#!/bin/sh
exec $(command -v chroot) "$root" env -C "\$PWD" XDG_CACHE_HOME=/var/cache /src/build/brume "\$@"
END
chmod +x "$root/launcher/brume"

(($#)) || set -- tests/optics tests/models
BRUME_BUILD=$root/launcher /usr/bin/python3 -m pytest --quiet "$@"
