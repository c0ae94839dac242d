#!/usr/bin/env bash
# Checks the shaders with Khronos's reference compiler, in variants that between them use every
# feature. Mesa accepts some GLSL that other drivers refuse.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir "$work/fog"

# The C preprocessor would not accept the #version line, so this only gathers the includes, once.
declare -A included
gather() {
  [[ -v included[$1] ]] && return
  included[$1]=1
  local line
  while IFS= read -r line; do
    if [[ $line =~ ^#include\ \"(.*)\" ]]; then gather "${BASH_REMATCH[1]}"; else echo "$line"; fi
  done <"$1"
}

# check "FILE..." DEFINE...
check() {
  local file files=()
  for file in $1; do
    included=()
    { echo "#version 450 core"; printf '#define %s\n' "${@:2}"; gather "$file"; } >"$work/$file"
    files+=("$work/$file")
  done
  glslangValidator -l "${files[@]}" >"$work/log" || { echo "$*"; cat "$work/log"; exit 1; }
}

all_fog=("FOG_FEATURES 0xfffffff" "VOLUME_FEATURES 0xfffff80" SPECTRAL MIX_IN_SRGB "FOG_LOBES 7"
  SUN_SHADOWS LAMP_SHADOWS SKYLIGHT FIRST_SUN_CASTS FURTHER_FOG_SUNS FURTHER_SUN_SHADOWS BLURRED_SPOTS
  FOG_READS_LIGHTS FOG_SUNS FOG_LAMPS FOG_PANORAMA FOG_IN_STUDIO MULTIPLE_SCATTERING DEEP_SHADOWS "APPEARANCE_PLANE 0"
  "HETEROGENEOUS_PLANE 1" "COLOR_PLANE 2" "GLOW_PLANE 3" "SPECTRAL_PLANE 4" "PEAK_PLANE 5"
  "EACH_LAYER(DO, a, b) DO(0, 0xfff810, a, b) DO(1, 0x40, a, b)")
one_layer=("FOG_FEATURES 4" "VOLUME_FEATURES 0" "EACH_LAYER(DO, a, b) DO(0, 4, a, b)" ONE_LAYER)

fog="screen.vert fog.frag"
check "$fog" FOG_PASS "AT_ONCE 1" "${all_fog[@]}" PRECISE ORTHOGRAPHIC
check "$fog" FOG_PASS "AT_ONCE 4" "${one_layer[@]}" FINISHED
check "$fog" FOG_PASS "AT_ONCE 1" FINISHED
photo="screen.vert photo.frag"
check "$photo" FOG_PASS "${one_layer[@]}" "PHOTO 8" REFINED MIX_IN_SRGB ALL_IN_SRGB DITHER
check "screen.vert photo_quads.frag" FOG_PASS "${one_layer[@]}" "QUADS_A_ROW 64" PLAIN_FIRST_LAYER
check "$photo" FOG_PASS "${all_fog[@]}" "PHOTO 16" PRECISE TONE_MAPPING
check "$photo" FOG_PASS "${one_layer[@]}" "PHOTO 8" HALO
check "screen.vert halo.frag" FOG_PASS "${all_fog[@]}" "PHOTO 16" HALO_SOURCE
check "screen.vert halo.frag" "PHOTO 8" HALO_DOWN
check "screen.vert halo.frag" "PHOTO 8" HALO_UP
check "screen.vert transmittance.frag" FOG_PASS "${all_fog[@]}"
for kernel in fog/*.comp; do
  check "$kernel" "${all_fog[@]}"
done

shade="screen.vert shade.frag"
check "$shade" SHADE_PASS "AT_ONCE 1" "${all_fog[@]}" "FRAGMENT_TEXELS 3" FURTHER_LIGHTS PANORAMA_LIGHT
check "$shade" SHADE_PASS "AT_ONCE 4" "FRAGMENT_TEXELS 2" SKY_LIGHT ORTHOGRAPHIC
check "$shade" SHADE_PASS "AT_ONCE 1" "FRAGMENT_TEXELS 6" SKY_LIGHT STUDIO_LIGHT SHEEN CLEARCOAT \
  IRIDESCENCE ANISOTROPY TRANSMISSION
check prefilter.comp PREFILTER
check "screen.vert finish.frag" FINISH_PASS "AT_ONCE 1" LAYERS TRANSMISSION REFRACTION
check "screen.vert finish.frag" FINISH_PASS "AT_ONCE 1" LAYERS TRANSMISSION REFRACTION PRECISE LINEAR_OUTPUT BEHIND_GLASS
for background in COLOR SKY PANORAMA; do
  check "screen.vert sky.frag" SKY_PASS "AT_ONCE 4" "BACKGROUND_$background"
done
check "screen.vert finish.frag" FINISH_PASS "AT_ONCE 1" PRECISE LINEAR_OUTPUT
check "screen.vert finish.frag" FINISH_PASS "AT_ONCE 4" LAYERS
