// Numbers as people read them.

/**
 * @param {number} value
 * @param {number} [digits] significant ones
 */
export function rounded(value, digits = 3) {
    return Number(value.toPrecision(digits));
}

/**
 * The value without the digits that make no difference at the scale of `step`.
 * @param {number} value
 * @param {number} step
 */
export function roundedTo(value, step) {
    return Number(value.toFixed(clamp(Math.ceil(-Math.log10(step)), 0, 100))) + 0;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
    return Math.min(Math.max(value, least), most);
}

/**
 * Every digit of a number, with an exponent where leading zeros would push them out of a box.
 * @param {number} value
 */
export function compact(value) {
    return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential() : String(value);
}

/** @param {number} value */
export function metres(value) {
    return Math.abs(value) >= 10000 ? `${rounded(value / 1000, 4)} km` : `${rounded(value, 4)} m`;
}

/** @param {number} count */
export function bytes(count) {
    return count >= 1e6 ? `${rounded(count / 1e6)} MB` : `${rounded(count / 1e3)} kB`;
}

/**
 * A few round values between two others, for an axis.
 * @param {number} least
 * @param {number} most
 */
export function ticks(least, most) {
    const rough = (most - least) / 6;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const first = Math.ceil(least / step);
    return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) =>
        roundedTo((first + index) * step, step),
    );
}
