// What the sensor says about a pixel, from the least to the most.
#pragma once

typedef enum Evidence {
    EVIDENCE_NONE,      // it did not look there
    EVIDENCE_NO_RETURN, // it looked, and got nothing back
    EVIDENCE_NEARBY,    // between measurements that may belong to different things
    EVIDENCE_SURFACE,   // between measurements of one surface
    EVIDENCE_MEASURED
} Evidence;
