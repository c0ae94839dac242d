// Animations, as the rig's clips.
#pragma once

#include "model/gltf/document.h"

// A damaged animation does not spoil the model: its clip keeps the fault for whoever asks for it.
void gltf_read_animations(Gltf *gltf);
