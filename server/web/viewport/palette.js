// Data channels as colours, and the legend that reads them.
import { clamp, metres, rounded } from "../lib/numbers.js";

// From dark to light, so that order survives in grey and for colour-blind eyes.
const STOPS = [
    [36, 26, 92],
    [52, 76, 156],
    [34, 136, 166],
    [84, 196, 150],
    [250, 240, 150],
];
const LEVELS = 256;
const NOTHING = 0xff120c0a; // ABGR, where a ray hits nothing
const MARKS = [0, 0.25, 0.5, 0.75, 1];

const COLORS = new Uint32Array(
    Uint8ClampedArray.from({ length: LEVELS * 4 }, (_, at) => {
        const along = ((at >> 2) / LEVELS) * (STOPS.length - 1);
        const [low, high] = STOPS.slice(Math.floor(along)).map((stop) => stop[at & 3] ?? 255);
        return low + (high - low) * (along % 1);
    }).buffer,
);

/**
 * Maps values to 0..1 and back.
 * @typedef {{share: (value: number) => number, label: (share: number) => string}} Scale
 */

/** @type {Scale} */
const FRACTION = { share: (value) => value, label: (share) => String(share) };

/**
 * The steps are even in the logarithm, as a landscape's depths span powers of ten.
 * @param {Float32Array} values
 * @returns {Scale}
 */
function distanceScale(values) {
    let [near, far] = [Infinity, 0];
    for (const value of values) {
        if (value > 0 && value < Infinity) {
            near = Math.min(near, value);
            far = Math.max(far, value);
        }
    }
    const span = Math.log(far / near) || 1;
    return {
        share: (value) => Math.log(far / value) / span,
        label: (share) => (far ? metres(rounded(far * (near / far) ** share)) : "–"),
    };
}

/**
 * A colour for each whole number. Hues a golden angle apart keep neighbouring numbers distinct.
 * @type {(label: number) => number} ABGR
 */
function labelColor(label) {
    const [red, green, blue] = [0, 1, 2].map((part) =>
        Math.round(160 + 90 * Math.cos(2 * Math.PI * (label * 0.381966 + part / 3))),
    );
    return label > 0 ? 0xff000000 | (blue << 16) | (green << 8) | red : NOTHING;
}

/**
 * For a channel whose numbers are labels, such as objects' ids.
 * @param {Grid} grid
 */
export function paintLabels({ width, height, values }) {
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let at = 0; at < pixels.length; at++) {
        pixels[at] =
            at > 0 && values[at] === values[at - 1] ? pixels[at - 1] : labelColor(values[at]);
    }
    return image;
}

/**
 * Near and clear are light.
 * @param {Grid} grid
 * @param {string} channel
 * @returns {{image: ImageData, labels: string[]}} the labels run evenly along `paletteStrip`
 */
export function paint({ width, height, values }, channel) {
    const scale = channel === "transmittance" ? FRACTION : distanceScale(values);
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let at = 0; at < pixels.length; at++) {
        pixels[at] = Number.isFinite(values[at])
            ? COLORS[Math.round(clamp(scale.share(values[at]), 0, 1) * (LEVELS - 1))]
            : NOTHING;
    }
    return { image, labels: MARKS.map(scale.label) };
}

export function paletteStrip() {
    return new ImageData(new Uint8ClampedArray(COLORS.buffer), LEVELS, 1);
}
