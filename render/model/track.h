// Reading animation tracks between their keys.
#pragma once

#include "model/rig.h"

// Gives `track->width` numbers. Before the first key and after the last, those keys hold.
void track_sample(const Track *track, double time, double *values);
