// Measures a scene's fog along lines, by having the server draw small targets that stand in it.
import { add, cross, length, normalized, scaled, subtract } from "../lib/vector.js";

/** @import { Renders } from "../service/renders.js" */

const SAMPLES = 96;
const FOCAL_PIXELS = 20000; // so long a lens that a row's rays are all but the same

/** @typedef {{position: Vector, direction: Vector}} Ray with a unit direction */

/** @type {(fog: Json) => Json} only a photo may have them, and they change no transmittance */
const withoutHalos = (fog = []) =>
    JSON.parse(JSON.stringify(fog), (key, value) =>
        key === "forward_scattering" ? undefined : value,
    );

/** @type {(from: number, to: number) => number[]} the middles of equal steps */
export const steps = (from, to) =>
    Array.from({ length: SAMPLES }, (_, at) => from + ((to - from) * (at + 0.5)) / SAMPLES);

/**
 * @param {Renders} renders
 * @param {Scene} scene gives the fog, and what the fog depends on
 * @param {Ray} ray
 * @param {{size: Size, intrinsics: object, patches: number[][]}} rig each patch faces the ray, and
 *     is [distance, left, right, bottom, top] in metres from it
 */
async function measure(renders, { fog, time, lights, name, seed }, { position, direction }, rig) {
    const up = Math.abs(direction[1]) > 0.999 ? [0, 0, -1] : [0, 1, 0];
    const right = normalized(cross(direction, up));
    const above = cross(right, direction);
    const positions = rig.patches.flatMap(([distance, x0, x1, y0, y1]) =>
        [
            [x0, y0],
            [x1, y0],
            [x1, y1],
            [x0, y0],
            [x1, y1],
            [x0, y1],
        ].flatMap(([x, y]) => add(add(scaled(direction, distance), right, x), above, y)),
    );
    const { values } = await renders.grid(
        {
            output: rig.size,
            camera: { position, target: add(position, direction), up, intrinsics: rig.intrinsics },
            objects: [{ mesh: { positions }, position }],
            fog: withoutHalos(fog),
            time,
            lights,
            name,
            seed,
        },
        "transmittance",
    );
    return [...values];
}

/**
 * The transmittance from the ray's start to each of `steps(0, farthest)` metres along it.
 * @param {Renders} renders
 * @param {Scene} scene
 * @param {Ray} ray
 * @param {number} farthest
 */
export function alongRay(renders, scene, ray, farthest) {
    return measure(renders, scene, ray, {
        size: { width: SAMPLES, height: 1 },
        intrinsics: { fx: FOCAL_PIXELS, fy: FOCAL_PIXELS, cx: (SAMPLES - 1) / 2, cy: 0 },
        patches: steps(0, farthest).map((distance, column) => {
            const pixel = distance / FOCAL_PIXELS;
            const left = (column - SAMPLES / 2) * pixel;
            return [distance, left, left + pixel, -pixel, pixel];
        }),
    });
}

/**
 * The transmittance from a level ray's start to a wall across it, at each of `steps(low, high)`.
 * @param {Renders} renders
 * @param {Scene} scene
 * @param {Ray} ray
 * @param {{distance: number, low: number, high: number}} wall with world heights
 */
export async function upWall(renders, scene, ray, { distance, low, high }) {
    const step = (high - low) / SAMPLES;
    const [bottom, top] = [low, high].map((height) => height - ray.position[1]);
    const values = await measure(renders, scene, ray, {
        size: { width: 1, height: SAMPLES },
        intrinsics: { fx: distance / step, fy: distance / step, cx: 0, cy: top / step - 0.5 },
        patches: [[distance, -step, step, bottom - step, top + step]],
    });
    return values.reverse();
}

/**
 * The camera's line of sight, and the level ray that heads the same way.
 * @param {{position: Vector, target: Vector}} camera
 */
export function raysOf({ position, target }) {
    const sight = subtract(target, position);
    const level = [sight[0], 0, sight[2]];
    return [sight, length(level) > 1e-6 * length(sight) ? level : [0, 0, -1]].map((direction) => ({
        position,
        direction: normalized(direction),
    }));
}
