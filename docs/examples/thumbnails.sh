#!/usr/bin/env bash
# Redraws the thumbnails of the studio's gallery: thumbnails.sh [SCENE.json...]
# It uses build/brume, or the one in $BRUME_BUILD. Build again afterwards, to embed them.
set -euo pipefail
brume=$(realpath "${BRUME_BUILD:-$(dirname "$0")/../../build}")/brume
cd "$(dirname "$0")"

(($#)) || set -- *.json
mkdir -p thumbnails
for path; do
    scene=$(basename "$path")
    /usr/bin/python3 -c 'import json, sys
scene = json.load(sys.stdin)
scene.setdefault("output", {}).update(width=336, height=189, format="jpeg", quality=80)
json.dump(scene, sys.stdout)' <"$scene" | "$brume" render - -o "thumbnails/${scene%.json}.jpg"
done
