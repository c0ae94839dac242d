// Maps a number to a slider's position and back.
import { clamp, rounded, roundedTo } from "../lib/numbers.js";

const STEPS = 400;

/** @type {Record<string, number>} the power of length in a unit */
const LENGTH_POWERS = { "m": 1, "m/s": 1, "1/m": -1 };

export class SliderScale {
    #min;
    #max;
    #log;
    #whole;

    /**
     * The schema's range, made to suit the scene's size and to reach `value`.
     * @param {Schema} schema
     * @param {number} value
     * @param {number} sceneScale 1 for a scene on the scale of people and trees
     */
    constructor(schema, value, sceneScale) {
        const { min, max, log } = schema["x-slider"];
        const factor = sceneScale ** (LENGTH_POWERS[schema["x-unit"]] ?? 0);
        const [least, most] = [min * factor, max * factor];
        const beyond = (/** @type {number} */ side) =>
            log ? value * 4 ** side : value + (side * (most - least)) / 2;
        const reachable = !log || value > 0;
        this.#min = Math.max(
            reachable && value < least ? beyond(-1) : least,
            schema.minimum ?? -Infinity,
        );
        // A length near the top of its range needs room to grow. An angle or a share has no more.
        const crowded = schema["x-unit"] in LENGTH_POWERS ? 0.75 * most : most;
        this.#max = Math.min(value > crowded ? beyond(1) : most, schema.maximum ?? Infinity);
        this.#log = Boolean(log);
        this.#whole = schema["x-kind"] === "integer";
        this.steps = this.#whole && !log ? this.#max - this.#min : STEPS;
    }

    /** @param {number} value */
    holds(value) {
        return value >= this.#min && value <= this.#max;
    }

    /** @param {number} value */
    position(value) {
        const share = this.#log
            ? Math.log(value / this.#min) / Math.log(this.#max / this.#min)
            : (value - this.#min) / (this.#max - this.#min);
        return Math.round(clamp(share || 0, 0, 1) * this.steps);
    }

    /** @param {number} position */
    value(position) {
        const [share, span] = [position / this.steps, this.#max - this.#min];
        const value = this.#log
            ? rounded(this.#min * (this.#max / this.#min) ** share)
            : roundedTo(this.#min + span * share, span / this.steps);
        return this.#whole ? Math.round(value) : value;
    }
}
