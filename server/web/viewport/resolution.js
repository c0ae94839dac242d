// Decides how much of a picture to ask for during a drag, from how long the last ones took.

const SHARES = [0.5, 0.35, 0.25, 0.18]; // of the full picture's side
const SLOW_MS = 40; // 25 frames a second
const QUICK_MS = 19; // so that twice the pixels would not be slow
const SLOW_FOG_MS = 120;
const PATIENCE = 3; // frames, since the first of a kind pays for drawing or compiling

export class AdaptiveResolution {
    #level = 0;
    #trend = 0;
    #slowFogFrames = 0;

    /**
     * The server keeps the surfaces it has drawn, so a change of fog alone is quick at full size.
     * @param {{live: boolean, fogOnly: boolean}} change
     * @returns {number} the share of the full picture's side
     */
    share({ live, fogOnly }) {
        if (!live) {
            this.#slowFogFrames = 0;
        }
        return !live || (fogOnly && this.#slowFogFrames < PATIENCE) ? 1 : SHARES[this.#level];
    }

    /**
     * @param {number} share
     * @param {number} milliseconds
     */
    record(share, milliseconds) {
        if (share === 1) {
            this.#slowFogFrames = milliseconds > SLOW_FOG_MS ? this.#slowFogFrames + 1 : 0;
            return;
        }
        const push = Number(milliseconds > SLOW_MS) - Number(milliseconds < QUICK_MS);
        this.#trend = push === Math.sign(this.#trend) ? this.#trend + push : push;
        if (Math.abs(this.#trend) >= PATIENCE && SHARES[this.#level + push]) {
            this.#level += push;
            this.#trend = 0;
        }
    }
}
