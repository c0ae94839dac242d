#!/usr/bin/env bash
# Checks the shaders with Khronos's reference compiler, in variants that between them use every
# feature. Mesa accepts some GLSL that other drivers refuse.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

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
    { echo "#version 450 core"; printf '#define %s\n' "${@:2}"; gather "$file"; } >"$work/${file##*/}"
    files+=("$work/${file##*/}")
  done
  glslangValidator -l "${files[@]}" >"$work/log" || { echo "$*"; cat "$work/log"; exit 1; }
}

all_fog=("FOG_FEATURES 0xfffffff" "VOLUME_FEATURES 0xfffff80" SPECTRAL MIX_IN_SRGB "FOG_LOBES 7"
  FOG_SUNS FOG_LAMPS FOG_PANORAMA MULTIPLE_SCATTERING DEEP_SHADOWS "APPEARANCE_PLANE 0"
  "HETEROGENEOUS_PLANE 1" "COLOR_PLANE 2" "GLOW_PLANE 3" "SPECTRAL_PLANE 4" "PEAK_PLANE 5"
 
  "EACH_LAYER(DO, a, b) DO(0, 0xfff810, a, b) DO(1, 0x40, a, b)")
one_layer=("FOG_FEATURES 4" "VOLUME_FEATURES 0" "EACH_LAYER(DO, a, b) DO(0, 4, a, b)" ONE_LAYER)
lights=("SUNS 2" "LAMPS 5")
samples=("SAMPLES 4" "SAMPLE_X vec4(0)" "SAMPLE_Y vec4(0)")
maps=("COLOR_MAP 0" "FINISH_MAP 0" "NORMAL_MAP 2" "EMISSIVE_MAP 4" "OPACITY_MAP 6" "UV_SETS 16")

fog="screen.vert fog.frag"
check "$fog" "${all_fog[@]}" "${lights[@]}" "${samples[@]}" BLENDED WIDE_TEXELS TRANSPARENT \
  TONE_ACES PRECISE ORTHOGRAPHIC
check "$fog" "${one_layer[@]}" "${samples[@]}" NO_EDGES BACKGROUND_SKY TONE_NEUTRAL DITHER
check "$fog" "${one_layer[@]}" NOTHING_DRAWN ONE_COLOR
check "$fog" BACKGROUND_PANORAMA
check "$fog" "${one_layer[@]}" "PHOTO 8" REFINED MIX_IN_SRGB ALL_IN_SRGB
check "screen.vert data.frag" "${all_fog[@]}" "PHOTO 16" CHANNEL_TRANSMITTANCE
for channel in DEPTH DISTANCE NORMAL ID; do
  check "screen.vert data.frag" WIDE_TEXELS "CHANNEL_$channel"
done
check "screen.vert clear.frag" FLOAT_LAYER
for kernel in fog/*.comp; do
  check "$kernel" "${all_fog[@]}" SHADOWS
done

surface="surface.vert surface.frag"
check "$surface" "${all_fog[@]}" "${lights[@]}" "${maps[@]}" DRAW_BLENDED SHADOWS SKY_LIGHT \
  TANGENTS VERTEX_COLORS "OCCLUSION_MAP 3" "METALLIC_MAP 5"
check "$surface" "${lights[@]}" "${maps[@]}" FLAT SHADOWS PANORAMA_LIGHT SPECULAR_GLOSSINESS \
  OCCLUSION_IN_FINISH ORTHOGRAPHIC
check "$surface" DRAW_FACTS UNLIT POINTS
check "$surface" DRAW_SHADOW UNLIT CUT_OUT
